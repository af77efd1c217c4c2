#include "ops/families.h"
#include "ops/host/elementwise.h"
#include "ops/primitives/cast.h"
#include "ops/primitives/composed.h"
#include "ops/primitives/indexing.h"

#include <cmath>

namespace opscope {
namespace {

/// A scale or zero point as `dtype`, shaped to broadcast against `shape`: for the tensor, along an axis or by blocks.
Tensor spread(const Tensor& parameter, DType dtype, const Shape& shape, int64_t axis, int64_t blockSize = 0)
{
    const Tensor values = convert(parameter, dtype);
    if (values.count() == 1)
        return values.reshaped({});
    axis = normalizeAxis(axis, std::ssize(shape));
    if (blockSize <= 0)
        return values.rank() == 1 ? values.reshaped(alongAxis(shape[axis], axis, std::ssize(shape))) : values;
    requireRank(values, "a scale for blocks", std::ssize(shape), std::ssize(shape));
    Shape blocks = indicesBelow(shape[axis]);
    for (int64_t& block : blocks)
        block /= blockSize;
    return take(values, axis, blocks);
}

/// Rounds half to even, adds the zero point and saturates.
Tensor store(const Tensor& steps, const Tensor& zeroPoint, DType dtype, const OpCall& call)
{
    if (isFloat(dtype))
        return cast(add(steps, zeroPoint), dtype, call.node);
    const bool isSigned = infoOf(dtype).kind == DTypeKind::Signed;
    const double highest = std::ldexp(1, infoOf(dtype).bits - (isSigned ? 1 : 0)) - 1;
    const double lowest = isSigned ? -highest - 1 : 0;
    return cast(withFloatType(steps.dtype(),
                              [&]<class T>(T) {
                                  return combineElements<T>(steps, zeroPoint, call.workers, [=](T x, T zero) {
                                      return std::clamp<T>(std::nearbyint(x) + zero, lowest, highest);
                                  });
                              }),
                dtype, call.node);
}

Data quantize(const OpCall& call)
{
    const Tensor x = convert(call.input(0), DType::Float32);
    const auto parameter = [&](size_t slot) {
        return call.has(slot)
                   ? spread(call.input(slot), x.dtype(), x.shape(), call.integer("axis", 1), call.integer("block_size"))
                   : zeros(x.dtype(), {});
    };
    const DType dtype = call.has(2)                 ? call.input(2).dtype()
                        : call.flag("output_dtype") ? dtypeFromOnnx(call.integer("output_dtype"))
                                                    : DType::UInt8;
    return {store(divide(x, parameter(1), call.device), parameter(2), dtype, call)};
}

Data dequantize(const OpCall& call)
{
    Tensor x = convert(call.input(0), DType::Float32);
    const auto parameter = [&](size_t slot) {
        return spread(call.input(slot), x.dtype(), x.shape(), call.integer("axis", 1), call.integer("block_size"));
    };
    if (call.has(2))
        x = subtract(x, parameter(2), call.device);
    const DType dtype = call.flag("output_dtype") ? dtypeFromOnnx(call.integer("output_dtype")) : call.input(1).dtype();
    return {convert(multiply(x, parameter(1), call.device),
                    isFloat(dtype) && canConvert(x.dtype(), dtype) ? dtype : x.dtype())};
}

/// Less its zero point. Doubles hold these integers and their sums exactly, and multiply far faster than int64.
Tensor centred(const OpCall& call, size_t slot, size_t zeroPointSlot, int64_t axis)
{
    const Tensor x = convert(call.input(slot), DType::Float64);
    return call.has(zeroPointSlot)
               ? subtract(x, spread(call.input(zeroPointSlot), x.dtype(), x.shape(), axis), call.device)
               : x;
}

Tensor toInt32(const Tensor& sums)
{
    return convert(convert(sums, DType::Int64), DType::Int32);
}

Tensor convolveIntegers(const OpCall& call, const Tensor& x, const Tensor& weight)
{
    requireRank(weight, "w", 3);
    return convolve(call.node, x, weight,
                    call.has(8) ? convert(call.input(8), x.dtype()) : zeros(x.dtype(), {weight.shape()[0]}),
                    call.device);
}

Data requantize(const OpCall& call, const Tensor& sums, int64_t leftAxis, int64_t rightAxis)
{
    const auto parameter = [&](size_t slot, int64_t axis) {
        return spread(call.input(slot), DType::Float32, sums.shape(), axis);
    };
    const Tensor factor = divide(multiply(parameter(1, leftAxis), parameter(4, rightAxis)), parameter(6, leftAxis));
    return {store(multiply(convert(sums, DType::Float32), factor, call.device), parameter(7, leftAxis),
                  call.input(7).dtype(), call)};
}

} // namespace

void registerQuantization(OpRegistry& registry)
{
    using enum Computes;
    registry.add("QuantizeLinear", AsGiven, quantize);
    registry.add("DequantizeLinear", AsGiven, dequantize);
    registry.add("MatMulInteger", AsGiven, [](const OpCall& call) -> Data {
        return {toInt32(matMul(centred(call, 0, 2, -2), centred(call, 1, 3, -1), call.device))};
    });
    registry.add("ConvInteger", AsGiven, [](const OpCall& call) -> Data {
        return {toInt32(convolveIntegers(call, centred(call, 0, 2, 1), centred(call, 1, 3, 0)))};
    });
    registry.add("QLinearMatMul", AsGiven, [](const OpCall& call) {
        return requantize(call, matMul(centred(call, 0, 2, -2), centred(call, 3, 5, -1), call.device), -2, -1);
    });
    registry.add("QLinearConv", AsGiven, [](const OpCall& call) {
        return requantize(call, convolveIntegers(call, centred(call, 0, 2, 1), centred(call, 3, 5, 0)), 1, 1);
    });
}

} // namespace opscope
