#pragma once

#include "core/execution/user_libraries.h"
#include "core/job/request.h"

namespace CLI {
class App;
}

namespace opscope {

// Both programs take these. Each fills in the request, which must outlive the parsing.
void addInputOptions(CLI::App& command, Request& request);
void addComparisonOptions(CLI::App& command, Request& request);
void addLibraryOptions(CLI::App& command, UserLibraries& libraries);

} // namespace opscope
