#include "views/tensor/colour_map.h"

#include "views/common/theme.h"

namespace opscope {
namespace {

std::array<QRgb, 256> gradientThrough(std::vector<QRgb> stops)
{
    std::array<QRgb, 256> colours{};
    for (size_t index = 0; index < colours.size(); ++index) {
        const double position = static_cast<double>(index * (stops.size() - 1)) / 255.001;
        const auto stop = static_cast<size_t>(position);
        colours[index] = mixed(stops[stop], stops[stop + 1], position - static_cast<double>(stop)).rgb();
    }
    return colours;
}

const std::array<QRgb, 256>& coloursOf(Side side)
{
    static const auto sequential = gradientThrough({0x1b1242, 0x3b4f8f, 0x22908c, 0x63c85f, 0xfbe73a});
    static const auto diverging = gradientThrough({0x1d4fa8, 0x6fa3dc, 0xf1f1f1, 0xee8a6a, 0xb3182b});
    return side == Side::Difference ? diverging : sequential;
}

} // namespace

ColourMap::ColourMap(const TensorSet& tensors, Side side) : m_colours(coloursOf(side))
{
    const auto [low, high] = tensors.range(side);
    m_low = high > low ? low : low - 1;
    m_perUnit = 255 / (high > low ? high - low : 2);
}

QImage ColourMap::bar() const
{
    return QImage(reinterpret_cast<const uchar*>(m_colours.data()), static_cast<int>(m_colours.size()), 1,
                  QImage::Format_RGB32)
        .copy();
}

Viewport Viewport::fitting(const Slice& slice, const QSizeF& size)
{
    const QSizeF cells(static_cast<double>(std::max<int64_t>(slice.columns, 1)),
                       static_cast<double>(std::max<int64_t>(slice.rows, 1)));
    const double zoom = std::max(1e-9, std::min({size.width() / cells.width(), size.height() / cells.height(), 80.0}));
    return {{(cells.width() - size.width() / zoom) / 2, (cells.height() - size.height() / zoom) / 2}, zoom};
}

QImage renderSlice(const Slice& slice, const Viewport& viewport, const QSize& size,
                   const std::function<QRgb(int64_t)>& colourAt)
{
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    const auto cellAt = [&](double origin, int pixel) {
        return static_cast<int64_t>(std::floor(origin + (pixel + 0.5) / viewport.zoom));
    };
    for (int y = 0; y < image.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        const int64_t row = cellAt(viewport.origin.y(), y);
        if (y > 0 && row == cellAt(viewport.origin.y(), y - 1)) {
            std::copy_n(line - image.width(), image.width(), line);
            continue;
        }
        for (int x = 0; x < image.width(); ++x) {
            const int64_t offset = slice.offsetAt(row, cellAt(viewport.origin.x(), x));
            line[x] = offset < 0 ? 0 : colourAt(offset);
        }
    }
    return image;
}

QImage thumbnailOf(const TensorSet& tensors, Side side, const Slice& slice, const QSize& size)
{
    const ColourMap colours(tensors, side);
    return renderSlice(slice, Viewport::fitting(slice, size), size,
                       [&](int64_t offset) { return colours(tensors.at(side, offset)); });
}

} // namespace opscope
