#pragma once

#include "core/job/plan.h"

namespace opscope {

/// Throws if writing there would replace a file that the request reads.
void requireUnread(const std::filesystem::path& path, const Request& request, const Model& model);
/// The same, with the weights of a reference model too.
void requireUnread(const std::filesystem::path& path, const Plan& plan);

} // namespace opscope
