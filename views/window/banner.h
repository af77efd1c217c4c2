#pragma once

#include <QFrame>

class QLabel;
class QPushButton;

namespace opscope {

/// A message across the top of the window. Unlike a dialog, it leaves the window usable.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    void showError(const QString& message);
    /// With a button, if there is an `action`.
    void showNotice(const QString& message, const QString& actionName = {}, std::function<void()> action = {});
    QString message() const;
    bool isError() const { return m_isError && !isHidden(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QPushButton* m_button;
    std::function<void()> m_action;
    bool m_isError = false;
};

} // namespace opscope
