#pragma once

#include "core/diagnose/suspect.h"

namespace opscope {

/// The longest that one origin is searched.
constexpr std::chrono::seconds diagnosisTimeLimit{10};

struct Diagnosis {
    /// Confirmed by its replay. Two edits together are given as one.
    std::optional<Hypothesis> cause;
    std::vector<Hypothesis> ties;      ///< As simple, and confirmed as well.
    std::optional<Hypothesis> nearest; ///< Without a cause: the edit that helped most.
    double distanceBefore = 0;
    bool wasCutShort = false;
};

/// Our node's counterpart in the reference model, or null.
using TwinOf = std::function<const Node*(const Node&)>;

/// Tries the families of edits on every node of the gap, simplest first, until a replay matches.
Diagnosis diagnose(const Origin& origin, const Model* theirModel, const TwinOf& twinOf, const std::stop_token& stop);

/// Whether edits that are already known account for this origin too.
bool explains(const Edits& edits, const Origin& origin);

} // namespace opscope
