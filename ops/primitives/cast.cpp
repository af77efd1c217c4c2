#include "ops/primitives/cast.h"

#include <cmath>
#include <numeric>

namespace opscope {
namespace {

/// Rounds to a float of 8 bits or fewer by searching its values, which ascend with their codes.
class MiniFloat {
public:
    MiniFloat(DType dtype, const Node& node)
        : m_saturates(node.attributeOr<int64_t>("saturate", 1) != 0),
          m_rounding(dtype == DType::Float8E8M0 ? node.attributeOr<std::string>("round_mode", "up") : "even"),
          m_signBit(dtype == DType::Float8E8M0 ? 0 : 1 << (infoOf(dtype).bits - 1))
    {
        NewTensor codes(dtype, {1 << infoOf(dtype).bits});
        std::iota(codes.data<uint8_t>(), codes.data<uint8_t>() + codes.count(), 0);
        const std::vector<double> values = toVector<double>(codes);
        for (int code = 0; code < std::ssize(values); ++code) {
            if (std::isfinite(values[code]) && !std::signbit(values[code]))
                m_magnitudes.push_back(values[code]);
            else if (std::isnan(values[code]) && !m_nan)
                m_nan = code;
            else if (std::isinf(values[code]) && !m_infinity)
                m_infinity = code;
        }
    }

    uint8_t encode(double value) const
    {
        if (std::isnan(value))
            return m_nan.value_or(m_signBit);
        int code = nearest(std::abs(value));
        if (code == std::ssize(m_magnitudes)) {
            if (!m_saturates && !m_infinity && m_nan)
                return *m_nan;
            code = m_saturates || !m_infinity ? code - 1 : *m_infinity;
        }
        const bool hasNegativeZero = m_nan != m_signBit;
        return code | (std::signbit(value) && (code != 0 || hasNegativeZero) ? m_signBit : 0);
    }

private:
    /// One past the last code means overflow.
    int nearest(double magnitude) const
    {
        const int above = static_cast<int>(std::ranges::lower_bound(m_magnitudes, magnitude) - m_magnitudes.begin());
        const bool isPastEnd = above == std::ssize(m_magnitudes);
        if (above == 0 || m_rounding == "up" || (!isPastEnd && m_magnitudes[above] == magnitude))
            return above;
        const double low = m_magnitudes[above - 1];
        const double middle = (low + (isPastEnd ? 2 * low - m_magnitudes[above - 2] : m_magnitudes[above])) / 2;
        const bool tieGoesUp = m_rounding == "nearest" || above % 2 == 0;
        return m_rounding != "down" && (magnitude > middle || (magnitude == middle && tieGoesUp)) ? above : above - 1;
    }

    bool m_saturates;
    std::string m_rounding;
    int m_signBit;
    std::vector<double> m_magnitudes;
    std::optional<int> m_nan;
    std::optional<int> m_infinity;
};

} // namespace

Tensor cast(const Tensor& x, DType to, const Node& node)
{
    if (canConvert(x.dtype(), to))
        return convert(x, to);
    if (!canConvert(x.dtype(), DType::Float64) || (!isFloat(to) && !isSubByte(to)))
        throw Unsupported("no kernel from {} to {}", nameOf(x.dtype()), nameOf(to));
    NewTensor y(to, x.shape());
    if (isFloat(to)) {
        const MiniFloat format(to, node);
        std::ranges::transform(toVector<double>(x), y.data<uint8_t>(),
                               [&](double value) { return format.encode(value); });
    } else {
        const int mask = (1 << infoOf(to).bits) - 1;
        const int signBit = infoOf(to).kind == DTypeKind::Signed ? mask / 2 + 1 : 0;
        std::ranges::transform(toVector<int64_t>(x), y.data<int8_t>(),
                               [&](int64_t value) { return ((value & mask) ^ signBit) - signBit; });
    }
    return y;
}

} // namespace opscope
