#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <thread>

namespace opscope {

/// While one lives, a signal that would end the program first runs `cleanUp`, on a thread of its own.
/// A second one waits for the first to go.
class OnInterruption {
public:
    explicit OnInterruption(std::function<void()> cleanUp);
    ~OnInterruption();
    OnInterruption(const OnInterruption&) = delete;
    OnInterruption& operator=(const OnInterruption&) = delete;

private:
    std::scoped_lock<std::mutex> m_turn;
    std::array<void (*)(int), 3> m_earlierHandlers{};
    std::jthread m_watcher;
};

} // namespace opscope
