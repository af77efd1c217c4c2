#include "ops/families.h"
#include "ops/primitives/elementwise.h"
#include "ops/primitives/transcendental.h"

#include <cmath>

namespace opscope {
namespace {

template <class Function>
void addReal(OpRegistry& registry, const char* name, Function function)
{
    registry.add(name, Computes::Reals, [function](const OpCall& call) -> Data {
        return {withRealType(call.input(0).dtype(),
                             [&]<class T>(T) { return mapElements<T>(call.input(0), call.workers, function); })};
    });
}

template <class Function>
void addFloat(OpRegistry& registry, const char* name, Function function)
{
    registry.add(name, Computes::Floats, [function](const OpCall& call) -> Data {
        return {withFloatType(call.input(0).dtype(),
                              [&]<class T>(T) { return mapElements<T>(call.input(0), call.workers, function); })};
    });
}

} // namespace

void registerUnaryMath(OpRegistry& registry)
{
    addReal(registry, "Abs", []<class T>(T x) { return x < 0 ? T(-Wrapping<T>(x)) : x; });
    addReal(registry, "Neg", []<class T>(T x) { return T(-Wrapping<T>(x)); });
    addReal(registry, "Sign", []<class T>(T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x; });
    addFloat(registry, "Floor", [](auto x) { return std::floor(x); });
    addFloat(registry, "Ceil", [](auto x) { return std::ceil(x); });
    addFloat(registry, "Round", [](auto x) { return std::nearbyint(x); });
    addFloat(registry, "Sqrt", [](auto x) { return std::sqrt(x); });
    addFloat(registry, "Reciprocal", [](auto x) { return 1 / x; });

    using enum Transcendental;
    for (const auto& [name, function] : {std::pair{"Exp", Exp},
                                         {"Log", Log},
                                         {"Erf", Erf},
                                         {"Tanh", Tanh},
                                         {"Sigmoid", Sigmoid},
                                         {"Sin", Sin},
                                         {"Cos", Cos}}) {
        registry.add(name, Computes::Floats, [function](const OpCall& call) -> Data {
            return {withFloatType(call.input(0).dtype(), [&]<class T>(T) {
                return mapBlocks<T>(call.input(0), call.workers, std::bind_front(evaluate<T>, function));
            })};
        });
    }

    using Rows = std::initializer_list<std::pair<const char*, double (*)(double)>>;
    for (const auto& [name, function] : Rows{{"Tan", tan},
                                             {"Asin", asin},
                                             {"Acos", acos},
                                             {"Atan", atan},
                                             {"Sinh", sinh},
                                             {"Cosh", cosh},
                                             {"Asinh", asinh},
                                             {"Acosh", acosh},
                                             {"Atanh", atanh}}) {
        registry.add(name, Computes::Floats, [function](const OpCall& call) -> Data {
            return {mapThroughDouble(call.input(0), call.workers, function)};
        });
    }
}

} // namespace opscope
