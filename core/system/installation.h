#pragma once

#include <filesystem>

namespace opscope {

/// The folder above this program's. A build folder is laid out as an installation is.
inline std::filesystem::path installationFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

inline std::filesystem::path examplesFolder()
{
    return installationFolder() / "share/opscope/examples";
}

} // namespace opscope
