#pragma once

#include "core/dumps/dump.h"

namespace opscope {

/// A folder with a file for each tensor, named in any vendor's way, or a folder of such folders, one for each sample.
Dump readDumpFolder(const std::filesystem::path& folder, const Model& model);

/// One such file, or nothing if its extension is not a tensor's.
std::optional<DumpEntry> readTensorFile(const std::filesystem::path& path, const Model& model);

} // namespace opscope
