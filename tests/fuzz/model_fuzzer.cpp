#include "core/diagnose/static_warnings.h"
#include "core/drawing/graph_layout.h"
#include "core/graph/model_file.h"
#include "core/report/model_summary.h"
#include "tests/fuzz/fuzzing.h"

/// All that opening a model does.
void opscope::fuzz(std::string_view bytes)
{
    const ModelPtr model = loadModel(fileOf("model.onnx", bytes));
    const auto analysis = analyze(*model, {}, fuzzEnvironment());
    modelSummary(*model, *analysis, structuralProblems(*model, *analysis));
    const BlockTree tree(*model);
    const Typeface typeface;
    RankPlacer placer;
    layOutGraph(Captions(*model, *analysis, tree, typeface), tree, overviewFolding(tree), placer);
    weightProblems(*model, {});
}
