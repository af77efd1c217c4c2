#include "core/graph/model_file.h"
#include "core/job/debugger.h"
#include "tests/fuzz/fuzzing.h"

/// The first steps of a run on our own kernels, which parse attributes, shapes and indices.
void opscope::fuzz(std::string_view bytes)
{
    constexpr size_t mostSteps = 200;
    const Request request{.allowsFallback = false};
    Debugger debugger(prepare(request, decodeModel(std::string(bytes)), nullptr, fuzzEnvironment()), fuzzEnvironment());
    while (!debugger.finished() && debugger.position() < mostSteps)
        debugger.step();
}
