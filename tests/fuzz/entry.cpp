#include "core/tensor/size_limit.h"
#include "tests/fuzz/fuzzing.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size)
{
    const opscope::SizeLimit limit(1 << 20); // Large tensors would only make each try slow.
    try {
        opscope::fuzz({bytes, size});
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): refusing is right.
    }
    return 0;
}
