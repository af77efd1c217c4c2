#include "app/process.h"

#include "app/terminal.h"
#include "backends/standard_backends.h"

#include <malloc.h>
#include <sys/resource.h>

namespace opscope {

ExitStatus reportFailure(const std::exception& failure)
{
    std::fflush(stdout);
    print(formatted("opscope: {}\n", failure.what()), stderr);
    return CouldNotDoIt;
}

Environment startEnvironment(const UserLibraries& libraries)
{
    // Left alone, glibc maps and unmaps each large tensor, and its page faults cost more than most kernels do.
    constexpr int largestReusedBlock = 32 << 20; // The most that glibc allows.
    constexpr int keptWhenFree = 256 << 20;
    mallopt(M_MMAP_THRESHOLD, largestReusedBlock);
    mallopt(M_TRIM_THRESHOLD, keptWhenFree);
    // Some exporters write a file for each weight, and all stay open.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    const Workers workers = Workers::onAllCores();
    return {standardBackends(workers, libraries), workers};
}

} // namespace opscope
