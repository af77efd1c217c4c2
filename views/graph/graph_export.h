#pragma once

#include "views/graph/scene_painter.h"

namespace opscope {

/// To .svg, .png or .pdf, by the extension. A PNG is scaled down to fit 32,000 pixels; a PDF runs over pages.
/// Any thread may call it.
void exportScene(const Scene& scene, const Overlay& overlay, const Theme& theme, const GraphFonts& fonts,
                 const std::filesystem::path& path);

} // namespace opscope
