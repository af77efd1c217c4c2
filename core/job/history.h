#pragma once

#include "core/job/plan.h"

#include <deque>

namespace opscope {

/// The way back to earlier steps, within a memory budget. The latest steps' values are kept. Older ones are computed
/// again from checkpoints, which are thinned out as they fill their half of the budget.
class History {
public:
    History(PlanPtr plan, int64_t budget) : m_plan(std::move(plan)), m_budget(budget) {}

    /// Call before each step, and then `remember` its values.
    void offerCheckpoint(size_t step, const Comparison& comparison);
    void remember(size_t step, const StepValues& values);

    /// The run as it was before a step that has been made.
    Comparison before(size_t step, const std::stop_token& stop) const;
    StepValues valuesOf(size_t step, const std::stop_token& stop);
    void forgetFrom(size_t step);

    int64_t bytes() const { return m_checkpointBytes + m_valueBytes; }

private:
    struct Kept {
        size_t step;
        StepValues values;
        int64_t bytes;
    };

    void thinCheckpoints();

    PlanPtr m_plan;
    int64_t m_budget;
    std::map<size_t, int> m_sampleStarts;
    std::map<size_t, Comparison> m_checkpoints;
    size_t m_interval = 16;
    int64_t m_checkpointBytes = 0;
    std::deque<Kept> m_kept;
    int64_t m_valueBytes = 0;
};

} // namespace opscope
