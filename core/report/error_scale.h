#pragma once

#include "core/compare/metrics.h"

#include <array>
#include <cmath>

namespace opscope {

// The logarithmic axis that the window's chart and the page's share.

constexpr std::array errorTicks{1e-8, 1e-6, 1e-4, 1e-2, 1.0};

/// From 0, for an error of 1e-9 or less, to 1, for 10 or more.
inline double errorHeight(double error)
{
    return std::clamp((std::log10(error) + 9) / 10, 0.0, 1.0);
}

/// What cannot be measured goes at the top.
inline double plottedError(const Metrics& metrics)
{
    return std::isfinite(metrics.distance) ? metrics.relativeL2 : metrics.distance;
}

} // namespace opscope
