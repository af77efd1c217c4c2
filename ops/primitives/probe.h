#pragma once

#include "core/tensor/shape.h"
#include "ops/primitives/interpolation.h"

#include <algorithm>
#include <ranges>

namespace opscope {

enum class Outside : uint8_t { Zeros, Border, Reflection };

/// One point of a plane, as a weighted sum of elements. Set once, it serves every channel.
class Probe {
public:
    /// `reach` is 0 for the nearest element, 1 for linear and 2 for cubic interpolation.
    Probe(Shape plane, int reach, Outside outside, bool alignsCorners = true)
        : m_plane(std::move(plane)), m_reach(reach), m_outside(outside), m_margin(alignsCorners ? 0 : 0.5)
    {}

    void moveTo(std::span<const double> point)
    {
        m_taps.assign(1, {0, 1});
        for (const auto [size, coordinate] : std::views::zip(m_plane, point)) {
            const double at = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -1e9, 1e9);
            const auto first = static_cast<int64_t>(m_reach == 0 ? std::nearbyint(at) : std::floor(at) - m_reach + 1);
            m_earlier.swap(m_taps);
            m_taps.clear();
            for (int64_t index = first; index < first + std::max(1, 2 * m_reach); ++index) {
                if (size == 0 || (m_outside == Outside::Zeros && (index < 0 || index >= size)))
                    continue;
                const double weight = m_reach == 0   ? 1
                                      : m_reach == 1 ? linearWeight(index - at)
                                                     : cubicWeight(index - at, -0.75);
                for (const Tap& tap : m_earlier)
                    m_taps.push_back({tap.offset * size + inside(index, size), tap.weight * weight});
            }
        }
    }

    double read(const double* plane) const
    {
        double sum = 0;
        for (const Tap& tap : m_taps)
            sum += tap.weight * plane[tap.offset];
        return sum;
    }

    /// The largest of the weighted elements.
    double peak(const double* plane) const
    {
        return std::ranges::max(m_taps |
                                std::views::transform([&](const Tap& tap) { return tap.weight * plane[tap.offset]; }));
    }

private:
    struct Tap {
        int64_t offset;
        double weight;
    };

    int64_t inside(int64_t index, int64_t size) const
    {
        if (const double span = size - 1 + 2 * m_margin; m_outside == Outside::Reflection && span > 0)
            index = std::llround(span - std::abs(std::fmod(std::abs(index + m_margin), 2 * span) - span) - m_margin);
        return std::clamp<int64_t>(index, 0, size - 1);
    }

    Shape m_plane;
    int m_reach;
    Outside m_outside;
    double m_margin;
    std::vector<Tap> m_taps;
    std::vector<Tap> m_earlier;
};

} // namespace opscope
