#pragma once

#include "backends/standard_backends.h"
#include "core/job/plan.h"

#include <fstream>

namespace opscope {

/// Each target defines this. It may throw, as bad input does; only a crash, a hang or a leak is a failure.
void fuzz(std::string_view bytes);

inline const Environment& fuzzEnvironment()
{
    static const Environment environment{standardBackends({}), {}};
    return environment;
}

/// Most readers take a path. `fuzz.py` starts each target in a folder of its own.
inline std::filesystem::path fileOf(const std::string& name, std::string_view bytes)
{
    std::ofstream(name) << bytes;
    return name;
}

} // namespace opscope
