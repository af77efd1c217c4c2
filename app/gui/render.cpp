#include "app/gui/render.h"

#include "core/drawing/graph_layout.h"
#include "core/graph/model_file.h"
#include "views/graph/graph_export.h"

namespace opscope {

void renderModel(const Request& request, const RenderOptions& options, const Environment& environment)
{
    const ModelPtr model = loadModel(request.model);
    const auto analysis = analyze(*model, request.assumptions, environment);
    const BlockTree tree(*model);
    const GraphFonts fonts;
    RankPlacer placer;
    const Folding folding = options.unfolds ? Folding(tree.blocks.size(), true) : overviewFolding(tree);
    const Scene scene(layOutGraph(Captions(*model, *analysis, tree, fonts.typeface), tree, folding, placer));
    exportScene(scene, {}, Theme(Theme::palette(options.isDark)), fonts, options.output);
}

} // namespace opscope
