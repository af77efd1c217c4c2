#pragma once

#include <filesystem>
#include <string_view>

namespace opscope {

// Each replaces the file whole or not at all. A device or pipe, such as /dev/stdout, is written directly.
void writeFile(const std::filesystem::path& path, std::string_view content);
void copyFile(const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace opscope
