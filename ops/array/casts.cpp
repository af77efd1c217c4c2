#include "ops/families.h"
#include "ops/primitives/cast.h"

namespace opscope {
namespace {

Data castTo(const OpCall& call)
{
    return {cast(call.input(0), dtypeFromOnnx(call.integer("to")), call.node)};
}

Data castLike(const OpCall& call)
{
    return {cast(call.input(0), call.input(1).dtype(), call.node)};
}

Data bitCast(const OpCall& call)
{
    const Tensor& x = call.input(0);
    const DType to = dtypeFromOnnx(call.integer("to"));
    if (infoOf(to).bits != infoOf(x.dtype()).bits)
        throw Error("{} and {} differ in width", nameOf(x.dtype()), nameOf(to));
    const std::string bytes = packBytes(x);
    return {unpackBytes(to, x.shape(), std::as_bytes(std::span(bytes)))};
}

} // namespace

void registerCasts(OpRegistry& registry)
{
    registry.add("Cast", Computes::AsGiven, {{6, castTo}});
    registry.add("CastLike", Computes::AsGiven, castLike);
    registry.add("BitCast", Computes::AsGiven, bitCast);
}

} // namespace opscope
