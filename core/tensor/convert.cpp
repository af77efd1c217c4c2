#include "core/tensor/convert.h"

#include "core/system/error.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

struct BFloat16 {
    uint16_t bits;

    explicit BFloat16(float value)
    {
        const auto wide = std::bit_cast<uint32_t>(value);
        const uint32_t nearestEven = wide + 0x7fff + (wide >> 16 & 1);
        bits = std::isnan(value) ? 0x7fc0 : nearestEven >> 16;
    }
    explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

bool isMiniFloat(DType dtype)
{
    return isFloat(dtype) && infoOf(dtype).bits <= 8;
}

float decodeMiniFloat(DType dtype, uint8_t code)
{
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    if (dtype == DType::Float8E8M0)
        return code == 0xff ? nan : std::ldexp(1.0F, code - 127);

    const DTypeInfo& info = infoOf(dtype);
    const int signBit = 1 << (info.bits - 1);
    const int magnitude = code & (signBit - 1);
    const float sign = (code & signBit) != 0 ? -1 : 1;
    const bool noNegativeZero = dtype == DType::Float8E4M3FNUZ || dtype == DType::Float8E5M2FNUZ;
    if ((noNegativeZero && code == 0x80) || (dtype == DType::Float8E4M3FN && magnitude == 0x7f))
        return nan;
    if (dtype == DType::Float8E5M2 && magnitude >= 0x7c)
        return magnitude == 0x7c ? sign * std::numeric_limits<float>::infinity() : nan;

    const int bias = (1 << (info.bits - info.mantissaBits - 2)) - (noNegativeZero ? 0 : 1);
    const int exponent = magnitude >> info.mantissaBits;
    const int mantissa = (magnitude & ((1 << info.mantissaBits) - 1)) | (exponent > 0 ? 1 << info.mantissaBits : 0);
    return sign * std::ldexp(static_cast<float>(mantissa), std::max(exponent, 1) - bias - info.mantissaBits);
}

Tensor widenMiniFloats(const Tensor& tensor)
{
    std::array<float, 256> table{};
    for (size_t code = 0; code < table.size(); ++code)
        table[code] = decodeMiniFloat(tensor.dtype(), code);
    NewTensor result(DType::Float32, tensor.shape());
    std::ranges::transform(tensor.values<uint8_t>(), result.data<float>(), [&](uint8_t code) { return table[code]; });
    return result;
}

template <class Visit>
void withElementType(DType dtype, Visit visit)
{
    switch (dtype) {
    case DType::Float32: return visit(std::type_identity<float>());
    case DType::Float64: return visit(std::type_identity<double>());
    case DType::Float16: return visit(std::type_identity<_Float16>());
    case DType::BFloat16: return visit(std::type_identity<BFloat16>());
    case DType::Int2:
    case DType::Int4:
    case DType::Int8: return visit(std::type_identity<int8_t>());
    case DType::Int16: return visit(std::type_identity<int16_t>());
    case DType::Int32: return visit(std::type_identity<int32_t>());
    case DType::Int64: return visit(std::type_identity<int64_t>());
    case DType::UInt16: return visit(std::type_identity<uint16_t>());
    case DType::UInt32: return visit(std::type_identity<uint32_t>());
    case DType::UInt64: return visit(std::type_identity<uint64_t>());
    case DType::Bool: return visit(std::type_identity<bool>());
    default: return visit(std::type_identity<uint8_t>());
    }
}

template <class To, class From>
To convertElement(From value)
{
    if constexpr (std::is_same_v<From, BFloat16> || std::is_same_v<From, _Float16>) {
        return convertElement<To>(static_cast<float>(value));
    } else if constexpr (std::is_same_v<To, BFloat16>) {
        return BFloat16(static_cast<float>(value));
    } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
        // Out of range, ONNX and C++ both leave the result open. This is what x86 gives.
        using Wide = std::conditional_t<sizeof(To) < 4 || std::is_same_v<To, int32_t>, int32_t, int64_t>;
        constexpr Wide lowest = std::numeric_limits<Wide>::lowest();
        if (std::is_same_v<To, uint64_t> && value >= 0 && value < 0x1p64)
            return static_cast<To>(value);
        return static_cast<To>(std::abs(value) < -static_cast<From>(lowest) ? static_cast<Wide>(value) : lowest);
    } else {
        return static_cast<To>(value);
    }
}

} // namespace

