#include "core/graph/attribute.h"

#include "core/system/error.h"
#include "core/tensor/convert.h"

#include <absl/strings/str_split.h>

#include <charconv>
#include <ranges>

namespace opscope {
namespace {

constexpr int64_t shownItems = 12;

struct Describe {
    template <class T>
    std::string operator()(const T& number) const
    {
        return formatted("{}", number);
    }
    template <class T>
    std::string operator()(const std::vector<T>& list) const
    {
        return formatted("[{}{}]", joined(list | std::views::take(shownItems)),
                         std::ssize(list) > shownItems ? formatted(", … {} in all", list.size()) : "");
    }
    std::string operator()(const LazyTensor& tensor) const
    {
        const std::string type = formatted("{} {}", nameOf(tensor.dtype()), toString(tensor.shape()));
        return elementCount(tensor.shape()) > shownItems ? type : type + " " + previewOf(tensor.read(), shownItems);
    }
    std::string operator()(GraphId) const { return "graph"; }
    std::string operator()(const OpaqueAttribute& opaque) const
    {
        return counted(std::ssize(opaque.serialized), "byte");
    }
};

} // namespace

LazyTensor asTensor(const AttributeValue& value)
{
    return std::visit(
        []<class T>(const T& content) -> LazyTensor {
            if constexpr (std::is_same_v<T, LazyTensor>)
                return content;
            else if constexpr (std::is_arithmetic_v<T>)
                return LazyTensor(Tensor::scalar(content));
            else if constexpr (std::is_same_v<T, std::string>)
                return LazyTensor(stringTensor({}, {&content, 1}));
            else if constexpr (std::is_same_v<T, std::vector<std::string>>)
                return LazyTensor(stringTensor({std::ssize(content)}, content));
            else if constexpr (std::ranges::range<T>)
                return LazyTensor(Tensor::of({std::ssize(content)}, content));
            else
                throw Error("a constant must be a tensor, a number, a string or a list");
        },
        value);
}

AttributeValue parseAttribute(std::string_view text, size_t typeIndex)
{
    std::vector<std::string> words = absl::StrSplit(text, absl::ByAnyChar("[], "), absl::SkipEmpty());
    const auto numbers = [&]<class T>(T) {
        std::vector<T> values;
        for (const std::string& word : words) {
            if (std::from_chars(word.data(), word.data() + word.size(), values.emplace_back()) !=
                std::from_chars_result{word.data() + word.size(), {}})
                throw Error("'{}' is not {}", word, std::is_integral_v<T> ? "a whole number" : "a number");
        }
        return values;
    };
    if (typeIndex < 2 && words.size() != 1)
        throw Error("it takes one number");
    switch (typeIndex) {
    case 0: return numbers(int64_t{})[0];
    case 1: return numbers(float{})[0];
    case 2: return std::string(text);
    case 3: return numbers(int64_t{});
    case 4: return numbers(float{});
    case 5: return words;
    default: throw Error("a tensor or a graph cannot be typed in");
    }
}

std::string toString(const AttributeValue& value)
{
    return std::visit(Describe(), value);
}

} // namespace opscope
