#pragma once

#include "core/job/plan.h"

namespace opscope {

struct RenderOptions {
    std::filesystem::path output;
    bool unfolds = false;
    bool isDark = false;
};

/// Draws the request's model to a file. It needs a QGuiApplication, but no display.
void renderModel(const Request& request, const RenderOptions& options, const Environment& environment);

} // namespace opscope
