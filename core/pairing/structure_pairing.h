#pragma once

#include "core/compare/trace.h"

namespace opscope {

struct StructurePairing {
    Pairs pairs;
    /// Every node of either model has its one twin in the other, so no value need be looked at.
    bool isComplete = false;
};

/// Pairs nodes of the same type that read paired tensors, from the inputs on. Names, attributes and weights only
/// choose between such nodes, as any of them may be the fault.
StructurePairing pairByStructure(const Model& ours, const Model& theirs);

/// For each of their inputs, the position of ours that feeds it: by name if the names agree, else by position.
std::vector<size_t> correspondingInputs(const Model& ours, const Model& theirs);

/// Makes each of our outputs answer to their output of its name, or else to an unclaimed one in its position.
/// Without that, a lost last step would pass, as our output equals one of their inner tensors.
void pairOutputs(const Model& ours, const Model& theirs, Pairs& pairs);

/// Every tensor with itself.
Pairs identityPairs(const Model& model);

} // namespace opscope
