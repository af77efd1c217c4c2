#pragma once

#include "core/compare/metrics.h"
#include "core/tensor/statistics.h"
#include "core/tensor/tensor_desc.h"

#include <cmath>

namespace opscope {

/// Ours, the reference, and ours less the reference.
enum class Side : uint8_t { Ours, Reference, Difference };

/// A tensor and its reference, with all that the viewer needs worked out. Making one takes time; it then never changes.
class TensorSet {
public:
    static constexpr int bins = 96;
    using Histogram = std::array<int64_t, bins>;

    /// `reference` may be Absent.
    TensorSet(const Tensor& ours, const Datum& reference, Format format, const Workers& workers);

    const Shape& shape() const { return m_exact[0].shape(); }
    const Format& format() const { return m_format; }
    bool hasReference() const { return m_exact.size() > 1; }
    /// Ours alone if there is no reference of the same shape.
    std::vector<Side> sides() const;

    /// In its own dtype. The difference is computed when asked for.
    Tensor exact(Side side) const;
    std::string exactText(Side side, int64_t offset) const;
    float at(Side side, int64_t offset) const
    {
        if (side != Side::Difference || m_floats[2])
            return m_floats[static_cast<size_t>(side)][offset];
        const float ours = m_floats[0][offset];
        const float reference = m_floats[1][offset];
        return ours == reference || (std::isnan(ours) && std::isnan(reference)) ? 0 : ours - reference;
    }

    const Statistics& statistics(Side side) const { return m_statistics[static_cast<size_t>(side)]; }
    const Deviation& deviation() const { return m_deviation; }
    /// Of both sides together, so that equal colours mean equal values. The difference's is symmetric.
    std::pair<double, double> range(Side side) const;
    const Histogram& histogram(Side side) const { return m_histograms[static_cast<size_t>(side)]; }
    std::optional<int64_t> channelAxis() const { return m_channelAxis; }
    /// Relative L2; 0 without a reference.
    double channelError(int64_t channel) const;

private:
    Format m_format;
    std::optional<int64_t> m_channelAxis;
    std::vector<Tensor> m_exact;
    std::vector<Tensor> m_converted;
    std::array<const float*, 3> m_floats{}; ///< The difference too, if floats would lose it.
    std::array<Statistics, 2> m_statistics;
    std::array<Histogram, 2> m_histograms{};
    Deviation m_deviation;
    std::pair<double, double> m_range;
};

using TensorSetPtr = std::shared_ptr<const TensorSet>;

/// Two axes of a tensor, with an index fixed on each of the others. A lone axis is wrapped into rows.
struct Slice {
    Slice() = default;
    /// An axis of -1 is none.
    Slice(const Shape& shape, int64_t rowAxis, int64_t columnAxis, const Shape& indices);

    /// -1 outside the slice.
    int64_t offsetAt(int64_t row, int64_t column) const
    {
        const bool isInside =
            row >= 0 && column >= 0 && row < rows && column < columns && row * columns + column < cells;
        return isInside ? base + row * rowStride + column * columnStride : -1;
    }
    /// The row and column of an element that is in it.
    std::pair<int64_t, int64_t> cellOf(const Shape& coordinates) const;

    int64_t rows = 0;
    int64_t columns = 0;
    int64_t cells = 0;
    int64_t rowStride = 0;
    int64_t columnStride = 0;
    int64_t base = 0;
    int64_t rowAxis = -1;
    int64_t columnAxis = -1;
};

/// Height and width if the format has them, else the last two axes longer than 1.
std::pair<int64_t, int64_t> naturalAxes(const Shape& shape, const Format& format);

} // namespace opscope
