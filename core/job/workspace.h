#pragma once

#include "core/job/breakpoints.h"
#include "core/job/request.h"

namespace opscope {

constexpr auto workspaceExtension = ".opscope";

/// All that the user has set up. It names nodes by label, so it outlives a new export of the model.
struct Workspace {
    Request request;
    Breakpoints breakpoints;
    ModelPtr model;
    std::vector<std::string> lost; ///< What it named that the model no longer has.
};

/// As JSON, with paths relative to `folder`.
std::string serializeWorkspace(const Workspace& workspace, const std::filesystem::path& folder);
/// Loads the model too.
Workspace parseWorkspace(const std::string& json, const std::filesystem::path& folder);

void saveWorkspace(const Workspace& workspace, const std::filesystem::path& path);
Workspace loadWorkspace(const std::filesystem::path& path);

} // namespace opscope
