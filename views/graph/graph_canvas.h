#pragma once

#include "views/graph/scene_painter.h"

#include <QWidget>

namespace opscope {

/// Shows a scene, with pan, zoom and a minimap. It knows nothing of models or runs.
class GraphCanvas : public QWidget {
    Q_OBJECT

public:
    explicit GraphCanvas(QWidget* parent = nullptr);

    const GraphFonts& fonts() const { return m_fonts; }
    const ScenePtr& scene() const { return m_scene; }
    const Overlay& overlay() const { return m_overlay; }
    /// Clears the overlay, which points into the old scene.
    void setScene(ScenePtr scene);
    void setOverlay(Overlay overlay);
    /// Shown while there is no scene.
    void setPlaceholder(const QString& text);

    double scale() const { return m_scale; }
    QPointF toScene(const QPointF& point) const { return m_origin + point / m_scale; }
    QPointF toView(const QPointF& point) const { return (point - m_origin) * m_scale; }
    /// Puts a point of the scene at a point of the widget.
    void pin(const QPointF& inScene, const QPointF& inView, double scale);
    void zoomBy(double factor, std::optional<QPointF> around = {});
    void fit();
    /// The whole graph if that is readable, else its top.
    void showStart();
    /// Scrolls only if it must.
    void reveal(const QRectF& rect);

signals:
    void clicked(const QPointF& inScene);
    void doubleClicked(const QPointF& inScene);
    void tooltipRequested(const QPointF& inScene, const QPoint& onScreen);
    /// A scene has been painted for the first time.
    void sceneShown();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    enum class Drag : uint8_t { None, Pending, Pan, Minimap };

    QRectF visibleArea() const { return {m_origin, QSizeF(size()) / m_scale}; }
    double fittingScale() const;
    /// Empty while the whole graph is in view.
    QRectF minimapRect() const;
    void paintMinimap(QPainter& painter);
    void jumpByMinimap(const QPointF& point);

    GraphFonts m_fonts;
    ScenePtr m_scene;
    Overlay m_overlay;
    QString m_placeholder;
    QPixmap m_minimap;
    QPointF m_origin;
    double m_scale = 1;
    bool m_isAtStart = false;
    bool m_isShown = false;
    Drag m_drag = Drag::None;
    QPointF m_grabbed;
};

} // namespace opscope
