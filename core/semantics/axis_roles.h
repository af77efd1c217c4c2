#pragma once

#include "core/graph/node.h"
#include "core/tensor/tensor_desc.h"

namespace opscope {

/// The format in which an operator reads an input of this rank; ND if it takes any.
Format requiredFormat(const Node& node, size_t slot, int64_t rank);
/// The same for its first output.
Format producedFormat(const Node& node, int64_t rank);

/// The formats in common use at a rank.
std::vector<Format> usualFormats(int64_t rank);

/// A Transpose's `perm` with its default filled in, or nothing if it is not a permutation of `rank` axes.
std::optional<std::vector<int64_t>> transposeOrder(const Node& node, int64_t rank);

} // namespace opscope
