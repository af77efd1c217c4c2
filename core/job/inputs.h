#pragma once

#include "core/dumps/dump.h"
#include "core/job/request.h"

namespace opscope {

struct Inputs {
    std::vector<Data> samples; ///< Each in the order of the model's inputs.
    std::vector<std::string> notices;
    /// If any are random: what to say should the model reject them.
    std::string adviceOnFailure;
};

/// Where the path starts in `[NAME=]PATH`. Either may hold '=', so the split is where the left side names an input.
size_t pathOffsetIn(const std::string& source, const Model& model);

/// From the user's files; failing those from `dump`, which may be null; failing that at random.
/// Throws if a file does not fit its input, or the dump was computed from other inputs.
Inputs gatherInputs(const Model& model, const Request& request, const Dump* dump);

/// Those in the request's calibration folder, read one at a time, or else the run's own.
void forEachCalibrationSample(const Model& model, const Request& request, const Inputs& own,
                              const std::function<void(const Data&)>& visit);

} // namespace opscope
