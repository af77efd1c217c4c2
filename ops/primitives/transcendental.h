#pragma once

#include <cstdint>

namespace opscope {

enum class Transcendental : uint8_t { Exp, Log, Erf, Tanh, Sigmoid, Sin, Cos };

/// Eigen's vectorised functions, for float and double. `in` may be `out`.
template <class T>
void evaluate(Transcendental function, const T* in, T* out, int64_t count);

} // namespace opscope
