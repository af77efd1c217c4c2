#include "views/tensor/heat_map.h"

#include "views/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace opscope {
namespace {

constexpr int gap = 8;
constexpr int captionHeight = 22;
constexpr double zoomForValues = 46;
constexpr double largestZoom = 120;

} // namespace

QString titleOf(Side side)
{
    return side == Side::Ours        ? HeatMap::tr("Ours")
           : side == Side::Reference ? HeatMap::tr("Reference")
                                     : HeatMap::tr("Difference");
}

HeatMap::HeatMap(bool asImage, QWidget* parent) : QWidget(parent), m_isImage(asImage)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(80);
}

void HeatMap::display(TensorSetPtr tensors, const Slice& slice)
{
    if (slice.rows != m_slice.rows || slice.columns != m_slice.columns) {
        m_viewport.reset();
        m_cursor = {-1, -1};
    }
    m_tensors = std::move(tensors);
    m_slice = slice;
    update();
}

void HeatMap::focusOn(int64_t row, int64_t column)
{
    const double zoom = std::max(viewport().zoom, zoomForValues + 4);
    m_viewport = {QPointF(static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5) -
                      QPointF(paneOf(0).width(), paneOf(0).height()) / 2 / zoom,
                  zoom};
    moveCursor(row, column);
}

void HeatMap::moveCursor(int64_t row, int64_t column)
{
    m_cursor = {row, column};
    emit pointedAt(m_slice.offsetAt(row, column));
    update();
}

QRect HeatMap::paneOf(size_t index) const
{
    const int panes = m_tensors ? static_cast<int>(m_tensors->sides().size()) : 1;
    const int pitch = (width() - gap) / panes;
    return {gap + static_cast<int>(index) * pitch, captionHeight, std::max(1, pitch - gap),
            std::max(1, height() - captionHeight - gap / 2)};
}

QPointF HeatMap::inPane(const QPointF& point) const
{
    return {std::fmod(point.x() - gap, paneOf(0).width() + gap), point.y() - captionHeight};
}

void HeatMap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    for (const auto [index, side] : (m_tensors ? m_tensors->sides() : std::vector<Side>()) | std::views::enumerate)
        paintPane(painter, side, paneOf(index));
}

void HeatMap::paintPane(QPainter& painter, Side side, const QRect& pane) const
{
    const Theme theme(palette());
    const ColourMap colours(*m_tensors, side);
    const auto [low, high] = m_tensors->range(side);
    const QRect caption(pane.x(), 0, pane.width(), captionHeight);
    const QRect bar(caption.right() - 150, 7, 90, 8);
    painter.setClipping(false);
    painter.setPen(theme.text());
    painter.drawText(caption, Qt::AlignVCenter, titleOf(side));
    if (pane.width() > 290 && !m_isImage) {
        painter.drawImage(bar, colours.bar());
        painter.setPen(theme.dimText());
        painter.drawText(QRect(bar.x() - 74, 0, 70, captionHeight), Qt::AlignVCenter | Qt::AlignRight,
                         QString::number(low, 'g', 2));
        painter.drawText(QRect(bar.right() + 5, 0, 70, captionHeight), Qt::AlignVCenter, QString::number(high, 'g', 2));
    }

    const int64_t channelStride = m_isImage ? stridesOf(m_tensors->shape())[*m_tensors->channelAxis()] : 0;
    const auto level = [&](int64_t offset) {
        return high > low ? static_cast<int>(
                                std::fmin(std::fmax(255 * (m_tensors->at(side, offset) - low) / (high - low), 0), 255))
                          : 128;
    };
    const Viewport view = viewport();
    const double ratio = devicePixelRatio();
    painter.setClipRect(pane);
    painter.fillRect(pane, theme.canvas());
    painter.drawImage(
        pane, renderSlice(m_slice, {view.origin, view.zoom * ratio}, pane.size() * ratio, [&](int64_t offset) {
            return m_isImage ? qRgb(level(offset), level(offset + channelStride), level(offset + 2 * channelStride))
                             : colours(m_tensors->at(side, offset));
        }));
    if (view.zoom >= zoomForValues && !m_isImage)
        paintValues(painter, side, pane);
    if (m_slice.offsetAt(m_cursor.first, m_cursor.second) >= 0) {
        const QRectF cell(
            pane.topLeft() +
                (QPointF(static_cast<double>(m_cursor.second), static_cast<double>(m_cursor.first)) - view.origin) *
                    view.zoom,
            QSizeF(view.zoom, view.zoom));
        for (const auto& [colour, margin] : {std::pair(Qt::black, 2), {Qt::white, 1}}) {
            painter.setPen(colour);
            painter.drawRect(cell.adjusted(-margin, -margin, margin, margin));
        }
    }
}

