#pragma once

#include "core/system/formatted.h"

#include <stdexcept>

namespace opscope {

/// In words for the user. Throw the facts; callers add the file or node with `within`.
class Failure : public std::runtime_error {
public:
    template <class... Args>
    explicit Failure(std::format_string<Args...> pattern, Args&&... args)
        : std::runtime_error(formatArguments(pattern.get(), std::make_format_args(args...)))
    {}

    /// Rethrow it afterwards, and it keeps its kind.
    void reword(const std::string& message) { runtime_error::operator=(std::runtime_error(message)); }
};

/// Bad input.
class Error : public Failure {
public:
    using Failure::Failure;
};

/// Runs `work`, putting `subject` in front of any failure's message.
template <class Work>
auto within(std::string_view subject, Work work)
{
    try {
        return work();
    } catch (Failure& failure) {
        failure.reword(formatted("{}: {}", subject, failure.what()));
        throw;
    } catch (const std::exception& failure) {
        throw Error("{}: {}", subject, failure.what());
    }
}

} // namespace opscope
