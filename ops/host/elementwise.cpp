#include "ops/host/elementwise.h"

#include "ops/host/transcendental.h"

namespace opscope {
namespace {

template <auto function, class T>
using Result = std::conditional_t<givesBool(function), bool, T>;

constexpr std::optional<Unary> gateOf(Unary function)
{
    switch (function) {
    case Unary::Swish: return Unary::Sigmoid;
    case Unary::Gelu: return Unary::Erf;
    case Unary::TanhGelu: return Unary::Tanh;
    default: return std::nullopt;
    }
}

template <class T>
Tensor mapGated(Unary function, Unary gate, const Tensor& x, T alpha, const Workers& workers)
{
    return mapBlocks<T>(x, workers, [=](const T* __restrict in, T* __restrict out, int64_t count) {
        for (int64_t i = 0; i < count; ++i)
            out[i] = gateArgument(function, in[i], alpha);
        evaluate(gate, out, out, count);
        for (int64_t i = 0; i < count; ++i)
            out[i] = gated(function, in[i], out[i]);
    });
}

} // namespace

Tensor HostDevice::map(Unary function, const Tensor& x, double a, double b) const
{
    return withRealType(x.dtype(), [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            if (isVectorised(function))
                return mapBlocks<T>(x, m_workers, std::bind_front(evaluate<T>, function));
            if (const auto gate = gateOf(function))
                return mapGated<T>(function, *gate, x, a, m_workers);
        }
        return withConstant(function, [&]<Unary constant>(std::integral_constant<Unary, constant>) -> Tensor {
            if constexpr (std::is_integral_v<T> ? constant > Unary::Sign : isVectorised(constant) || gateOf(constant))
                throw Unsupported("no kernel for {}", nameOf(x.dtype()));
            else
                return mapElements<T>(x, m_workers, [a = T(a), b = T(b)](T value) {
                    return Result<constant, T>(applyFunction(constant, value, a, b));
                });
        });
    });
}

Tensor HostDevice::combine(Binary function, const Tensor& a, const Tensor& b) const
{
    if (function == Binary::Pow && b.count() == 1 && b.rank() <= a.rank()) {
        if (const auto exponent = toScalar<double>(b); exponent == 2 || exponent == 3) {
            const Tensor square = combine(Binary::Mul, a, a);
            return exponent == 2 ? square : combine(Binary::Mul, square, a);
        }
    }
    return withConstant(function, [&]<Binary constant>(std::integral_constant<Binary, constant>) {
        if constexpr (constant >= Binary::And) {
            const auto onBits = [](int64_t x, int64_t y) { return applyFunction(constant, x, y); };
            if (a.dtype() == DType::Bool)
                return combineElements<bool>(a, b, m_workers, [=](bool x, bool y) { return onBits(x, y) != 0; });
            return combineElements<int64_t>(a, b, m_workers, onBits);
        } else {
            return withRealType(a.dtype(), [&]<class T>(T) {
                return combineElements<T>(a, b, m_workers,
                                          [](T x, T y) { return Result<constant, T>(applyFunction(constant, x, y)); });
            });
        }
    });
}

} // namespace opscope
