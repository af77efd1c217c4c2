#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opscope {

/// A UTF-8 file without its byte order mark. Throws if it is UTF-16, as Windows tools may save it.
std::string readText(const std::filesystem::path& path);
/// Its lines, however they end.
std::vector<std::string> readLines(const std::filesystem::path& path);

} // namespace opscope
