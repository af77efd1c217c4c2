#include "core/system/formatted.h"

#include <array>

namespace opscope {

std::string formatArguments(std::string_view pattern, std::format_args arguments)
{
    return std::vformat(pattern, arguments);
}

std::string counted(int64_t count, std::string_view noun)
{
    return formatted("{} {}{}", withSeparators(count), noun, count == 1 ? "" : "s");
}

std::string withSeparators(int64_t number)
{
    std::string digits = std::to_string(number);
    for (int64_t at = std::ssize(digits) - 3; at > (number < 0 ? 1 : 0); at -= 3)
        digits.insert(at, ",");
    return digits;
}

std::string withMagnitude(double number, std::string_view unit)
{
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    size_t prefix = 0;
    for (; number >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
        number /= 1000;
    return formatted("{:.3g}{}{}{}", number, prefix == 0 && unit.empty() ? "" : " ", prefixes[prefix], unit);
}

} // namespace opscope
