#pragma once

#include "core/tensor/dtype.h"

#include <algorithm>
#include <cmath>

namespace opscope {

/// How coarsely a value was computed, where its dtype does not tell.
struct Precision {
    double epsilon = 0; ///< If quantized, the relative error that this put into the operands, where that is known.
    bool isQuantized = false;
    double growth = 1;         ///< See `roundingGrowth`.
    double largest = HUGE_VAL; ///< The greatest magnitude that it could hold.

    static Precision ofFloat16() { return {.epsilon = 0x1p-10, .largest = largestHalf}; }

    /// The coarser of the two in each respect.
    Precision operator|(const Precision& other) const
    {
        return {std::max(epsilon, other.epsilon), isQuantized || other.isQuantized, std::max(growth, other.growth),
                std::min(largest, other.largest)};
    }
};

} // namespace opscope
