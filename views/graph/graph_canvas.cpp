#include "views/graph/graph_canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace opscope {
namespace {

constexpr double margin = 28;
constexpr double largestScale = 4;
constexpr double readableScale = 0.7;
constexpr double minimapWidth = 56;
constexpr double zoomPerNotch = 1.2;

} // namespace

GraphCanvas::GraphCanvas(QWidget* parent) : QWidget(parent)
{
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 160);
    setAccessibleName(tr("Graph"));
}

void GraphCanvas::setScene(ScenePtr scene)
{
    m_scene = std::move(scene);
    m_isShown = false;
    m_isAtStart = false;
    setOverlay({});
}

void GraphCanvas::setOverlay(Overlay overlay)
{
    m_overlay = std::move(overlay);
    m_minimap = {};
    update();
}

void GraphCanvas::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    if (!m_scene)
        update();
}

double GraphCanvas::fittingScale() const
{
    const QRectF bounds = m_scene->bounds();
    return std::min({1.0, (width() - 2 * margin) / std::max(bounds.width(), 1.0),
                     (height() - 2 * margin) / std::max(bounds.height(), 1.0)});
}

void GraphCanvas::pin(const QPointF& inScene, const QPointF& inView, double scale)
{
    if (!m_scene)
        return;
    m_isAtStart = false;
    m_scale = std::clamp(scale, fittingScale() / 2, largestScale);
    // Some of the graph always stays in view.
    const QRectF bounds = m_scene->bounds();
    const QPointF origin = inScene - inView / m_scale;
    const QSizeF reach = (QSizeF(size()) - QSizeF(2 * margin, 2 * margin)) / m_scale;
    m_origin = {std::clamp(origin.x(), -reach.width(), std::max(0.0, bounds.right() - 2 * margin / m_scale)),
                std::clamp(origin.y(), -reach.height(), std::max(0.0, bounds.bottom() - 2 * margin / m_scale))};
    update();
}

void GraphCanvas::zoomBy(double factor, std::optional<QPointF> around)
{
    const QPointF point = around.value_or(QRectF(rect()).center());
    pin(toScene(point), point, m_scale * factor);
}

void GraphCanvas::fit()
{
    if (m_scene)
        pin(m_scene->bounds().center(), QRectF(rect()).center(), fittingScale());
}

void GraphCanvas::showStart()
{
    if (!m_scene)
        return;
    const QRectF bounds = m_scene->bounds();
    const double scale = std::clamp((width() - 2 * margin - minimapWidth) / bounds.width(), readableScale, 1.0);
    const bool fitsAcross = bounds.width() * scale < width() || m_scene->drawing().boxes.empty();
    if (fittingScale() >= readableScale)
        fit();
    else
        pin({(fitsAcross ? bounds : toQt(m_scene->drawing().boxes[0].rect)).center().x(), 0},
            {(width() - minimapWidth) / 2, margin / 2}, scale);
    m_isAtStart = true;
}

void GraphCanvas::reveal(const QRectF& rect)
{
    const QRectF head(rect.topLeft(), QSizeF(rect.width(), std::min(rect.height(), 120.0)));
    const double slack = margin / m_scale;
    if (m_scale < 0.3 || !visibleArea().adjusted(0, slack, 0, -slack).contains(head))
        pin(head.center(), QRectF(this->rect()).center(), m_scale < 0.3 ? readableScale : m_scale);
}

QRectF GraphCanvas::minimapRect() const
{
    if (!m_scene || visibleArea().contains(m_scene->bounds()))
        return {};
    const QRectF bounds = m_scene->bounds();
    return {width() - minimapWidth - 8, 8, minimapWidth,
            std::round(std::clamp(minimapWidth * bounds.height() / bounds.width(), 40.0, height() - 16.0))};
}

