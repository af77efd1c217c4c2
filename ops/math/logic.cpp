#include "ops/families.h"
#include "ops/primitives/elementwise.h"

#include <cmath>

namespace opscope {
namespace {

template <class Compare>
Data compare(const OpCall& call)
{
    return {combineReals(call.input(0), call.input(1), call.workers, Compare())};
}

Data equal(const OpCall& call)
{
    if (call.input(0).dtype() == DType::String)
        return {combine<std::string>(call.input(0), call.input(1), call.workers, std::equal_to())};
    return compare<std::equal_to<>>(call);
}

template <class T, class Function>
Data combineAs(const OpCall& call)
{
    return {combine<T>(call.input(0), call.input(1), call.workers, Function())};
}

Data bitShift(const OpCall& call)
{
    const bool left = call.attribute<std::string>("direction") == "LEFT";
    return {combine<int64_t>(call.input(0), call.input(1), call.workers, [left](uint64_t bits, uint64_t places) {
        return static_cast<int64_t>(places >= 64 ? 0 : left ? bits << places : bits >> places);
    })};
}

template <class Test>
Data testFloats(const OpCall& call, Test test)
{
    return {withFloatType(call.input(0).dtype(),
                          [&]<class T>(T) { return mapElements<T>(call.input(0), call.workers, test); })};
}

} // namespace

void registerLogic(OpRegistry& registry)
{
    using enum Computes;
    registry.add("Equal", Reals, {{7, equal}});
    registry.add("Less", Reals, {{7, compare<std::less<>>}});
    registry.add("Greater", Reals, {{7, compare<std::greater<>>}});
    registry.add("LessOrEqual", Reals, compare<std::less_equal<>>);
    registry.add("GreaterOrEqual", Reals, compare<std::greater_equal<>>);
    registry.add("And", AsGiven, {{7, combineAs<bool, std::logical_and<>>}});
    registry.add("Or", AsGiven, {{7, combineAs<bool, std::logical_or<>>}});
    registry.add("Xor", AsGiven, {{7, combineAs<bool, std::not_equal_to<>>}});
    registry.add("BitwiseAnd", Reals, combineAs<int64_t, std::bit_and<>>);
    registry.add("BitwiseOr", Reals, combineAs<int64_t, std::bit_or<>>);
    registry.add("BitwiseXor", Reals, combineAs<int64_t, std::bit_xor<>>);
    registry.add("BitShift", Reals, bitShift);
    registry.add("Not", AsGiven, [](const OpCall& call) -> Data {
        return {mapElements<bool>(call.input(0), call.workers, std::logical_not())};
    });
    registry.add("BitwiseNot", Reals, [](const OpCall& call) -> Data {
        return {mapElements<int64_t>(call.input(0), call.workers, std::bit_not())};
    });
    registry.add("Where", AsGiven, [](const OpCall& call) -> Data {
        return {select(call.input(0), call.input(1), call.input(2), call.workers)};
    });
    registry.add("IsNaN", Floats,
                 [](const OpCall& call) { return testFloats(call, [](auto x) { return std::isnan(x); }); });
    registry.add("IsInf", Floats, [](const OpCall& call) {
        return testFloats(call, [positive = call.flag("detect_positive"), negative = call.flag("detect_negative")](
                                    auto x) { return std::isinf(x) && (x > 0 ? positive : negative); });
    });
}

} // namespace opscope
