#pragma once

#include "core/compare/gap.h"
#include "core/compare/layer.h"
#include "core/compare/narrowing.h"
#include "core/compare/trace.h"

#include <set>

namespace opscope {

/// What stays the same throughout a diff.
struct ComparisonRules {
    std::shared_ptr<const Analysis> analysis;
    std::shared_ptr<const Pairs> pairs;
    ModelPtr theirModel; ///< Null against a dump.
    Tolerance tolerance;
    bool theirsIsUnderTest = false;
    Narrowing narrowing = Narrowing::None; ///< Of our model, where the other side does not share it.
    Precision theirPrecision;              ///< Of their model, where ours does not share it.
};

/// A result that is wrong on right inputs, with all that is needed to find out why.
struct Origin {
    Gap gap;
    Expectation expected;
    Datum result; ///< Absent if the node failed to run.
    Layer layer;
    RunRecord replayed;          ///< Of the run that gave the result.
    bool sharesSuspects = false; ///< Its gap overlaps an earlier origin's, so the two may be one fault.
};

/// One step's tensors, by slot.
struct StepValues {
    Data ours;     ///< From our own run.
    Data replayed; ///< From the other side's inputs; Absent where that was not needed.
    Data theirs;
};

struct StepResult {
    Site site;
    Data ownInputs;
    Data replayInputs; ///< The other side's, as far as it has them.
    StepValues values;
    std::vector<Layer> layers;
    std::optional<Origin> origin;
};

/// Steps a program beside a trace. It makes two runs: our own, and a replay that takes the other side's value
/// wherever there is one. The first gives the accumulated error and the second the isolated one.
/// While their inputs are the same they share the work. A copy is a checkpoint.
class Comparison {
public:
    /// With no trace, it is a plain run.
    Comparison(ProgramPtr program, const Data& inputs, int sample, std::unique_ptr<Trace> trace,
               std::shared_ptr<const ComparisonRules> rules);
    Comparison(const Comparison& other);
    Comparison(Comparison&&) = default;
    Comparison& operator=(Comparison&&) = default;

    bool finished() const { return m_own.finished() && (!m_replay || m_replay->finished()); }
    /// The step that is due.
    Site site() const;
    /// Throws if a node fails and the other side has no value to go on with.
    StepResult step();

    /// Our own run.
    const Execution& own() const { return m_own; }
    int64_t liveBytes() const;

private:
    class Step;

    ProgramPtr m_program;
    std::shared_ptr<const ComparisonRules> m_rules;
    std::unique_ptr<Trace> m_trace;
    Execution m_own;
    std::optional<Execution> m_replay;

    struct Progress {
        int64_t steps = 0;
        int64_t stepsSinceAnchor = 0;
        IdVector<NodeId, bool> tainted; ///< Downstream of an origin.
        std::set<int64_t> suspects;     ///< Unpaired steps that may hold a fault already reported.
    } m_progress;
};

} // namespace opscope
