#pragma once

#include "core/compare/tally.h"
#include "core/semantics/window_axis.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"
#include "ops/element_functions.h"

// The kernels that are our own. Each returns once it is launched. `y` is the result, and pointers are to GPU memory.
// ops/device.h says what they compute.

namespace opscope {

/// Elements in GPU memory.
struct Elements {
    void* data;
    DType held;
};

constexpr int mostWalkedAxes = 8;

/// A StridedWalk, in a form that can be a kernel's argument.
struct Walk {
    int64_t count;
    int rank;
    int64_t sizes[mostWalkedAxes];
    int64_t strides[mostWalkedAxes][3];
};

struct TapsOnGpu {
    int64_t positions;
    const int64_t* starts;
    const int64_t* indices;
    const double* weights;
};

struct WindowOnGpu {
    int rank;
    WindowAxis axes[mostWalkedAxes];
};

namespace kernels {

/// Converts as it copies. The walk's operands are x, then y.
void copy(Elements y, Elements x, const Walk& walk);
/// Copies floats, bringing those that are finite into [-limit, limit].
void saturate(Elements y, Elements x, int64_t count, float limit);
void take(Elements y, Elements x, AxisSplit split, const int64_t* indices, int64_t indexCount);
void select(Elements y, const bool* condition, Elements a, Elements b, const Walk& walk);

void map(Unary function, Elements y, Elements x, int64_t count, double a, double b);
void combine(Binary function, Elements y, Elements a, Elements b, const Walk& walk);
/// The split's middle axis picks the mean, scale and bias.
void rescale(Elements y, Elements x, AxisSplit split, Elements mean, Elements scale, Elements bias);

void fold(Binary function, Elements y, Elements x, AxisSplit split);
void softmax(Elements y, Elements x, int64_t lanes, int64_t length, bool givesLogarithm);
void standardize(Elements y, double* means, double* inverseDeviations, Elements x, int64_t lanes, int64_t length,
                 double epsilon, bool centres);
void blend(Elements y, Elements x, AxisSplit split, const TapsOnGpu& taps);
/// Folds each window with Max or Add. With `countsPadding` given, it divides by the number of taps.
void pool(Binary function, std::optional<bool> countsPadding, Elements y, Elements x, int64_t count,
          const WindowOnGpu& window);

// These wait for their results.
std::vector<Tally> tally(Elements ours, Elements reference, AxisSplit split);
SpecialCounts countSpecials(Elements ours, Elements reference, int64_t count);
int64_t countBeyond(Elements ours, Elements reference, int64_t count, double absolute, double relative);

} // namespace kernels
} // namespace opscope
