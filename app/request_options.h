#pragma once

#include "core/job/plan.h"

namespace CLI {
class App;
}

namespace opscope {

// Both programs take these. Each fills in the request, which must outlive the parsing.
void addInputOptions(CLI::App& command, Request& request);
void addComparisonOptions(CLI::App& command, Request& request);

/// Sets the process up for large tensors, and gives it every backend on every core.
Environment startEnvironment();

/// Exit statuses.
enum Verdict : uint8_t { NoFinding, Findings, CouldNotDoIt };

/// Prints it, and gives the exit status.
Verdict reportFailure(const std::exception& failure);

} // namespace opscope
