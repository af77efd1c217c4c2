#pragma once

#include "core/job/plan.h"

namespace opscope {

/// Writes the nodes from `first` to `last` as `model.onnx`, with the values that they meet in the plan's first sample
/// as `test_data_set_0`. Inputs and expected outputs are the reference's where it has them. With a dump under test, the
/// inputs are the device's, and its outputs go in `device`. Gives the number of nodes.
int64_t writeReproducer(const Plan& plan, const Node& first, const Node& last, const std::filesystem::path& folder,
                        const std::stop_token& stop = {});

} // namespace opscope
