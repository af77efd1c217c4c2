#pragma once

#include "views/tensor/colour_map.h"

#include <QWidget>

namespace opscope {

/// One slice of each side, next to each other, with one zoom and one cursor among them.
class HeatMap : public QWidget {
    Q_OBJECT

public:
    /// With `asImage`, three channels are shown together as red, green and blue.
    explicit HeatMap(bool asImage, QWidget* parent = nullptr);

    void display(TensorSetPtr tensors, const Slice& slice);
    /// Zooms in on a cell and puts the cursor there.
    void focusOn(int64_t row, int64_t column);

signals:
    /// -1 when the cursor is on no element.
    void pointedAt(qint64 offset);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect paneOf(size_t index) const;
    Viewport viewport() const { return m_viewport.value_or(Viewport::fitting(m_slice, paneOf(0).size())); }
    QPointF inPane(const QPointF& point) const;
    QPointF cellAt(const QPointF& point) const { return viewport().origin + inPane(point) / viewport().zoom; }
    void zoomAround(const QPointF& point, double notches);
    void moveCursor(int64_t row, int64_t column);
    void paintPane(QPainter& painter, Side side, const QRect& pane) const;
    void paintValues(QPainter& painter, Side side, const QRect& pane) const;

    bool m_isImage;
    TensorSetPtr m_tensors;
    Slice m_slice;
    std::optional<Viewport> m_viewport; ///< Until the user zooms, the slice fits.
    std::pair<int64_t, int64_t> m_cursor{-1, -1};
    QPointF m_grabbed;
};

/// "Ours", "Reference", "Difference"
QString titleOf(Side side);

} // namespace opscope
