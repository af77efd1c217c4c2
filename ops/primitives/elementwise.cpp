#include "ops/primitives/elementwise.h"

namespace opscope {

Tensor add(const Tensor& a, const Tensor& b, const Workers& workers)
{
    return combineReals(a, b, workers, []<class T>(T x, T y) { return T(Wrapping<T>(x) + Wrapping<T>(y)); });
}

Tensor subtract(const Tensor& a, const Tensor& b, const Workers& workers)
{
    return combineReals(a, b, workers, []<class T>(T x, T y) { return T(Wrapping<T>(x) - Wrapping<T>(y)); });
}

Tensor multiply(const Tensor& a, const Tensor& b, const Workers& workers)
{
    return combineReals(a, b, workers, []<class T>(T x, T y) { return T(Wrapping<T>(x) * Wrapping<T>(y)); });
}

Tensor divide(const Tensor& a, const Tensor& b, const Workers& workers)
{
    return combineReals(a, b, workers, []<class T>(T x, T y) {
        if constexpr (std::is_integral_v<T>) {
            if (y == 0)
                throw Error("divides an integer by zero");
            if (y == -1)
                return T(-Wrapping<T>(x));
        }
        return x / y;
    });
}

Tensor scaled(const Tensor& x, double factor, const Workers& workers)
{
    return factor == 1 ? x : multiply(x, filled(x.dtype(), {}, factor), workers);
}

Tensor mapThroughDouble(const Tensor& x, const Workers& workers, const std::function<double(double)>& function)
{
    return convert(mapElements<double>(convert(x, DType::Float64), workers, std::cref(function)), x.dtype());
}

Tensor select(const Tensor& condition, const Tensor& a, const Tensor& b, const Workers& workers)
{
    NewTensor result(a.dtype(), broadcastShape(condition.shape(), broadcastShape(a.shape(), b.shape())));
    const Shape& shape = result.shape();
    const StridedWalk walk(shape, {broadcastStrides(condition.shape(), shape), broadcastStrides(a.shape(), shape),
                                   broadcastStrides(b.shape(), shape)});
    withCopyableType(a.dtype(), [&]<class T>(std::type_identity<T>) {
        walk.forEachRun(workers, [&, conditions = condition.values<uint8_t>().data(), as = a.values<T>().data(),
                                  bs = b.values<T>().data(), outs = result.data<T>()](const StridedWalk::Run& run) {
            const auto pick = [&](auto stepA, auto stepB, auto step) {
                const uint8_t* chosen = conditions + run.offsets[0];
                const T* x = as + run.offsets[1];
                const T* y = bs + run.offsets[2];
                T* __restrict out = outs + run.output;
                for (int64_t i = 0, length = run.length; i < length; ++i)
                    out[i] = chosen[i * step] != 0 ? x[i * stepA] : y[i * stepB];
            };
            // Masking with a scalar is the case that matters, and constant steps let it vectorise.
            constexpr std::integral_constant<int, 0> still;
            constexpr std::integral_constant<int, 1> moving;
            if (run.steps == StridedWalk::PerOperand{1, 0, 1})
                pick(still, moving, moving);
            else if (run.steps == StridedWalk::PerOperand{1, 1, 0})
                pick(moving, still, moving);
            else
                pick(run.steps[1], run.steps[2], run.steps[0]);
        });
    });
    return result;
}

} // namespace opscope
