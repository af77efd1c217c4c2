#pragma once

#include "core/diagnose/suspect.h"

namespace opscope {

using Numbers = std::vector<double>;
using EditOf = std::function<Edit(const Numbers&)>;

/// The few numbers for which the edit best reproduces the expected value, by Gauss-Newton from the best start, each
/// then rounded to the plainest number that does as well. Nothing if they do not help, or if there are too few
/// elements to tell a fit from a coincidence.
std::optional<Numbers> solve(const Suspect& suspect, const std::vector<Numbers>& starts, const EditOf& editOf);

/// The same for one or two numbers in each channel, laid out as all of the first kind, then all of the second.
/// It holds only where a channel of the gap's result depends on that channel's numbers alone.
std::optional<Numbers> solvePerChannel(const Suspect& suspect, int64_t channelAxis, Numbers numbers,
                                       const EditOf& editOf);

/// "0.125", "1/255", "1/sqrt(8)"
std::string plainNumber(double value);

} // namespace opscope
