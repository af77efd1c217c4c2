#pragma once

#include "core/execution/user_libraries.h"
#include "core/job/plan.h"

namespace opscope {

/// Sets the process up for large tensors, and gives it every backend on every core.
Environment startEnvironment(const UserLibraries& libraries = {});

enum ExitStatus : uint8_t { NoFinding, Findings, CouldNotDoIt };

/// Prints it, and gives the exit status.
ExitStatus reportFailure(const std::exception& failure);

} // namespace opscope
