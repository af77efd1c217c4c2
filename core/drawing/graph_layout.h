#pragma once

#include "core/drawing/captions.h"
#include "core/drawing/rank_placer.h"

#include <stop_token>

namespace opscope {

/// Lays out each open block by itself, from the innermost out, so the cost grows with the boxes and no faster.
/// Keeping `placer` between calls makes folding and unfolding cheaper. Needs a stack of 8 MB.
Drawing layOutGraph(const Captions& captions, const BlockTree& tree, const Folding& folding, RankPlacer& placer,
                    const std::stop_token& stop = {});

} // namespace opscope
