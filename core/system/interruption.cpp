#include "core/system/interruption.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <ranges>

namespace opscope {
namespace {

constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

// A handler can reach only globals, and may do little more than post a semaphore.
std::mutex turn;
sem_t woken;
std::atomic<int> received;

void wakeWatcher(int number)
{
    received = number;
    sem_post(&woken);
}

} // namespace

OnInterruption::OnInterruption(std::function<void()> cleanUp) : m_turn(turn)
{
    sem_init(&woken, 0, 0);
    m_watcher = std::jthread([cleanUp = std::move(cleanUp)] {
        while (sem_wait(&woken) != 0) {
        }
        if (received == 0)
            return;
        cleanUp();
        std::signal(received, SIG_DFL);
        std::raise(received);
    });
    for (const auto& [number, earlier] : std::views::zip(signals, m_earlierHandlers)) {
        earlier = std::signal(number, wakeWatcher);
        if (earlier != SIG_DFL)
            std::signal(number, earlier);
    }
}

OnInterruption::~OnInterruption()
{
    for (const auto& [number, earlier] : std::views::zip(signals, m_earlierHandlers))
        std::signal(number, earlier);
    sem_post(&woken);
}

} // namespace opscope
