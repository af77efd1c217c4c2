#include "core/job/history.h"

#include "core/system/cancellation.h"

namespace opscope {
namespace {

/// So that a million tiny steps also fill the budget.
constexpr int64_t overheadBytes = 1024;

int64_t bytesOf(const Comparison& checkpoint)
{
    return checkpoint.liveBytes() + 64 * overheadBytes;
}

} // namespace

void History::offerCheckpoint(size_t step, const Comparison& comparison)
{
    if (const int sample = comparison.site().sample; m_sampleStarts.empty() || m_sampleStarts.rbegin()->second < sample)
        m_sampleStarts[step] = sample;
    if (m_budget == 0 || step % m_interval != 0 || !m_checkpoints.emplace(step, comparison).second)
        return;
    m_checkpointBytes += bytesOf(comparison);
    while (m_checkpointBytes > m_budget / 2)
        thinCheckpoints();
}

void History::thinCheckpoints()
{
    m_interval *= 2;
    std::erase_if(m_checkpoints, [&](const auto& checkpoint) {
        const bool goes = checkpoint.first % m_interval != 0 || checkpoint.first == 0;
        m_checkpointBytes -= goes ? bytesOf(checkpoint.second) : 0;
        return goes;
    });
}

void History::remember(size_t step, const StepValues& values)
{
    if (m_budget == 0)
        return;
    int64_t bytes = overheadBytes;
    for (const Data* side : {&values.ours, &values.replayed, &values.theirs})
        bytes = std::ranges::fold_left(*side | std::views::transform(sizeInMemory), bytes, std::plus());
    m_kept.push_back({step, values, bytes});
    for (m_valueBytes += bytes; m_valueBytes > m_budget / 2; m_kept.pop_front())
        m_valueBytes -= m_kept.front().bytes;
}

Comparison History::before(size_t step, const std::stop_token& stop) const
{
    const auto [sampleStart, sample] = *std::prev(m_sampleStarts.upper_bound(step));
    const auto after = m_checkpoints.upper_bound(step);
    const bool hasCheckpoint = after != m_checkpoints.begin() && std::prev(after)->first >= sampleStart;
    Comparison comparison = hasCheckpoint ? std::prev(after)->second : m_plan->start(sample);
    for (size_t at = hasCheckpoint ? std::prev(after)->first : sampleStart; at < step; ++at) {
        throwIfStopped(stop);
        comparison.step();
    }
    return comparison;
}

StepValues History::valuesOf(size_t step, const std::stop_token& stop)
{
    if (const auto kept = std::ranges::find(m_kept, step, &Kept::step); kept != m_kept.end())
        return kept->values;
    StepValues values = before(step, stop).step().values;
    remember(step, values);
    return values;
}

void History::forgetFrom(size_t step)
{
    for (auto checkpoint = m_checkpoints.upper_bound(step); checkpoint != m_checkpoints.end();
         checkpoint = m_checkpoints.erase(checkpoint))
        m_checkpointBytes -= bytesOf(checkpoint->second);
    std::erase_if(m_kept, [&](const Kept& kept) {
        m_valueBytes -= kept.step >= step ? kept.bytes : 0;
        return kept.step >= step;
    });
}

} // namespace opscope
