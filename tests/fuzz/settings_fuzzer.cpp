#include "core/job/debugger.h"
#include "core/job/workspace.h"
#include "tests/fuzz/fuzzing.h"

/// The files that people edit. The first byte says which: a pair map, an NPU target, or a workspace.
void opscope::fuzz(std::string_view bytes)
{
    const auto file = fileOf("settings.json", bytes.substr(1));
    if (bytes.starts_with('p')) {
        readPairMap(file);
        return;
    }
    // What a target or a workspace says must be safe to run, too.
    Workspace workspace = loadWorkspace(bytes.starts_with('t') ? "npu.opscope" : file);
    workspace.request.allowsFallback = false;
    workspace.request.reference = "cpu:f64";
    if (!workspace.request.backend.starts_with(trustedBackend))
        Debugger(prepare(workspace.request, workspace.model, nullptr, fuzzEnvironment()), fuzzEnvironment()).runToEnd();
}
