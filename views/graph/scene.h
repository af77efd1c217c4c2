#pragma once

#include "core/drawing/captions.h"

#include <QFont>
#include <QRectF>

namespace opscope {

struct GraphFonts {
    GraphFonts();

    QFont title;
    QFont small;
    Typeface typeface;
};

inline QRectF toQt(const Rect& rect)
{
    return {rect.x, rect.y, rect.width, rect.height};
}

/// A drawing, indexed by horizontal bands so that painting and pointing cost only what is in view. It never changes.
class Scene {
public:
    explicit Scene(Drawing drawing);

    const Drawing& drawing() const { return m_drawing; }
    QRectF bounds() const { return toQt(m_drawing.bounds); }

    // Each in the drawing's order.
    std::vector<size_t> boxesIn(const QRectF& area) const { return m_boxes.within(area); }
    std::vector<size_t> wiresIn(const QRectF& area) const { return m_wires.within(area); }
    std::vector<size_t> labelsIn(const QRectF& area) const { return m_labels.within(area); }

    /// A frame counts only on its title. Null if there is none.
    const Box* boxAt(const QPointF& point) const;
    /// Of a label or a wire.
    ValueId valueAt(const QPointF& point, double slack) const;
    /// A frame or a folded block; null if it is inside a folded one.
    const Box* boxOf(BlockId block) const;

    /// About how many boxes there are between two heights.
    size_t boxCountIn(double top, double bottom) const;

private:
    class Bands {
    public:
        void add(const QRectF& extent);
        std::vector<size_t> within(const QRectF& area) const;

    private:
        std::vector<QRectF> m_extents;
        std::vector<std::vector<uint32_t>> m_bands;
    };

    Drawing m_drawing;
    Bands m_boxes;
    Bands m_wires;
    Bands m_labels;
};

using ScenePtr = std::shared_ptr<const Scene>;

} // namespace opscope
