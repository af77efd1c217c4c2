#pragma once

#include <cmath>

namespace opscope {

/// The weight of a sample at this distance, in linear interpolation.
inline double linearWeight(double distance)
{
    return std::fmax(0, 1 - std::abs(distance));
}

/// The same in Keys' cubic convolution.
inline double cubicWeight(double distance, double a)
{
    const double d = std::abs(distance);
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? ((a * d - 5 * a) * d + 8 * a) * d - 4 * a : 0;
}

} // namespace opscope
