#pragma once

#include "core/system/formatted.h"

#include <stdexcept>

namespace opscope {

/// Bad input, in words for the user. Throw the facts; callers add the file or node with `within`.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(std::format_string<Args...> pattern, Args&&... args)
        : std::runtime_error(formatArguments(pattern.get(), std::make_format_args(args...)))
    {}
};

/// Runs `work`, putting `subject` in front of any failure's message.
template <class Work>
auto within(std::string_view subject, Work work)
{
    try {
        return work();
    } catch (const std::exception& failure) {
        throw Error("{}: {}", subject, failure.what());
    }
}

} // namespace opscope
