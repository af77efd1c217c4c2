#pragma once

#include "app/process.h"
#include "app/request_options.h"

namespace opscope {

/// Everything that the command line can say. An empty path is one that was not given.
struct Options {
    Request request;
    UserLibraries libraries;
    std::filesystem::path json;
    std::filesystem::path csv;
    std::filesystem::path html;
    std::filesystem::path fix;
    std::filesystem::path output;
    std::filesystem::path profile;
    std::optional<double> goal;
    bool allLayers = false;
    std::string name;
    std::string lastNode;
};

ExitStatus infoCommand(const Options& options, const Environment& environment);
ExitStatus runCommand(const Options& options, const Environment& environment);
ExitStatus diffCommand(const Options& options, const Environment& environment);
ExitStatus extractCommand(const Options& options, const Environment& environment);
ExitStatus rankCommand(const Options& options, const Environment& environment);
ExitStatus opsCommand(const Options& options, const Environment& environment);
ExitStatus backendsCommand(const Options& options, const Environment& environment);

} // namespace opscope
