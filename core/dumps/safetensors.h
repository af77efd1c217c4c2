#pragma once

#include "core/dumps/dump.h"

namespace opscope {

DumpSample readSafetensors(const std::filesystem::path& path);

} // namespace opscope