void HeatMap::paintValues(QPainter& painter, Side side, const QRect& pane) const
{
    const Viewport view = viewport();
    const ColourMap colours(*m_tensors, side);
    painter.save();
    QFont small = font();
    small.setPixelSize(10);
    painter.setFont(small);
    for (auto row = static_cast<int64_t>(view.origin.y());
         static_cast<double>(row) < view.origin.y() + pane.height() / view.zoom; ++row) {
        for (auto column = static_cast<int64_t>(view.origin.x());
             static_cast<double>(column) < view.origin.x() + pane.width() / view.zoom; ++column) {
            if (const int64_t offset = m_slice.offsetAt(row, column); offset >= 0) {
                const float value = m_tensors->at(side, offset);
                painter.setPen(qGray(colours(value)) > 130 ? Qt::black : Qt::white);
                painter.drawText(
                    QRectF(pane.topLeft() +
                               (QPointF(static_cast<double>(column), static_cast<double>(row)) - view.origin) *
                                   view.zoom,
                           QSizeF(view.zoom, view.zoom)),
                    Qt::AlignCenter, QString::number(value, 'g', 3));
            }
        }
    }
    painter.restore();
}

void HeatMap::mousePressEvent(QMouseEvent* event)
{
    m_grabbed = event->position();
    mouseMoveEvent(event);
}

void HeatMap::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton) && event->position() != m_grabbed)
        m_viewport = {viewport().origin -
                          (event->position() - std::exchange(m_grabbed, event->position())) / viewport().zoom,
                      viewport().zoom};
    const QPointF cell = cellAt(event->position());
    moveCursor(static_cast<int64_t>(std::floor(cell.y())), static_cast<int64_t>(std::floor(cell.x())));
}

void HeatMap::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    m_viewport.reset();
    update();
}

void HeatMap::zoomAround(const QPointF& point, double notches)
{
    const double least = Viewport::fitting(m_slice, paneOf(0).size()).zoom;
    const double zoom = std::min(viewport().zoom * std::pow(1.3, notches), largestZoom);
    m_viewport = zoom <= least ? std::nullopt : std::optional(Viewport{cellAt(point) - inPane(point) / zoom, zoom});
    update();
}

void HeatMap::wheelEvent(QWheelEvent* event)
{
    zoomAround(event->position(), event->angleDelta().y() / 120.0);
}

void HeatMap::keyPressEvent(QKeyEvent* event)
{
    const int down = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
    const int right = event->key() == Qt::Key_Right ? 1 : event->key() == Qt::Key_Left ? -1 : 0;
    if (m_slice.cells > 0 && (down != 0 || right != 0))
        focusOn(std::clamp<int64_t>(m_cursor.first + down, 0, m_slice.rows - 1),
                std::clamp<int64_t>(m_cursor.second + right, 0, m_slice.columns - 1));
    else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus)
        zoomAround(paneOf(0).center(), event->key() == Qt::Key_Minus ? -2 : 2);
    else
        QWidget::keyPressEvent(event);
}

} // namespace opscope
