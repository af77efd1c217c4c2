#include "views/panels/error_chart.h"

#include "core/report/error_scale.h"
#include "views/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace opscope {

ErrorChart::ErrorChart(const RunController& run, QWidget* parent) : QWidget(parent), m_run(run)
{
    setMinimumSize(180, 70);
    setAccessibleName(tr("Error chart"));
    connect(&run, &RunController::resultsChanged, this, qOverload<>(&QWidget::update));
}

void ErrorChart::setCurrent(std::optional<size_t> layer)
{
    m_current = layer;
    update();
}

QRectF ErrorChart::plotArea() const
{
    return QRectF(rect()).adjusted(42, 22, -10, -8);
}

double ErrorChart::span() const
{
    const Results& results = m_run.results();
    return static_cast<double>(
        std::max({results.layers.size(), results.plan && !results.isComplete ? results.plan->model().nodes.size() : 0,
                  size_t{1}}));
}

double ErrorChart::xOf(size_t layer) const
{
    return plotArea().left() + plotArea().width() * (static_cast<double>(layer) + 0.5) / span();
}

void ErrorChart::paintEvent(QPaintEvent* /*event*/)
{
    const Theme theme(palette());
    const QRectF area = plotArea();
    const auto yOf = [&](double error) { return area.bottom() - area.height() * errorHeight(error); };
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    QFont small = font();
    small.setPixelSize(10);
    painter.setFont(small);
    for (const double tick : errorTicks) {
        painter.setPen(mixed(theme.border(), palette().base().color(), 0.5));
        painter.drawLine(QLineF(area.left(), yOf(tick), area.right(), yOf(tick)));
        painter.setPen(theme.dimText());
        painter.drawText(QRectF(0, yOf(tick) - 8, area.left() - 5, 16), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(tick));
    }
    painter.drawText(QPointF(area.left(), 14), tr("Relative error:   — accumulated   ● isolated"));

    // Of the layers that share a pixel, the worst stands for all.
    const std::vector<Layer>& layers = m_run.results().layers;
    QPolygonF line;
    std::map<int, std::pair<Status, double>> dots;
    for (const auto& [index, layer] : layers | std::views::enumerate) {
        const double x = xOf(index);
        if (layer.accumulated && !line.isEmpty() && x - line.back().x() < 1)
            line.back().setY(std::min(line.back().y(), yOf(plottedError(*layer.accumulated))));
        else if (layer.accumulated)
            line << QPointF(x, yOf(plottedError(*layer.accumulated)));
        if (layer.isolated)
            dots[static_cast<int>(x)] =
                std::max(dots[static_cast<int>(x)], {layer.status, plottedError(*layer.isolated)});
    }
    if (m_current && *m_current < layers.size())
        painter.fillRect(QRectF(xOf(*m_current) - 1, area.top(), 2, area.height()), theme.accent());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.text(), 0));
    painter.drawPolyline(line);
    painter.setPen(Qt::NoPen);
    for (const auto& [x, dot] : dots) {
        const QPointF centre(x + 0.5, yOf(dot.second));
        painter.setBrush(theme.of(dot.first));
        if (dot.first == Status::Origin)
            theme.paintMark(painter, {centre - QPointF(7, 7), QSizeF(14, 14)}, dot.first);
        else
            painter.drawEllipse(centre, 2, 2);
    }
}

void ErrorChart::mousePressEvent(QMouseEvent* event)
{
    // A click near a fault means that fault.
    const std::vector<Layer>& layers = m_run.results().layers;
    if (!layers.empty()) {
        emit layerChosen(std::ranges::min(std::views::iota(size_t{0}, layers.size()), {}, [&](size_t index) {
            return std::abs(xOf(index) - event->position().x()) - (layers[index].status == Status::Origin ? 6 : 0);
        }));
    }
}

} // namespace opscope
