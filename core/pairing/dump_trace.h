#pragma once

#include "core/compare/trace.h"
#include "core/dumps/dump.h"

namespace opscope {

/// Unique within a sample: the name, with `:slot` after a node's.
std::string keyOf(const DumpEntry& entry);

/// The entry's shape as it will be read. Raw bytes form one axis, of a dtype guessed from their number and `like`.
Shape storedShapeOf(const DumpEntry& entry, const Datum& like);

/// The entry in the layout and number format of `like`, as far as the shapes allow.
/// Integers that stand for floats need a scale: if the pair has none, one is fitted to `like` and kept in the pair.
Datum readAs(const DumpEntry& entry, Pair& pair, const Datum& like, const Workers& workers);

std::unique_ptr<Trace> traceOf(const DumpSample& entries, std::shared_ptr<const Pairs> pairs, Precision precision,
                               Workers workers);

} // namespace opscope
