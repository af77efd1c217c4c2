#pragma once

#include "core/pairing/matcher.h"

#include <cmath>
#include <stop_token>

namespace opscope {

/// A pair that has been made, at some step of the run.
struct Claim {
    int64_t position;
    ValueId value;
    Shape shape;
    size_t entry;
    Pair pair;
    std::vector<size_t> duplicates;
    bool isExact = false;
};

/// An unpaired tensor, with what it takes to go on from it again.
struct Open {
    int64_t position;
    size_t slot;
    ValueId value;
    Execution before;
    Data outputs;
    std::vector<ValueId> sources;
    int64_t bytes = 0;
};

/// What the nodes after an open tensor say of a value for it.
struct Evidence {
    double distance = HUGE_VAL; ///< Of the first telling tensor that equals an entry.
    ValueId at = ValueId::None;
    size_t entry = 0;
    bool isStrong = false;     ///< It took in other values on the way, so not just any entry would have done.
    bool belongsLater = false; ///< Instead, the tensor `at` is nearer to the entry in question.
};

/// Tries a value for an open tensor by running on from it, and pairs nothing.
struct LookAhead {
    Matcher& matcher;
    std::span<const Claim> claims;
    double equal; ///< The distance within which two tensors are equal,
    double near;  ///< and that within which they may be a pair.
    const std::stop_token& stop;
    double nearer = 0.5; ///< An entry belongs to a later tensor that leaves this share of the distance.

    /// Runs until a tensor computed from `value` equals an entry, or for `steps` nodes that depend on it.
    /// With `until`, only that evidence's tensor and entry are looked at.
    Evidence from(const Open& open, const Datum& value, const Match& inQuestion, int64_t steps,
                  const Evidence* until = nullptr) const;
};

/// A node that fails gives nothing. The diff will say why; while pairing, a later entry may bridge it.
Data evaluateOrAbsent(const Execution& execution, const Data& inputs);
/// A tensor of one value would pair with anything like it, and so proves nothing.
bool isTelling(const Datum& datum);

} // namespace opscope
