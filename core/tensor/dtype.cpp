#include "core/tensor/dtype.h"

#include "core/system/error.h"

#include <array>
#include <cmath>

namespace opscope {
namespace {

using enum DTypeKind;

constexpr auto dtypes = std::to_array<DTypeInfo>({
    {"unknown", "?", Undefined, 0, 0},
    {"float32", "f32", Float, 32, 23},
    {"uint8", "u8", Unsigned, 8, 0},
    {"int8", "i8", Signed, 8, 0},
    {"uint16", "u16", Unsigned, 16, 0},
    {"int16", "i16", Signed, 16, 0},
    {"int32", "i32", Signed, 32, 0},
    {"int64", "i64", Signed, 64, 0},
    {"string", "str", String, 0, 0},
    {"bool", "bool", Bool, 8, 0},
    {"float16", "f16", Float, 16, 10},
    {"float64", "f64", Float, 64, 52},
    {"uint32", "u32", Unsigned, 32, 0},
    {"uint64", "u64", Unsigned, 64, 0},
    {"complex64", "c64", Complex, 64, 23},
    {"complex128", "c128", Complex, 128, 52},
    {"bfloat16", "bf16", Float, 16, 7},
    {"float8e4m3fn", "e4m3fn", Float, 8, 3},
    {"float8e4m3fnuz", "e4m3fnuz", Float, 8, 3},
    {"float8e5m2", "e5m2", Float, 8, 2},
    {"float8e5m2fnuz", "e5m2fnuz", Float, 8, 2},
    {"uint4", "u4", Unsigned, 4, 0},
    {"int4", "i4", Signed, 4, 0},
    {"float4e2m1", "e2m1", Float, 4, 1},
    {"float8e8m0", "e8m0", Float, 8, 0},
    {"uint2", "u2", Unsigned, 2, 0},
    {"int2", "i2", Signed, 2, 0},
});
static_assert(dtypes.size() == static_cast<size_t>(DType::Int2) + 1);

} // namespace

const DTypeInfo& infoOf(DType dtype)
{
    return dtypes[static_cast<size_t>(dtype)];
}

DType dtypeFromOnnx(int64_t number)
{
    if (number < 0 || number >= std::ssize(dtypes))
        throw Error("{} is not an ONNX element type", number);
    return static_cast<DType>(number);
}

bool isFloat(DType dtype)
{
    return infoOf(dtype).kind == Float;
}

bool isInteger(DType dtype)
{
    const DTypeKind kind = infoOf(dtype).kind;
    return kind == Signed || kind == Unsigned || kind == Bool;
}

bool isSubByte(DType dtype)
{
    return infoOf(dtype).bits % 8 != 0;
}

int64_t elementSize(DType dtype)
{
    return dtype == DType::String ? sizeof(std::string) : (infoOf(dtype).bits + 7) / 8;
}

double epsilonOf(DType dtype)
{
    const DTypeInfo& info = infoOf(dtype);
    return info.kind == Float || info.kind == Complex ? std::ldexp(1.0, -info.mantissaBits) : 0;
}

} // namespace opscope
