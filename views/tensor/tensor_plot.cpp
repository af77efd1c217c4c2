#include "views/tensor/tensor_plot.h"

#include "views/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace opscope {
namespace {

constexpr int64_t mostDots = 20000;

QColor translucent(QColor colour, int alpha)
{
    colour.setAlpha(alpha);
    return colour;
}

} // namespace

void TensorPlot::display(TensorSetPtr tensors)
{
    m_tensors = std::move(tensors);
    update();
}

QRectF TensorPlot::plotArea() const
{
    return QRectF(rect()).adjusted(64, 8, -16, -22);
}

void TensorPlot::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_tensors)
        return;
    QPainter painter(this);
    painter.fillRect(plotArea(), Theme(palette()).canvas());
    if (m_kind == Kind::Histogram)
        paintHistograms(painter);
    else if (m_kind == Kind::ChannelErrors && !m_tensors->deviation().channels.empty())
        paintChannelErrors(painter);
    else if (m_kind == Kind::Scatter && m_tensors->hasReference())
        paintScatter(painter);
}

void TensorPlot::paintAxes(QPainter& painter, std::pair<double, double> x, std::pair<double, double> y,
                           const QString& caption) const
{
    const QRectF area = plotArea();
    const QRectF below(area.left(), area.bottom() + 2, area.width(), 20);
    const QRectF beside(0, area.top(), area.left() - 6, area.height());
    painter.setPen(Theme(palette()).dimText());
    painter.drawText(below, Qt::AlignLeft, QString::number(x.first, 'g', 4));
    painter.drawText(below, Qt::AlignHCenter, caption);
    painter.drawText(below, Qt::AlignRight, QString::number(x.second, 'g', 4));
    painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom, QString::number(y.first, 'g', 3));
    painter.drawText(beside, Qt::AlignRight | Qt::AlignTop, QString::number(y.second, 'g', 3));
}

void TensorPlot::paintHistograms(QPainter& painter) const
{
    const Theme theme(palette());
    const QRectF area = plotArea();
    const auto most =
        static_cast<double>(std::max({std::ranges::max(m_tensors->histogram(Side::Ours)),
                                      std::ranges::max(m_tensors->histogram(Side::Reference)), int64_t{1}}));
    for (const auto& [side, colour] :
         {std::pair(Side::Reference, theme.of(Status::Inherited)), {Side::Ours, theme.accent()}}) {
        for (const auto [bin, count] : m_tensors->histogram(side) | std::views::enumerate) {
            const double height = area.height() * std::log1p(count) / std::log1p(most);
            const double width = area.width() / TensorSet::bins;
            painter.fillRect(
                QRectF(area.left() + width * static_cast<double>(bin), area.bottom() - height, width - 1, height),
                translucent(colour, 130));
        }
    }
    paintAxes(painter, m_tensors->range(Side::Ours), {0, most},
              m_tensors->hasReference() ? tr("Counts on a log scale: ours in blue, the reference in orange")
                                        : tr("Counts on a log scale"));
}

void TensorPlot::paintChannelErrors(QPainter& painter) const
{
    const QRectF area = plotArea();
    const int64_t channels = std::ssize(m_tensors->deviation().channels);
    // A bar for each channel, or for each pixel the worst of its channels.
    std::vector<double> bars(std::clamp<int64_t>(static_cast<int64_t>(area.width()), 1, channels));
    for (int64_t channel = 0; channel < channels; ++channel) {
        double& bar = bars[channel * std::ssize(bars) / channels];
        bar = std::max(bar, m_tensors->channelError(channel));
    }
    const double most = std::ranges::max(bars);
    const double width = area.width() / static_cast<double>(bars.size());
    for (const auto [index, bar] : bars | std::views::enumerate) {
        const double height = most > 0 ? area.height() * bar / most : 0;
        painter.fillRect(QRectF(area.left() + width * static_cast<double>(index), area.bottom() - height,
                                std::max(1.0, width - 1), height),
                         Theme(palette()).accent());
    }
    paintAxes(painter, {0, channels - 1}, {0, most}, tr("Relative error of each channel; click one to see it"));
}

void TensorPlot::paintScatter(QPainter& painter) const
{
    const Theme theme(palette());
    const QRectF area = plotArea();
    const auto [low, high] = m_tensors->range(Side::Ours);
    const auto share = [&](Side side, int64_t offset) {
        return high > low ? (m_tensors->at(side, offset) - low) / (high - low) : 0.5;
    };
    painter.setPen(theme.border());
    painter.drawLine(area.bottomLeft(), area.topRight());
    const int64_t count = elementCount(m_tensors->shape());
    for (int64_t offset = 0; offset < count; offset += count / mostDots | 1) {
        const QPointF dot(area.left() + area.width() * share(Side::Reference, offset),
                          area.bottom() - area.height() * share(Side::Ours, offset));
        if (std::isfinite(dot.x() + dot.y()) && area.contains(dot))
            painter.fillRect(QRectF(dot - QPointF(1, 1), QSizeF(2, 2)),
                             translucent(theme.accent(), count > 2000 ? 90 : 220));
    }
    paintAxes(painter, {low, high}, {low, high},
              count > mostDots ? tr("Ours, upwards, against the reference: a sample of the elements")
                               : tr("Ours, upwards, against the reference"));
}

void TensorPlot::mousePressEvent(QMouseEvent* event)
{
    const double share = (event->position().x() - plotArea().left()) / plotArea().width();
    if (m_kind == Kind::ChannelErrors && m_tensors && share >= 0 && share < 1 &&
        !m_tensors->deviation().channels.empty())
        emit channelChosen(static_cast<qint64>(share * static_cast<double>(m_tensors->deviation().channels.size())));
}

} // namespace opscope
