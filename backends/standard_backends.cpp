#include "backends/standard_backends.h"

#include "backends/cpu/cpu_backend.h"
#include "backends/cpu/double_backend.h"
#include "backends/ort/ort_backend.h"

namespace opscope {

std::shared_ptr<const BackendCatalog> standardBackends(const Workers& workers)
{
    return std::make_shared<BackendCatalog>(std::vector<BackendCatalog::Entry>{
        {"cpu", "opscope's own kernels", [workers] { return makeCpuBackend(workers); }},
        {"cpu:f64", "the same kernels in double precision, to tell which side is nearer the truth",
         [workers] { return makeDoubleBackend(makeCpuBackend(workers)); }},
        {"ort", "ONNX Runtime, with no graph rewriting", [workers] { return makeOrtBackend(workers.count(), false); }},
        {"ort:optimized", "ONNX Runtime with every graph rewrite; the whole graph is checked as well",
         [workers] { return makeOrtBackend(workers.count(), true); }},
    });
}

} // namespace opscope
