#include "views/common/rich_page.h"

#include "views/common/text.h"
#include "views/common/theme.h"

#include <QEvent>
#include <QScrollBar>
#include <QTimer>

namespace opscope {
namespace {

/// Laying out rich text takes longer than painting the graph, which should not wait for it.
constexpr std::chrono::milliseconds rebuildDelay{20};

} // namespace

RichPage::RichPage(QWidget* parent) : QTextBrowser(parent)
{
    setOpenLinks(false);
    setFrameShape(NoFrame);
    document()->setDocumentMargin(10);
    document()->setDefaultStyleSheet("a { text-decoration: none } p { margin-top: 3px; margin-bottom: 3px }");
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        // A stale page's links may point at what is gone.
        if (const size_t index = url.fragment().toUInt(); index < m_actions.size() && !m_isStale)
            std::function<void()>{m_actions[index]}(); // A copy, as it may rebuild the page.
    });
}

void RichPage::invalidate()
{
    if (!std::exchange(m_isStale, true))
        QTimer::singleShot(rebuildDelay, this, &RichPage::rebuild);
}

void RichPage::rebuild()
{
    if (!isVisible() || !std::exchange(m_isStale, false))
        return;
    const int scrolled = verticalScrollBar()->value();
    m_actions.clear();
    m_pictures.clear();
    QString html;
    try {
        html = compose();
    } catch (const std::exception& failure) {
        html = "<p>" + escaped(failure.what()) + "</p>";
    }
    document()->clear();
    setHtml(html);
    verticalScrollBar()->setValue(scrolled);
}

QString RichPage::link(const QString& text, std::function<void()> action)
{
    m_actions.push_back(std::move(action));
    return QString("<a href='#%1'>").arg(m_actions.size() - 1) + text + "</a>";
}

QString RichPage::picture(const QImage& image)
{
    m_pictures.push_back(image);
    return QString("<img src='picture:%1-%2' align=middle>").arg(m_pictures.size() - 1).arg(image.cacheKey());
}

QString RichPage::dim(const QString& text) const
{
    return "<span style='color:" + Theme(palette()).dimText().name() + "'>" + text + "</span>";
}

QString RichPage::heading(const QString& text)
{
    return "<p style='margin-top:12px; font-weight:600'>" + text + "</p>";
}

QString RichPage::row(const QString& name, const QString& value)
{
    return "<tr><td style='padding-right:10px; white-space:nowrap'>" + name + "</td><td>" + value + "</td></tr>";
}

QString RichPage::table(const QString& rows)
{
    return "<table cellspacing=0 cellpadding=2>" + rows + "</table>";
}

void RichPage::showEvent(QShowEvent* event)
{
    QTextBrowser::showEvent(event);
    rebuild();
}

void RichPage::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        invalidate();
}

QVariant RichPage::loadResource(int /*type*/, const QUrl& name)
{
    return m_pictures.value(name.path().section('-', 0, 0).toInt(), QImage(1, 1, QImage::Format_Mono));
}

} // namespace opscope