void GraphCanvas::paintMinimap(QPainter& painter)
{
    const QRectF frame = minimapRect();
    if (frame.isEmpty())
        return;
    const Theme theme(palette());
    const QRectF bounds = m_scene->bounds();
    if (m_minimap.size() != frame.size().toSize()) {
        m_minimap = QPixmap(frame.size().toSize());
        m_minimap.fill(theme.card());
        QPainter small(&m_minimap);
        paintSilhouette(small, *m_scene, m_overlay, theme, bounds, QRectF(m_minimap.rect()).adjusted(6, 0, -6, 0));
    }
    painter.drawPixmap(frame.topLeft(), m_minimap);
    painter.setPen(theme.border());
    painter.drawRect(frame);
    const QRectF seen = visibleArea() & bounds;
    const double shrink = frame.height() / bounds.height();
    QColor tint = theme.accent();
    painter.setPen(tint);
    tint.setAlpha(36);
    painter.setBrush(tint);
    painter.drawRect(QRectF(frame.x() + seen.x() * frame.width() / bounds.width(), frame.y() + seen.y() * shrink,
                            seen.width() * frame.width() / bounds.width(), std::max(2.0, seen.height() * shrink)));
}

void GraphCanvas::paintEvent(QPaintEvent* /*event*/)
{
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.canvas());
    if (!m_scene) {
        painter.setPen(theme.dimText());
        painter.drawText(rect(), Qt::AlignCenter, m_placeholder);
        return;
    }
    paintScene(painter, *m_scene, m_overlay, theme, m_fonts, visibleArea(), m_scale);
    paintMinimap(painter);
    if (!std::exchange(m_isShown, true))
        QMetaObject::invokeMethod(this, &GraphCanvas::sceneShown, Qt::QueuedConnection);
}

void GraphCanvas::resizeEvent(QResizeEvent* event)
{
    if (m_isAtStart)
        showStart();
    else if (event->oldSize().isValid())
        m_origin.rx() -= (width() - event->oldSize().width()) / 2.0 / m_scale;
}

bool GraphCanvas::event(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        m_minimap = {};
    if (event->type() == QEvent::ToolTip && m_scene) {
        const auto* help = static_cast<QHelpEvent*>(event);
        emit tooltipRequested(toScene(help->pos()), help->globalPos());
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        if (const auto* gesture = static_cast<QNativeGestureEvent*>(event);
            gesture->gestureType() == Qt::ZoomNativeGesture) {
            zoomBy(1 + gesture->value(), gesture->position());
            return true;
        }
    }
    return QWidget::event(event);
}

void GraphCanvas::jumpByMinimap(const QPointF& point)
{
    const QRectF frame = minimapRect();
    const QRectF bounds = m_scene->bounds();
    if (frame.isEmpty())
        return;
    const double x = visibleArea().width() > bounds.width() ? visibleArea().center().x()
                                                            : (point.x() - frame.x()) / frame.width() * bounds.width();
    pin({x, (point.y() - frame.y()) / frame.height() * bounds.height()}, QRectF(rect()).center(), m_scale);
}

void GraphCanvas::mousePressEvent(QMouseEvent* event)
{
    if (!m_scene)
        return;
    m_grabbed = toScene(event->position());
    if (event->button() == Qt::RightButton) {
        emit clicked(m_grabbed);
        return;
    }
    m_drag = minimapRect().contains(event->position()) ? Drag::Minimap : Drag::Pending;
    mouseMoveEvent(event);
}

void GraphCanvas::mouseMoveEvent(QMouseEvent* event)
{
    if (m_drag == Drag::Pending &&
        (toView(m_grabbed) - event->position()).manhattanLength() >= QApplication::startDragDistance()) {
        m_drag = Drag::Pan;
        setCursor(Qt::ClosedHandCursor);
    }
    if (m_drag == Drag::Pan)
        pin(m_grabbed, event->position(), m_scale);
    else if (m_drag == Drag::Minimap && m_scene)
        jumpByMinimap(event->position());
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    unsetCursor();
    if (std::exchange(m_drag, Drag::None) == Drag::Pending && event->button() == Qt::LeftButton && m_scene)
        emit clicked(m_grabbed);
}

void GraphCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (m_scene && event->button() == Qt::LeftButton && !minimapRect().contains(event->position()))
        emit doubleClicked(toScene(event->position()));
}

void GraphCanvas::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomBy(std::pow(zoomPerNotch, event->angleDelta().y() / 120.0), event->position());
        return;
    }
    QPointF distance = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
    if (event->modifiers().testFlag(Qt::ShiftModifier))
        distance = distance.transposed();
    pin(m_origin, distance, m_scale);
}

} // namespace opscope
