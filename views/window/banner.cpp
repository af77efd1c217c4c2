#include "views/window/banner.h"

#include "views/common/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace opscope {

Banner::Banner(QWidget* parent) : QFrame(parent), m_label(new QLabel), m_button(new QPushButton)
{
    m_label->setTextFormat(Qt::PlainText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_button->setObjectName("bannerAction");
    auto* dismiss = new QPushButton(tr("Dismiss"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 5, 8, 5);
    layout->addWidget(m_label, 1);
    layout->addWidget(m_button);
    layout->addWidget(dismiss);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    connect(m_button, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(m_action, nullptr)();
    });
    hide();
}

void Banner::showError(const QString& message)
{
    showNotice(message);
    m_isError = true;
}

void Banner::showNotice(const QString& message, const QString& actionName, std::function<void()> action)
{
    constexpr int longest = 1000;
    m_isError = false;
    m_action = std::move(action);
    m_label->setText(message.trimmed().left(longest));
    m_button->setText(actionName);
    m_button->setVisible(m_action != nullptr);
    show();
    update();
}

QString Banner::message() const
{
    return isHidden() ? QString() : m_label->text();
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    const Theme theme(palette());
    const QColor colour = m_isError ? theme.of(Status::Origin) : theme.accent();
    QPainter painter(this);
    painter.fillRect(rect(), mixed(palette().base().color(), colour, 0.14));
    painter.fillRect(0, 0, 3, height(), colour);
}

} // namespace opscope
