#include "core/system/workers.h"

#include <Eigen/ThreadPool>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace opscope {
namespace {

/// Outlives the call, since a worker may wake only after the others have done everything.
struct SharedLoop {
    const std::function<void(int64_t, int64_t)>* work = nullptr;
    int64_t total = 0;
    int64_t ranges = 0;
    std::atomic<int64_t> next = 0;
    std::atomic<int64_t> done = 0;
    std::once_flag failed;
    std::exception_ptr failure;

    void takeRanges()
    {
        for (int64_t range = next++; range < ranges; range = next++) {
            try {
                (*work)(total* range / ranges, total * (range + 1) / ranges);
            } catch (...) {
                std::call_once(failed, [this] { failure = std::current_exception(); });
            }
            ++done;
        }
    }
};

} // namespace

class Workers::Pool : public Eigen::ThreadPool {
public:
    using Eigen::ThreadPool::ThreadPool;
};

Workers::Workers(int threads) : m_pool(threads > 1 ? std::make_shared<Pool>(threads - 1) : nullptr), m_count(threads) {}

Workers Workers::onAllCores()
{
    return Workers(std::max(1, static_cast<int>(std::thread::hardware_concurrency())));
}

void Workers::forRanges(int64_t total, int64_t grain, const std::function<void(int64_t, int64_t)>& work) const
{
    constexpr int64_t rangesPerThread = 8;
    const int64_t ranges = std::min(total / std::max<int64_t>(grain, 1), rangesPerThread * m_count);
    if (!m_pool || ranges < 2) {
        if (total > 0)
            work(0, total);
        return;
    }

    const auto loop = std::make_shared<SharedLoop>(&work, total, ranges);
    for (int64_t helper = 1; helper < std::min<int64_t>(ranges, m_count); ++helper)
        m_pool->Schedule([loop] { loop->takeRanges(); });
    loop->takeRanges();
    // At most one range per thread is left: shorter than sleeping and waking.
    while (loop->done < ranges)
        std::this_thread::yield();
    if (loop->failure)
        std::rethrow_exception(loop->failure);
}

} // namespace opscope
