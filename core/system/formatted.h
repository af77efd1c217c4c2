#pragma once

#include <cstdint>
#include <format>
#include <string>
#include <string_view>

namespace opscope {

std::string formatArguments(std::string_view pattern, std::format_args arguments);

/// std::format, compiled once: inline, it costs every source file about two seconds.
template <class... Args>
std::string formatted(std::format_string<Args...> pattern, Args&&... args)
{
    return formatArguments(pattern.get(), std::make_format_args(args...));
}

/// "1 layer", "6,261 layers"
std::string counted(int64_t count, std::string_view noun);
/// "6,261"
std::string withSeparators(int64_t number);
/// "25.5 M" with no unit, "4.09 GFLOP" with one.
std::string withMagnitude(double number, std::string_view unit = {});

template <class Range, class Describe>
std::string joined(const Range& items, std::string_view separator, Describe describe)
{
    std::string text;
    bool first = true;
    for (const auto& item : items) {
        if (!first)
            text += separator;
        text += describe(item);
        first = false;
    }
    return text;
}

template <class Range>
std::string joined(const Range& items, std::string_view separator = ", ")
{
    return joined(items, separator, [](const auto& item) { return formatted("{}", item); });
}

} // namespace opscope
