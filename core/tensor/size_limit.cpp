#include "core/tensor/size_limit.h"

#include "core/system/error.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace opscope {
namespace {

/// A tensor has operands and a reference beside it, and past this the system would kill the process rather than refuse.
int64_t thirdOfMemory()
{
    rlimit cap{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &cap);
    return static_cast<int64_t>(std::min<rlim_t>(cap.rlim_cur, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 3);
}

thread_local int64_t limit = thirdOfMemory();

} // namespace

SizeLimit::SizeLimit(int64_t bytes) : m_outer(limit)
{
    limit = std::min(limit, bytes);
}

SizeLimit::~SizeLimit()
{
    limit = m_outer;
}

void SizeLimit::require(DType dtype, const Shape& shape)
{
    if (const int64_t bytes = elementCount(shape) * elementSize(dtype); bytes > limit)
        throw Error("a {} tensor of shape {} needs {}, but this machine's memory allows {}", nameOf(dtype),
                    toString(shape), withMagnitude(static_cast<double>(bytes), "B"),
                    withMagnitude(static_cast<double>(limit), "B"));
}

int64_t SizeLimit::current()
{
    return limit;
}

} // namespace opscope
