#include "core/tensor/size_limit.h"

#include <unistd.h>

#include <algorithm>

namespace opscope {
namespace {

thread_local int64_t limit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

} // namespace

SizeLimit::SizeLimit(int64_t bytes) : m_outer(limit)
{
    limit = std::min(limit, bytes);
}

SizeLimit::~SizeLimit()
{
    limit = m_outer;
}

int64_t SizeLimit::current()
{
    return limit;
}

} // namespace opscope
