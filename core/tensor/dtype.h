#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace opscope {

constexpr float largestHalf = 65504;

/// Numbered as in ONNX's TensorProto.
enum class DType : uint8_t {
    Undefined,
    Float32,
    UInt8,
    Int8,
    UInt16,
    Int16,
    Int32,
    Int64,
    String,
    Bool,
    Float16,
    Float64,
    UInt32,
    UInt64,
    Complex64,
    Complex128,
    BFloat16,
    Float8E4M3FN,
    Float8E4M3FNUZ,
    Float8E5M2,
    Float8E5M2FNUZ,
    UInt4,
    Int4,
    Float4E2M1,
    Float8E8M0,
    UInt2,
    Int2,
};

enum class DTypeKind : uint8_t { Undefined, Float, Signed, Unsigned, Bool, Complex, String };

struct DTypeInfo {
    std::string_view name;
    std::string_view shortName;
    DTypeKind kind;
    int bits;         ///< In a file. In memory, sub-byte elements take a byte each.
    int mantissaBits; ///< Of floating types, without the implicit one.
};

const DTypeInfo& infoOf(DType dtype);
/// Throws if ONNX has no such type.
DType dtypeFromOnnx(int64_t number);

inline std::string_view nameOf(DType dtype)
{
    return infoOf(dtype).name;
}

bool isFloat(DType dtype);
/// True of bool as well.
bool isInteger(DType dtype);
bool isSubByte(DType dtype);
/// Bytes per element in memory.
int64_t elementSize(DType dtype);
/// The gap between 1 and the next value; 0 for exact types.
double epsilonOf(DType dtype);

template <class T>
constexpr DType dtypeOf()
{
    if constexpr (std::is_same_v<T, float>)
        return DType::Float32;
    else if constexpr (std::is_same_v<T, double>)
        return DType::Float64;
    else if constexpr (std::is_same_v<T, int64_t>)
        return DType::Int64;
    else if constexpr (std::is_same_v<T, bool>)
        return DType::Bool;
    else
        static_assert(sizeof(T) == 0, "other types are computed through one of these");
}

} // namespace opscope
