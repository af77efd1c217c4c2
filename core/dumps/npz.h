#pragma once

#include "core/dumps/dump.h"

namespace opscope {

using NamedData = std::vector<std::pair<std::string, Datum>>;

/// The arrays in the order that they were saved.
DumpSample readNpz(const std::filesystem::path& path);

/// Whole or not at all. Item K of a sequence is saved as `name.K`.
void writeNpz(const std::filesystem::path& path, const NamedData& data);

} // namespace opscope
