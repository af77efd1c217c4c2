#include "views/tensor/tensor_set.h"

#include "core/system/formatted.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <utility>

namespace opscope {
namespace {

/// A mask's lowest float would leave all other values one colour.
constexpr double largestShown = 1e30;
constexpr int64_t longestUnwrapped = 64;

Statistics withoutMasks(const Tensor& floats, Statistics statistics)
{
    if (statistics.largest() < largestShown)
        return statistics;
    std::vector<float> values = toVector<float>(floats);
    std::erase_if(values, [](float value) { return !(std::abs(value) < largestShown); });
    return statisticsOf(Tensor::of({std::ssize(values)}, values));
}

} // namespace

TensorSet::TensorSet(const Tensor& ours, const Datum& reference, Format format, const Workers& workers)
    : m_format(std::ssize(format.axes) == ours.rank() ? std::move(format) : Format()), m_exact{ours}
{
    if (ours.rank() > 1)
        m_channelAxis = m_format.channelAxis().value_or(ours.rank() > 3 ? 1 : ours.rank() - 1);
    if (!reference.isAbsent())
        m_deviation = measure(ours, reference, m_channelAxis, workers);
    if (reference.isTensor() && m_deviation.metrics.incomparable.empty())
        m_exact.push_back(reference.tensor());

    for (size_t side = 0; side < m_exact.size(); ++side) {
        const Tensor& exact = m_exact[side];
        const Tensor& floats =
            m_converted.emplace_back(canConvert(exact.dtype(), DType::Float32) ? convert(exact, DType::Float32)
                                                                               : zeros(DType::Float32, exact.shape()));
        m_floats[side] = floats.values<float>().data();
        m_statistics[side] = statisticsOf(exact, workers);
        const Statistics shown = withoutMasks(floats, m_statistics[side]);
        m_range = side == 0 ? std::pair(shown.min, shown.max)
                            : std::pair(std::min(m_range.first, shown.min), std::max(m_range.second, shown.max));
    }
    const DType dtype = ours.dtype();
    if (hasReference() && dtype != DType::Float32 && elementSize(dtype) >= 4 && canConvert(dtype, DType::Float64))
        m_floats[2] = m_converted.emplace_back(convert(exact(Side::Difference), DType::Float32)).values<float>().data();
    const auto [low, high] = m_range;
    const double binsPerUnit = high > low ? (bins - 0.001) / (high - low) : 0;
    for (size_t side = 0; side < m_exact.size(); ++side) {
        for (const float value : m_converted[side].values<float>()) {
            if (value >= low && value <= high)
                ++m_histograms[side][static_cast<size_t>((value - low) * binsPerUnit)];
        }
    }
}

std::vector<Side> TensorSet::sides() const
{
    return hasReference() ? std::vector{Side::Ours, Side::Reference, Side::Difference} : std::vector{Side::Ours};
}

Tensor TensorSet::exact(Side side) const
{
    if (side != Side::Difference)
        return m_exact[static_cast<size_t>(side)];
    std::vector<double> values = toVector<double>(m_exact[0]);
    std::ranges::transform(values, toVector<double>(m_exact[1]), values.begin(),
                           [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : a - b; });
    return Tensor::of(shape(), values);
}

std::string TensorSet::exactText(Side side, int64_t offset) const
{
    const auto element = [&](size_t which) { return copyStrided(m_exact[which], {.offset = offset}); };
    if (side == Side::Difference)
        return canConvert(m_exact[0].dtype(), DType::Float64)
                   ? formatted("{:.3g}", toScalar<double>(element(0)) - toScalar<double>(element(1)))
                   : "";
    const Tensor value = element(static_cast<size_t>(side));
    if (infoOf(value.dtype()).kind == DTypeKind::Complex)
        return previewOf({value.dtype() == DType::Complex64 ? DType::Float32 : DType::Float64, {2}, value.storage()},
                         2);
    if (!isFloat(value.dtype()))
        return previewOf(value, 1);
    // The shortest digits that read back as the same number.
    return value.dtype() == DType::Float64 ? formatted("{}", toScalar<double>(value))
                                           : formatted("{}", toScalar<float>(value));
}

std::pair<double, double> TensorSet::range(Side side) const
{
    return side == Side::Difference ? std::pair(-m_deviation.metrics.maxAbs, m_deviation.metrics.maxAbs) : m_range;
}

double TensorSet::channelError(int64_t channel) const
{
    if (channel >= std::ssize(m_deviation.channels) || m_deviation.channels[channel].error == 0)
        return 0;
    const ErrorSums& sums = m_deviation.channels[channel];
    return std::sqrt(sums.error / std::max(sums.reference, 1e-3 * sums.error));
}

Slice::Slice(const Shape& shape, int64_t rowAxisOrNone, int64_t columnAxisOrNone, const Shape& indices)
    : rowAxis(rowAxisOrNone), columnAxis(columnAxisOrNone)
{
    const Shape strides = stridesOf(shape);
    for (int64_t axis = 0; axis < std::ssize(shape); ++axis)
        base += axis == rowAxis || axis == columnAxis ? 0 : indices[axis] * strides[axis];
    std::tie(rows, rowStride) = rowAxis < 0 ? std::pair(1L, 0L) : std::pair(shape[rowAxis], strides[rowAxis]);
    std::tie(columns, columnStride) =
        columnAxis < 0 ? std::pair(1L, 0L) : std::pair(shape[columnAxis], strides[columnAxis]);
    cells = elementCount(shape) == 0 ? 0 : rows * columns;
    if (rowAxis < 0 && columns > longestUnwrapped) {
        columns = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::sqrt(cells))));
        rows = (cells + columns - 1) / columns;
        rowStride = columns * columnStride;
    }
}

std::pair<int64_t, int64_t> Slice::cellOf(const Shape& coordinates) const
{
    const int64_t column = columnAxis < 0 ? 0 : coordinates[columnAxis];
    return rowAxis < 0 ? std::pair(column / columns, column % columns) : std::pair(coordinates[rowAxis], column);
}

std::pair<int64_t, int64_t> naturalAxes(const Shape& shape, const Format& format)
{
    const size_t height = format.axes.find('H');
    const size_t width = format.axes.find('W');
    if (height != std::string::npos && width != std::string::npos && shape[height] * shape[width] > 9)
        return {height, width};
    std::pair<int64_t, int64_t> axes{-1, -1};
    // Of a small kernel, the channels are the better picture.
    for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        if (shape[axis] > 1 && (std::cmp_not_equal(axis, height) || axes.second < 0) &&
            (std::cmp_not_equal(axis, width) || axes.first < 0))
            axes = {axes.second, axis};
    }
    return axes;
}

} // namespace opscope
