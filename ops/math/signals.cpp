#include "ops/families.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"

#include <cmath>
#include <numbers>

namespace opscope {
namespace {

/// Transforms lanes of [samples, 1 or 2 parts] into [bins, 2], as one product with the Fourier matrix.
/// That costs the square of the length, which for the frames of audio models is less than it sounds.
Tensor fourier(const Tensor& lanes, int64_t length, bool inverse, bool oneSided, const Workers& workers)
{
    const int64_t samples = std::min(lanes.shape().end()[-2], length); // Later ones take no part.
    const int64_t parts = lanes.shape().back();
    if (length < 1 || (parts != 1 && parts != 2))
        throw Error("needs a length above 0, and a last axis of 1 or 2");
    if (length > 4096)
        throw Unsupported("no kernel for transforms longer than 4096");
    const bool toReal = inverse && oneSided; // The input is half of a spectrum whose other half mirrors it.
    const int64_t bins = oneSided && !inverse ? length / 2 + 1 : length;
    const int64_t outputParts = toReal ? 1 : 2;
    std::vector<double> matrix(samples * parts * bins * outputParts);
    for (int64_t n = 0; n < std::min(samples, toReal ? length / 2 + 1 : length); ++n) {
        const double gain = (toReal && n > 0 && 2 * n < length ? 2.0 : 1.0) / (inverse ? length : 1);
        for (int64_t k = 0; k < bins; ++k) {
            const double angle = (inverse ? 2 : -2) * std::numbers::pi * (n * k % length) / length;
            const std::array<std::array<double, 2>, 2> rotation{
                {{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}}};
            for (int64_t from = 0; from < parts; ++from) {
                for (int64_t to = 0; to < outputParts; ++to)
                    matrix[((n * parts + from) * bins + k) * outputParts + to] = gain * rotation[from][to];
            }
        }
    }
    Shape shape(lanes.shape().begin(), lanes.shape().end() - 2);
    const Tensor rows =
        copyStrided(convert(lanes, DType::Float64),
                    {{elementCount(shape), samples * parts}, {lanes.shape().end()[-2] * parts, 1}}, workers);
    shape.append_range(Shape{bins, outputParts});
    return matMul(rows, Tensor::of({samples * parts, bins * outputParts}, matrix), HostDevice(workers)).reshaped(shape);
}

Data discreteFourier(const OpCall& call)
{
    const Tensor& x = call.input(0);
    requireRank(x, "input", 2);
    const int64_t axis =
        normalizeAxis(call.has(2) ? toScalar<int64_t>(call.input(2)) : call.integer("axis", -2), x.rank());
    if (axis == x.rank() - 1)
        throw Error("the last axis holds real and imaginary parts, and cannot be transformed");
    Shape order = indicesBelow(x.rank());
    std::swap(order[axis], order.end()[-2]);
    const bool toReal = call.flag("inverse") && call.flag("onesided");
    const int64_t length = call.has(1) ? toScalar<int64_t>(call.input(1))
                           : toReal    ? 2 * (x.shape()[axis] - 1)
                                       : x.shape()[axis];
    return {transpose(fourier(transpose(x, order), length, call.flag("inverse"), call.flag("onesided"), call.workers),
                      order)};
}

Data shortTimeFourier(const OpCall& call)
{
    requireRank(call.input(0), "signal", 2, 3);
    const Shape& shape = call.input(0).shape();
    const int64_t parts = shape.size() == 3 ? shape[2] : 1;
    const auto hop = toScalar<int64_t>(call.input(1));
    const int64_t length = call.has(3) ? toScalar<int64_t>(call.input(3)) : call.input(2).count();
    if (hop < 1 || length < 1 || length > shape[1])
        throw Error("frames of {} every {} do not fit a signal of {}", length, hop, shape[1]);
    Tensor frames = copyStrided(call.input(0),
                                {{shape[0], (shape[1] - length) / hop + 1, length, parts},
                                 {shape[1] * parts, std::min(hop, shape[1]) * parts, parts, 1}},
                                call.workers);
    if (call.has(2))
        frames = multiply(frames, call.parameter(2, length).reshaped({length, 1}), call.device);
    return {fourier(frames, length, false, call.flag("onesided"), call.workers)};
}

} // namespace

void registerSignals(OpRegistry& registry)
{
    registry.add("DFT", Computes::Floats, discreteFourier);
    registry.add("STFT", Computes::Floats, shortTimeFourier);
}

} // namespace opscope
