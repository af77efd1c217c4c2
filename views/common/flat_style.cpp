#include "views/common/flat_style.h"

#include "views/common/theme.h"

#include <QPainter>
#include <QStyleOption>

namespace opscope {
namespace {

constexpr int barWidth = 11;
constexpr int shortestHandle = 24;

QColor shade(const QStyleOption& option, double share)
{
    return mixed(option.palette.base().color(), option.palette.text().color(), share);
}

} // namespace

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    return metric == PM_ScrollBarExtent ? barWidth : QProxyStyle::pixelMetric(metric, option, widget);
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const
{
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control != CC_ScrollBar || !bar)
        return QProxyStyle::subControlRect(control, option, part, widget);
    const bool isLevel = bar->orientation == Qt::Horizontal;
    const int length = isLevel ? bar->rect.width() : bar->rect.height();
    const double seen = bar->pageStep / std::max(1.0, static_cast<double>(bar->maximum) - bar->minimum + bar->pageStep);
    const int handle = std::min(length, std::max(shortestHandle, static_cast<int>(seen * length)));
    const int start =
        sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition, length - handle, bar->upsideDown);
    const auto stretch = [&](int from, int to) {
        return visualRect(bar->direction, bar->rect,
                          isLevel ? QRect(from, 0, to - from, bar->rect.height())
                                  : QRect(0, from, bar->rect.width(), to - from));
    };
    switch (part) {
    case SC_ScrollBarGroove: return stretch(0, length);
    case SC_ScrollBarSubPage: return stretch(0, start);
    case SC_ScrollBarSlider: return stretch(start, start + handle);
    case SC_ScrollBarAddPage: return stretch(start + handle, length);
    default: return {};
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    if (control != CC_ScrollBar)
        return QProxyStyle::drawComplexControl(control, option, painter, widget);
    const bool isActive = option->activeSubControls.testFlag(SC_ScrollBarSlider) &&
                          option->state.testAnyFlags(State_MouseOver | State_Sunken);
    painter->fillRect(option->rect, shade(*option, 0.04));
    painter->fillRect(subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                      shade(*option, isActive ? 0.5 : 0.28));
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
    if (element != CE_ProgressBar || !bar || bar->maximum <= bar->minimum)
        return QProxyStyle::drawControl(element, option, painter, widget);
    QRect done = bar->rect;
    done.setWidth(done.width() * std::max(0, bar->progress - bar->minimum) / (bar->maximum - bar->minimum));
    painter->fillRect(bar->rect, shade(*bar, 0.15));
    painter->fillRect(done, Theme(bar->palette).accent());
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if ((element != PE_IndicatorCheckBox && element != PE_FrameLineEdit) ||
        option->palette.window().color().lightness() > 127)
        return;
    // Fusion's outlines are the window's colour darkened, which cannot be seen on a dark one.
    painter->save();
    painter->setPen(option->state.testFlag(State_HasFocus) ? Theme(option->palette).accent() : shade(*option, 0.3));
    painter->setBrush(Qt::NoBrush);
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
}

} // namespace opscope
