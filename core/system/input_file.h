#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace opscope {

/// A file that is read piecemeal for as long as it is open, from any thread.
/// It is not mapped: users export over open models, and a mapping would then crash or mix two versions.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const std::filesystem::path& path() const { return m_path; }
    int64_t size() const { return m_size; }

    /// Throws if the range is not in the file, or the file has changed since it was opened.
    void read(int64_t offset, std::span<std::byte> into) const;
    std::string readText(int64_t offset, int64_t length) const;

private:
    std::filesystem::path m_path;
    int m_descriptor;
    int64_t m_size = 0;
    int64_t m_modified = 0;
};

} // namespace opscope
