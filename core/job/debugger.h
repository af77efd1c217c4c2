#pragma once

#include "core/job/breakpoints.h"
#include "core/job/history.h"
#include "core/job/results.h"

namespace opscope {

/// Carries out a plan one step at a time, through all of its samples, diagnosing faults as they show.
/// The command line and the window both drive this. It belongs to one thread.
class Debugger {
public:
    /// `memoryBudget` is for going back. With none, that still works, by running again from the start.
    Debugger(PlanPtr plan, Environment environment, int64_t memoryBudget = 0);

    const Results& results() const { return m_results; }
    /// How many steps have been made.
    size_t position() const { return m_position; }
    bool finished() const { return m_results.isComplete; }
    /// The step that is due, unless finished.
    Site site() const { return m_comparison.site(); }
    /// From 0 to 1, roughly.
    double progress() const;

    /// Throws if the run cannot go on; it then stays before this step. A stop cuts short only the diagnosis.
    StepResult step(const std::stop_token& stop = {});

    /// Called after each step.
    using Observer = std::function<void(const StepResult&)>;
    /// Makes at least one step, and then more until `arrived` holds of the next, a breakpoint stops it, or it is asked
    /// to stop. Gives a breakpoint's reason.
    std::optional<std::string> run(const std::function<bool(const Site&)>& arrived, const Breakpoints& breakpoints,
                                   const Observer& observer, const std::stop_token& stop = {});
    const Results& runToEnd(const Observer& observer = {}, const std::stop_token& stop = {});

    /// Goes back to before a step, and forgets all from there on.
    void rewind(size_t position, const std::stop_token& stop = {});
    StepValues valuesOf(size_t step, const std::stop_token& stop = {}) { return m_history.valuesOf(step, stop); }
    int64_t historyBytes() const { return m_history.bytes(); }

    /// The first layer that has been added or changed since the last call.
    size_t takeFirstChangedLayer() { return std::exchange(m_firstChangedLayer, m_results.layers.size()); }

private:
    StepResult advance();
    void account(const Origin& origin, const std::stop_token& stop);
    void setStatus(const Site& site, ValueId value, Status status);
    void conclude(const std::stop_token& stop);

    Environment m_environment;
    Results m_results;
    Comparison m_comparison;
    History m_history;
    IdVector<NodeId, bool> m_dependsOnInput;
    size_t m_position = 0;
    size_t m_firstChangedLayer = 0;
};

} // namespace opscope
