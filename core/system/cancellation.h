#pragma once

#include <stop_token>

namespace opscope {

/// Unwinds work that nobody is waiting for. It is no std::exception, so handlers of bad input let it pass.
struct Cancelled {};

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace opscope
