#pragma once

#include <cstdint>

namespace opscope {

/// While one lives, its thread refuses to make a larger tensor. A guess at a shape may ask for gigabytes.
class SizeLimit {
public:
    explicit SizeLimit(int64_t bytes);
    ~SizeLimit();
    SizeLimit(const SizeLimit&) = delete;
    SizeLimit& operator=(const SizeLimit&) = delete;

    /// The innermost limit, or else this machine's memory.
    static int64_t current();

private:
    int64_t m_outer;
};

} // namespace opscope
