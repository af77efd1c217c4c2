#pragma once

#include "core/pairing/name_hints.h"

#include <stop_token>
#include <unordered_set>

namespace opscope {

struct DumpPairing {
    Pairs pairs;
    std::unordered_set<ValueId> exact; ///< Those that equal their entries as nearly as float32 allows.
    std::optional<Layout> habit;       ///< For tensors that the model holds channel-first.
    std::vector<std::string> unpaired; ///< Entries that are neither a layer nor an input of ours.
};

/// Runs the program once beside a dump, and works out which entry is which tensor.
DumpPairing pairByValue(const ProgramPtr& program, const Analysis& analysis, const Data& inputs,
                        const DumpSample& entries, const Hints& hints, Precision precision, bool isInExecutionOrder,
                        const std::stop_token& stop);

} // namespace opscope
