#pragma once

#include "core/compare/trace.h"
#include "core/dumps/dump.h"
#include "core/pairing/pair_map.h"

namespace opscope {

/// An entry whose name suggests one of our tensors. Values have the last word, unless the user had it.
struct Hint {
    size_t entry = 0;
    PairedBy how = PairedBy::None;
    /// Most of the dump is named after this model's tensors or nodes, so a wrong value is a fault and no misfit.
    bool isTrusted = false;
    std::optional<Layout> layout;
};

/// A tensor that the user has left unpaired maps to nothing.
using Hints = std::unordered_map<ValueId, std::optional<Hint>>;

/// By tensor names, exact or with punctuation ignored; by node names; and by module scopes.
/// Throws if the user's map names a tensor that either side lacks.
Hints hintsFromNames(const Model& model, const DumpSample& entries, const PairMap& userPairs);

} // namespace opscope
