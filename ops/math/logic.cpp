#include "ops/families.h"
#include "ops/host/elementwise.h"

namespace opscope {
namespace {

Kernel combining(Binary function, size_t firstSlot = 0)
{
    return [=](const OpCall& call) -> Data {
        return {call.device.combine(function, call.input(firstSlot), call.input(1 - firstSlot))};
    };
}

Data equal(const OpCall& call)
{
    if (call.input(0).dtype() != DType::String)
        return combining(Binary::Equal)(call);
    call.requireHost("strings");
    return {combineElements<std::string>(call.input(0), call.input(1), call.workers, std::equal_to())};
}

Data invert(const OpCall& call)
{
    return {call.device.combine(Binary::Xor, call.input(0), filled(call.input(0).dtype(), {}, -1))};
}

} // namespace

void registerLogic(OpRegistry& registry)
{
    using enum Computes;
    registry.addPortable("Equal", Reals, {{7, equal}});
    registry.addPortable("Less", Reals, {{7, combining(Binary::Less)}});
    registry.addPortable("Greater", Reals, {{7, combining(Binary::Less, 1)}});
    registry.addPortable("LessOrEqual", Reals, combining(Binary::LessOrEqual));
    registry.addPortable("GreaterOrEqual", Reals, combining(Binary::LessOrEqual, 1));
    for (const auto& [name, function] :
         {std::pair<std::string, Binary>{"And", Binary::And}, {"Or", Binary::Or}, {"Xor", Binary::Xor}}) {
        registry.addPortable(name, AsGiven, {{7, combining(function)}});
        registry.addPortable("Bitwise" + name, Reals, combining(function));
    }
    registry.addPortable("Not", AsGiven, invert);
    registry.addPortable("BitwiseNot", Reals, invert);
    registry.addPortable("BitShift", Reals, [](const OpCall& call) {
        return combining(call.choice("direction", {"LEFT", "RIGHT"}) == "LEFT" ? Binary::ShiftLeft
                                                                               : Binary::ShiftRight)(call);
    });
    registry.addPortable("Where", AsGiven, [](const OpCall& call) -> Data {
        return {call.device.select(call.input(0), call.input(1), call.input(2))};
    });
    registry.addPortable("IsNaN", Floats,
                         [](const OpCall& call) -> Data { return {call.device.map(Unary::IsNaN, call.input(0))}; });
    registry.addPortable("IsInf", Floats, [](const OpCall& call) -> Data {
        return {
            call.device.map(Unary::IsInf, call.input(0), call.flag("detect_positive"), call.flag("detect_negative"))};
    });
}

} // namespace opscope
