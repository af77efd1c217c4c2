#include "core/dumps/npy.h"

#include "core/system/error.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <charconv>
#include <cstring>
#include <filesystem>
#include <ranges>

namespace opscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr int64_t longestHeader = 1 << 16;

using enum DType;
constexpr auto typeCodes = std::to_array<std::pair<std::string_view, DType>>(
    {{"f4", Float32},
     {"f8", Float64},
     {"f2", Float16},
     {"i1", Int8},
     {"i2", Int16},
     {"i4", Int32},
     {"i8", Int64},
     {"u1", UInt8},
     {"u2", UInt16},
     {"u4", UInt32},
     {"u8", UInt64},
     {"b1", Bool},
     {"c8", Complex64},
     {"c16", Complex128},
     {"V2", BFloat16}}); // NumPy saves ml_dtypes' bfloat16 as two opaque bytes.

struct Header {
    DType dtype = Undefined;
    int64_t itemSize = 0;
    bool bigEndian = false;
    bool wideCharacters = false;
    bool fortranOrder = false;
    Shape shape;
    int64_t dataOffset = 0;
};

/// What stands between the first `open` after `key` and the next `close`.
std::string_view field(std::string_view text, std::string_view key, char open, char close)
{
    const size_t at = text.find(key);
    const size_t begin = at == text.npos ? at : text.find(open, at + key.size());
    const size_t end = begin == text.npos ? begin : text.find(close, begin + 1);
    if (end == text.npos)
        throw Error("its header has no {}", key);
    return text.substr(begin + 1, end - begin - 1);
}

int64_t numberIn(std::string_view text)
{
    int64_t number = -1;
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::from_chars(text.begin(), text.end(), number);
    return number;
}

void readType(std::string_view descr, Header& header)
{
    if (descr.contains('O'))
        throw Error("holds pickled Python objects, and reading those can run code. Save each array by itself, as in "
                    "numpy.savez(\"tensors.npz\", **arrays)");
    const std::string_view code = descr.substr(std::min<size_t>(1, descr.size()));
    header.bigEndian = descr.starts_with('>');
    header.wideCharacters = code.starts_with('U');
    if (header.wideCharacters || code.starts_with('S')) {
        header.dtype = String;
        header.itemSize =
            std::clamp<int64_t>(numberIn(code.substr(1)), 1, longestHeader) * (header.wideCharacters ? 4 : 1);
        return;
    }
    const auto type = std::ranges::find(typeCodes, code, [](const auto& row) { return row.first; });
    if (type == typeCodes.end())
        throw Error("has elements of NumPy type '{}', which ONNX lacks", descr);
    header.dtype = type->second;
    header.itemSize = elementSize(header.dtype);
}

Header readHeader(int64_t size, const ByteReader& read)
{
    std::string text(std::min<int64_t>(size, 12), '\0');
    read(0, std::as_writable_bytes(std::span(text)));
    if (size < 12 || !text.starts_with(magic))
        throw Error("is not a NumPy array");
    const int lengthBytes = text[6] == 1 ? 2 : 4;
    uint32_t length = 0;
    std::memcpy(&length, &text[8], lengthBytes);
    Header header{.dataOffset = 8L + lengthBytes + length};
    if (length > longestHeader || header.dataOffset > size)
        throw Error("is truncated in its header");
    text.resize(header.dataOffset);
    read(0, std::as_writable_bytes(std::span(text)));

    readType(field(text, "'descr'", '\'', '\''), header);
    header.fortranOrder = field(text, "'fortran_order'", ':', ',').contains("True");
    for (const auto part : std::views::split(field(text, "'shape'", '(', ')'), ',')) {
        if (std::string_view(part).find_first_not_of(' ') != std::string_view::npos)
            header.shape.push_back(numberIn(std::string_view(part)));
    }
    if (elementCount(header.shape) > (size - header.dataOffset) / header.itemSize)
        throw Error("is truncated: {} {} does not fit in {}", nameOf(header.dtype), toString(header.shape),
                    counted(size - header.dataOffset, "byte"));
    return header;
}

Tensor decodeStrings(const Tensor& bytes, const Header& header)
{
    std::vector<std::string> strings;
    for (const auto item : bytes.values<char>() | std::views::chunk(header.itemSize)) {
        std::string text(item.begin(), item.end());
        if (header.wideCharacters) // A path is the standard library's one converter to UTF-8.
            text =
                std::filesystem::path(std::u32string(reinterpret_cast<const char32_t*>(item.data()), item.size() / 4))
                    .string();
        strings.push_back(text.erase(text.find_last_not_of('\0') + 1));
    }
    return stringTensor({std::ssize(strings)}, strings);
}

Tensor readElements(const Header& header, const ByteReader& read, const Workers& workers)
{
    const int64_t count = elementCount(header.shape);
    const bool asStored = header.dtype != String && header.dtype != Bool;
    NewTensor stored = asStored ? NewTensor(header.dtype, {count}) : NewTensor(UInt8, {count * header.itemSize});
    read(header.dataOffset, stored.writableBytes());
    if (header.bigEndian) {
        const bool isComplex = infoOf(header.dtype).kind == DTypeKind::Complex;
        for (const auto word : stored.writableBytes() |
                                   std::views::chunk(header.wideCharacters ? 4 : header.itemSize / (isComplex ? 2 : 1)))
            std::ranges::reverse(word);
    }
    const Tensor flat = asStored               ? stored
                        : header.dtype == Bool ? convert(stored, Bool)
                                               : decodeStrings(stored, header);
    if (!header.fortranOrder)
        return flat.reshaped(header.shape);
    Shape strides = stridesOf(Shape(header.shape.rbegin(), header.shape.rend()));
    std::ranges::reverse(strides);
    return copyStrided(flat, {header.shape, strides}, workers);
}

} // namespace

LazyTensor readNpy(int64_t size, ByteReader read)
{
    const Header header = readHeader(size, read);
    return {header.dtype, header.shape,
            [header, read = std::move(read)](const Workers& workers) { return readElements(header, read, workers); }};
}

NpyParts npyPartsOf(const Tensor& tensor)
{
    std::string descr;
    Tensor elements = tensor;
    if (tensor.dtype() == String) {
        std::vector<std::u32string> strings;
        size_t width = 1;
        for (const std::string& text : tensor.values<std::string>())
            width = std::max(width, strings.emplace_back(std::filesystem::path(text).u32string()).size());
        descr = formatted("U{}", width);
        NewTensor letters(UInt32, {std::ssize(strings), static_cast<int64_t>(width)});
        for (auto&& [index, text] : strings | std::views::enumerate) {
            text.resize(width);
            std::ranges::copy(text, letters.data<char32_t>() + index * width);
        }
        elements = letters;
    } else {
        const auto type = std::ranges::find(typeCodes, tensor.dtype(), [](const auto& row) { return row.second; });
        if (type == typeCodes.end() || tensor.dtype() == BFloat16)
            return npyPartsOf(convert(tensor, isFloat(tensor.dtype()) ? Float32 : Int8));
        descr = type->first;
    }
    std::string header = formatted("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}", descr,
                                   joined(tensor.shape()), tensor.rank() == 1 ? "," : "");
    header.append(63 - (10 + header.size()) % 64, ' ').push_back('\n');
    const std::string version{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
    return {std::string(magic) + version + header, elements};
}

std::string encodeNpy(const Tensor& tensor)
{
    const NpyParts parts = npyPartsOf(tensor);
    return parts.header + packBytes(parts.elements);
}

} // namespace opscope
