#include "ops/primitives/transcendental.h"

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

namespace opscope {

template <class T>
void evaluate(Transcendental function, const T* in, T* out, int64_t count) // NOLINT(readability-non-const-parameter)
{
    using Array = Eigen::Array<T, Eigen::Dynamic, 1>;
    const Eigen::Map<const Array> x(in, count);
    Eigen::Map<Array> y(out, count);
    switch (function) {
    case Transcendental::Exp: y = x.exp(); break;
    case Transcendental::Log: y = x.log(); break;
    case Transcendental::Erf: y = x.erf(); break;
    case Transcendental::Tanh: y = x.tanh(); break;
    case Transcendental::Sigmoid: y = x.logistic(); break;
    case Transcendental::Sin: y = x.sin(); break;
    case Transcendental::Cos: y = x.cos(); break;
    }
}

template void evaluate(Transcendental, const float*, float*, int64_t);
template void evaluate(Transcendental, const double*, double*, int64_t);

} // namespace opscope
