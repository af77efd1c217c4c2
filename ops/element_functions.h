#pragma once

#include "core/system/anywhere.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

// What operators do to single elements, on any device. T is float, double or int64_t; truth is 1 or 0.

namespace opscope {

enum class Unary : uint8_t {
    Abs,
    Neg,
    Sign,
    // The rest take floats only.
    IsNaN,
    IsInf,
    Clip,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Reciprocal,
    Exp,
    Log,
    Erf,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Sigmoid,
    LeakyRelu,
    ThresholdedRelu,
    HardSigmoid,
    HardSwish,
    Swish,
    Gelu,
    TanhGelu,
    Selu,
    Celu,
    Shrink,
    Softplus,
    Softsign,
    Mish,
    Last = Mish,
};

enum class Binary : uint8_t {
    Equal,
    Less,
    LessOrEqual,
    // The rest give their operands' dtype.
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Max,
    Min,
    Remainder, ///< With the dividend's sign.
    Modulo,    ///< With the divisor's.
    PRelu,
    // These take integers and bools only.
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Last = ShiftRight,
};

constexpr bool givesBool(Unary function)
{
    return function == Unary::IsNaN || function == Unary::IsInf;
}

constexpr bool givesBool(Binary function)
{
    return function < Binary::Add;
}

/// uint64_t for int64_t, whose overflow C++ leaves undefined. Integers wrap round in every runtime.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

/// Lets NaN through, and gives `high` where the bounds cross.
template <class T>
OPSCOPE_ANYWHERE T clamped(T x, T low, T high)
{
    const T raised = x < low ? low : x;
    return raised > high ? high : raised;
}

template <class T>
OPSCOPE_ANYWHERE T softplus(T x)
{
    return (x > 0 ? x : 0) + std::log1p(std::exp(-std::abs(x)));
}

/// What Swish and the two GELUs pass to their sigmoid, erf or tanh.
template <class T>
OPSCOPE_ANYWHERE T gateArgument(Unary function, T x, T alpha)
{
    return function == Unary::Swish ? alpha * x
           : function == Unary::Gelu
               ? x * T(1 / std::numbers::sqrt2)
               : T(std::numbers::sqrt2 * std::numbers::inv_sqrtpi) * (x + T(0.044715) * x * x * x);
}

/// And what they make of its result.
template <class T>
OPSCOPE_ANYWHERE T gated(Unary function, T x, T gate)
{
    return x * (function == Unary::Swish ? gate : (1 + gate) / 2);
}

template <class T>
OPSCOPE_ANYWHERE T applyToFloat(Unary function, T x, T a, T b)
{
    switch (function) {
    case Unary::IsNaN: return std::isnan(x);
    case Unary::IsInf: return std::isinf(x) && (x > 0 ? a : b) != 0;
    case Unary::Clip: return clamped(x, a, b);
    case Unary::Floor: return std::floor(x);
    case Unary::Ceil: return std::ceil(x);
    case Unary::Round: return std::nearbyint(x);
    case Unary::Sqrt: return std::sqrt(x);
    case Unary::Reciprocal: return 1 / x;
    case Unary::Exp: return std::exp(x);
    case Unary::Log: return std::log(x);
    case Unary::Erf: return std::erf(x);
    case Unary::Sin: return std::sin(x);
    case Unary::Cos: return std::cos(x);
    case Unary::Tan: return std::tan(x);
    case Unary::Asin: return std::asin(x);
    case Unary::Acos: return std::acos(x);
    case Unary::Atan: return std::atan(x);
    case Unary::Sinh: return std::sinh(x);
    case Unary::Cosh: return std::cosh(x);
    case Unary::Tanh: return std::tanh(x);
    case Unary::Asinh: return std::asinh(x);
    case Unary::Acosh: return std::acosh(x);
    case Unary::Atanh: return std::atanh(x);
    case Unary::Sigmoid: return 1 / (1 + std::exp(-x));
    case Unary::LeakyRelu: return x < 0 ? a * x : x;
    case Unary::ThresholdedRelu: return x > a ? x : 0;
    case Unary::HardSigmoid: return clamped<T>(a * x + b, 0, 1);
    case Unary::HardSwish: return x * clamped<T>(x * T(1.0 / 6) + T(0.5), 0, 1);
    case Unary::Swish: return gated(function, x, 1 / (1 + std::exp(-gateArgument(function, x, a))));
    case Unary::Gelu: return gated(function, x, std::erf(gateArgument(function, x, a)));
    case Unary::TanhGelu: return gated(function, x, std::tanh(gateArgument(function, x, a)));
    case Unary::Selu: return b * (x < 0 ? a * std::expm1(x) : x);
    case Unary::Celu: return x < 0 ? a * std::expm1(x / a) : x;
    case Unary::Shrink: return x < -a ? x + b : x > a ? x - b : 0;
    case Unary::Softplus: return softplus(x);
    case Unary::Softsign: return x / (1 + std::abs(x));
    case Unary::Mish: return x * std::tanh(softplus(x));
    default: return x;
    }
}

/// `a` and `b` are the operator's attributes or bounds.
template <class T>
OPSCOPE_ANYWHERE T applyFunction(Unary function, T x, T a, T b)
{
    switch (function) {
    case Unary::Abs: return x <= 0 ? T(Wrapping<T>(0) - Wrapping<T>(x)) : x; // Also turns -0 into 0.
    case Unary::Neg: return T(-Wrapping<T>(x));
    case Unary::Sign: return x > 0 ? T(1) : x < 0 ? T(-1) : x;
    default:
        if constexpr (std::is_floating_point_v<T>)
            return applyToFloat(function, x, a, b);
        else
            return x;
    }
}

OPSCOPE_ANYWHERE int64_t integerPower(int64_t base, int64_t exponent)
{
    if (exponent < 0)
        return base != 1 && base != -1 ? 0 : exponent % 2 == 0 ? 1 : base;
    uint64_t result = 1;
    for (auto square = static_cast<uint64_t>(base); exponent > 0; exponent /= 2, square *= square)
        result *= exponent % 2 == 1 ? square : 1;
    return static_cast<int64_t>(result);
}

/// Callers refuse an integer divisor of 0; here it only does no harm.
OPSCOPE_ANYWHERE int64_t applyToIntegers(Binary function, int64_t x, int64_t y)
{
    const auto bits = static_cast<uint64_t>(x);
    const auto places = static_cast<uint64_t>(y);
    switch (function) {
    case Binary::Div: return y == 0 || y == -1 ? static_cast<int64_t>(-bits) : x / y;
    case Binary::Pow: return integerPower(x, y);
    case Binary::And: return x & y;
    case Binary::Or: return x | y;
    case Binary::Xor: return x ^ y;
    case Binary::ShiftLeft: return places >= 64 ? 0 : static_cast<int64_t>(bits << places);
    case Binary::ShiftRight: return places >= 64 ? 0 : static_cast<int64_t>(bits >> places);
    default: return x;
    }
}

template <class T>
OPSCOPE_ANYWHERE T remainderOf(T x, T y, bool followsDivisor)
{
    T remainder = 0;
    if constexpr (std::is_floating_point_v<T>)
        remainder = std::fmod(x, y);
    else if (y != 0 && y != -1)
        remainder = x % y;
    return followsDivisor && remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

template <class T>
OPSCOPE_ANYWHERE T applyFunction(Binary function, T x, T y)
{
    const bool isNan = x != x; // NOLINT(misc-redundant-expression)
    switch (function) {
    case Binary::Equal: return x == y;
    case Binary::Less: return x < y;
    case Binary::LessOrEqual: return x <= y;
    case Binary::Add: return T(Wrapping<T>(x) + Wrapping<T>(y));
    case Binary::Sub: return T(Wrapping<T>(x) - Wrapping<T>(y));
    case Binary::Mul: return T(Wrapping<T>(x) * Wrapping<T>(y));
    case Binary::Max: return x > y || isNan ? x : y; // A NaN on either side wins, as in NumPy.
    case Binary::Min: return x < y || isNan ? x : y;
    case Binary::Remainder: return remainderOf(x, y, false);
    case Binary::Modulo: return remainderOf(x, y, true);
    case Binary::PRelu: return x < 0 ? T(Wrapping<T>(x) * Wrapping<T>(y)) : x;
    default:
        if constexpr (std::is_integral_v<T>)
            return applyToIntegers(function, x, y);
        else
            return function == Binary::Div ? x / y : std::pow(x, y);
    }
}

/// What folding no elements with Add, Mul, Max or Min gives.
template <class T>
OPSCOPE_ANYWHERE T identityOf(Binary function)
{
    using Limits = std::numeric_limits<T>;
    if (function == Binary::Max)
        return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    if (function == Binary::Min)
        return Limits::has_infinity ? Limits::infinity() : Limits::max();
    return function == Binary::Mul ? 1 : 0;
}

} // namespace opscope
