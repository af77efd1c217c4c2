#pragma once

#include <QTextBrowser>

namespace opscope {

/// A read-only page whose links run actions. It shows its pictures from memory, and loads nothing.
class RichPage : public QTextBrowser {
    Q_OBJECT

public:
    explicit RichPage(QWidget* parent = nullptr);

    /// Builds the page again, soon, and only once it can be seen.
    void invalidate();
    bool isAboutToChange() const { return m_isStale && isVisible(); }

protected:
    /// The whole page. Whatever comes from a model must be escaped.
    virtual QString compose() = 0;

    // For `compose`. All take and give rich text.
    QString link(const QString& text, std::function<void()> action);
    QString picture(const QImage& image);
    QString dim(const QString& text) const;
    static QString heading(const QString& text);
    static QString row(const QString& name, const QString& value);
    static QString table(const QString& rows);

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;
    QVariant loadResource(int type, const QUrl& name) override;

private:
    void rebuild();

    std::vector<std::function<void()>> m_actions;
    QList<QImage> m_pictures;
    bool m_isStale = true;
};

} // namespace opscope
