#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace opscope {

/// Threads that share out a loop. Copies use the same threads, and any thread may call them.
class Workers {
public:
    /// Runs everything on the calling thread.
    Workers() = default;
    explicit Workers(int threads);
    static Workers onAllCores();

    int count() const { return m_count; }

    /// Calls `work(begin, end)` on ranges that cover [0, total) and hold about `grain` items or more.
    void forRanges(int64_t total, int64_t grain, const std::function<void(int64_t, int64_t)>& work) const;

    /// The grain at which a range repays waking a thread, if an item takes `operations` simple steps.
    static int64_t grainFor(int64_t operations) { return 1 + 32768 / (operations > 0 ? operations : 1); }

private:
    class Pool;
    std::shared_ptr<Pool> m_pool;
    int m_count = 1;
};

} // namespace opscope