bool canConvert(DType from, DType to)
{
    const auto isReal = [](DType dtype) { return isFloat(dtype) || isInteger(dtype); };
    return from == to || (isReal(from) && isReal(to) && !isSubByte(to) && !isMiniFloat(to));
}

Tensor convert(const Tensor& tensor, DType to)
{
    if (tensor.dtype() == to)
        return tensor;
    if (!canConvert(tensor.dtype(), to))
        throw Error("cannot convert {} to {}", nameOf(tensor.dtype()), nameOf(to));
    if (isMiniFloat(tensor.dtype()))
        return convert(widenMiniFloats(tensor), to);

    NewTensor result(to, tensor.shape());
    withElementType(tensor.dtype(), [&]<class From>(std::type_identity<From>) {
        withElementType(to, [&]<class To>(std::type_identity<To>) {
            To* out = result.data<To>();
            for (const From value : tensor.values<From>())
                *out++ = convertElement<To>(value);
        });
    });
    return result;
}

Tensor soleElement(const Tensor& tensor)
{
    if (tensor.count() != 1)
        throw Error("expected a single value, not a tensor of shape {}", toString(tensor.shape()));
    return tensor.reshaped({});
}

std::string previewOf(const Tensor& tensor, int64_t limit)
{
    const Tensor first(tensor.dtype(), {std::min(limit, tensor.count())}, tensor.storage());
    std::string text = "…";
    if (tensor.dtype() == DType::String)
        text = joined(first.values<std::string>(), ", ", [](const std::string& item) { return '"' + item + '"'; });
    else if (tensor.dtype() == DType::Bool)
        text = joined(first.values<bool>());
    else if (tensor.dtype() == DType::UInt64)
        text = joined(first.values<uint64_t>());
    else if (isInteger(tensor.dtype()))
        text = joined(toVector<int64_t>(first));
    else if (isFloat(tensor.dtype()))
        text = joined(toVector<double>(first), ", ", [](double item) { return formatted("{:.6g}", item); });
    return tensor.rank() == 0 ? text : formatted("[{}{}]", text, tensor.count() > limit ? ", …" : "");
}

int64_t packedSize(DType dtype, int64_t count)
{
    const int bits = infoOf(dtype).bits;
    return isSubByte(dtype) ? (count * bits + 7) / 8 : count * (bits / 8);
}

std::string packBytes(const Tensor& tensor)
{
    if (!isSubByte(tensor.dtype()))
        return {reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()};
    const int bits = infoOf(tensor.dtype()).bits;
    std::string packed(packedSize(tensor.dtype(), tensor.count()), '\0');
    int64_t position = 0;
    for (const uint8_t element : tensor.values<uint8_t>()) {
        packed[position / 8] |= static_cast<char>((element & ((1 << bits) - 1)) << position % 8);
        position += bits;
    }
    return packed;
}

Tensor unpackBytes(DType dtype, const Shape& shape, std::span<const std::byte> bytes)
{
    const int64_t needed = packedSize(dtype, elementCount(shape));
    if (dtype == DType::String || std::ssize(bytes) != needed)
        throw Error("{} {} needs {}, but there are {}", nameOf(dtype), toString(shape), counted(needed, "byte"),
                    withSeparators(std::ssize(bytes)));
    NewTensor tensor(dtype, shape);
    if (dtype == DType::Bool) {
        std::ranges::transform(bytes, tensor.data<bool>(), [](std::byte byte) { return byte != std::byte{}; });
    } else if (isSubByte(dtype)) {
        const int bits = infoOf(dtype).bits;
        const int signBit = infoOf(dtype).kind == DTypeKind::Signed ? 1 << (bits - 1) : 0;
        auto* out = tensor.data<int8_t>();
        for (int64_t i = 0; i < tensor.count(); ++i) {
            const int code = std::to_integer<int>(bytes[i * bits / 8]) >> (i * bits % 8) & ((1 << bits) - 1);
            out[i] = static_cast<int8_t>((code ^ signBit) - signBit);
        }
    } else {
        std::ranges::copy(bytes, tensor.writableBytes().begin());
    }
    return tensor;
}

} // namespace opscope
