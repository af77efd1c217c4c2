#pragma once

#include "core/tensor/tensor.h"

#include <string>

namespace opscope {

/// Every real type can be read; the targets are bool and the real types of 8 bits or more, except float8.
bool canConvert(DType from, DType to);
/// As ONNX's Cast. Throws unless `canConvert`.
Tensor convert(const Tensor& tensor, DType to);

/// The elements, converted to float, double, int64_t or bool.
template <class T>
std::vector<T> toVector(const Tensor& tensor)
{
    const Tensor converted = convert(tensor, dtypeOf<T>());
    const auto values = converted.values<T>();
    return {values.begin(), values.end()};
}

/// The one element of `tensor`. Throws if it has any other number.
Tensor soleElement(const Tensor& tensor);

template <class T>
T toScalar(const Tensor& tensor)
{
    return convert(soleElement(tensor), dtypeOf<T>()).template values<T>()[0];
}

/// The first `limit` elements, as in "[1, 2, …]"; a scalar has no brackets.
std::string previewOf(const Tensor& tensor, int64_t limit);

/// Bytes that a tensor takes in a file, where sub-byte elements are packed from the low bits up.
int64_t packedSize(DType dtype, int64_t count);
std::string packBytes(const Tensor& tensor);
/// Throws unless there are exactly `packedSize` bytes.
Tensor unpackBytes(DType dtype, const Shape& shape, std::span<const std::byte> bytes);

} // namespace opscope
