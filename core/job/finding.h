#pragma once

#include "core/job/plan.h"

namespace opscope {

/// One fault.
struct Finding {
    Site site; ///< Of the node at fault.
    ValueId tensor = ValueId::None;
    size_t step = 0; ///< At which it showed, which is later if the other side lacks that node's tensor.

    std::string cause; ///< One word, or "unknown".
    std::string explanation;
    bool isConfirmed = false; ///< A replay with the edit matched.
    std::string hint;
    std::vector<std::string> details; ///< Ties, near misses, and what differs from the reference's node.

    Edits edits;           ///< Those that were confirmed.
    bool isRepair = false; ///< The edits mend the model, rather than imitate a faulty device.
    bool changesShape = false;
};

/// Diagnoses an origin and puts the result into words.
Finding examine(const Plan& plan, const Origin& origin, const Environment& environment, const std::stop_token& stop);

} // namespace opscope
