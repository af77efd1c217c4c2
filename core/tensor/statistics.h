#pragma once

#include "core/system/workers.h"
#include "core/tensor/tensor.h"

namespace opscope {

/// Of a tensor's finite elements, in whatever order they lie.
struct Statistics {
    int64_t finite = 0;
    int64_t nans = 0;
    int64_t infs = 0;
    double min = 0;
    double max = 0;
    double mean = 0;
    double meanAbs = 0;
    double rms = 0;

    double deviation() const;
    double largest() const { return std::max(-min, max); }
};

/// All zero for strings and complex numbers.
Statistics statisticsOf(const Tensor& tensor, const Workers& workers = {});

} // namespace opscope
