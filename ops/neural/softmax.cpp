#include "ops/families.h"
#include "ops/primitives/reduce.h"
#include "ops/primitives/transcendental.h"

#include <cmath>

namespace opscope {
namespace {

enum class Kind : uint8_t { Soft, Log, Hard };

template <class T>
void normalize(Kind kind, const T* __restrict in, T* __restrict out, int64_t length)
{
    if (kind == Kind::Hard) {
        std::fill_n(out, length, 0);
        out[std::max_element(in, in + length) - in] = 1;
        return;
    }
    T peak = in[0];
#pragma omp simd reduction(max : peak)
    for (int64_t i = 0; i < length; ++i)
        peak = in[i] > peak ? in[i] : peak;
    for (int64_t i = 0; i < length; ++i)
        out[i] = in[i] - peak;
    evaluate(Transcendental::Exp, out, out, length);
    const double sum = sumOf(out, length);
    if (kind == Kind::Soft) {
        const auto factor = static_cast<T>(1 / sum);
        for (int64_t i = 0; i < length; ++i)
            out[i] *= factor;
    } else {
        const auto shift = static_cast<T>(std::log(sum));
        for (int64_t i = 0; i < length; ++i)
            out[i] = in[i] - peak - shift;
    }
}

Tensor normalizeLanes(Kind kind, const Tensor& x, int64_t length, const Workers& workers)
{
    return withFloatType(x.dtype(), [&]<class T>(T) {
        return mapLanes<T>(x, length, workers, [=](int64_t, const T* in, T* out) { normalize(kind, in, out, length); });
    });
}

// Before opset 13, every axis from `axis` on forms one lane.
Data softmax1(Kind kind, const OpCall& call)
{
    const Tensor& x = call.input(0);
    return {normalizeLanes(kind, x, elementCount(std::span(x.shape()).subspan(call.axis(x.rank()))), call.workers)};
}

Data softmax13(Kind kind, const OpCall& call)
{
    const Tensor& x = call.input(0);
    const int64_t axis = call.axis(x.rank());
    return {laneBack(normalizeLanes(kind, laneLast(x, axis, call.workers), x.shape()[axis], call.workers), axis,
                     call.workers)};
}

} // namespace

void registerSoftmax(OpRegistry& registry)
{
    for (const auto& [name, kind] :
         {std::pair{"Softmax", Kind::Soft}, {"LogSoftmax", Kind::Log}, {"Hardmax", Kind::Hard}})
        registry.add(name, Computes::Floats,
                     {{1, std::bind_front(softmax1, kind)}, {13, std::bind_front(softmax13, kind)}});
}

} // namespace opscope
