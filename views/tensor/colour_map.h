#pragma once

#include "views/tensor/tensor_set.h"

#include <QImage>

namespace opscope {

/// Dark to light for values, blue through grey to red for differences. NaN is magenta and inf is cyan.
class ColourMap {
public:
    ColourMap(const TensorSet& tensors, Side side);

    QRgb operator()(float value) const
    {
        if (!std::isfinite(value))
            return std::isnan(value) ? 0xffff00ff : 0xff00ffff;
        return m_colours[static_cast<size_t>(std::clamp((value - m_low) * m_perUnit, 0.0, 255.0))];
    }
    /// One row, from the lowest value to the highest.
    QImage bar() const;

private:
    const std::array<QRgb, 256>& m_colours;
    double m_low;
    double m_perUnit;
};

/// Which part of a slice an image shows: the cell at its top left corner, and its pixels per cell.
struct Viewport {
    QPointF origin;
    double zoom = 1;

    static Viewport fitting(const Slice& slice, const QSizeF& size);
};

/// Samples one element for each pixel, so its cost does not depend on the tensor. Outside the slice it is transparent.
QImage renderSlice(const Slice& slice, const Viewport& viewport, const QSize& size,
                   const std::function<QRgb(int64_t offset)>& colourAt);

/// The whole slice of one side, as large as fits in `size`.
QImage thumbnailOf(const TensorSet& tensors, Side side, const Slice& slice, const QSize& size);

} // namespace opscope
