#include "core/system/input_file.h"

#include "core/system/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace opscope {
namespace {

int64_t modificationTime(const struct stat& status)
{
    return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

} // namespace

// O_NONBLOCK keeps a named pipe from hanging the open.
InputFile::InputFile(std::filesystem::path path)
    : m_path(std::move(path)), m_descriptor(open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    if (m_descriptor < 0)
        throw Error("cannot be opened: {}", std::strerror(errno));
    struct stat status{};
    if (fstat(m_descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(m_descriptor);
        throw Error("is {}", S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
    }
    m_size = status.st_size;
    m_modified = modificationTime(status);

    if (readText(0, std::min<int64_t>(m_size, 32)).starts_with("version https://git-lfs")) {
        close(m_descriptor);
        throw Error("is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`");
    }
}

InputFile::~InputFile()
{
    close(m_descriptor);
}

void InputFile::read(int64_t offset, std::span<std::byte> into) const
{
    if (offset < 0 || offset > m_size || std::ssize(into) > m_size - offset)
        throw Error("the file is truncated: it has {}, but {} are needed from offset {}", counted(m_size, "byte"),
                    withSeparators(std::ssize(into)), withSeparators(offset));
    while (!into.empty()) {
        const ssize_t count = pread(m_descriptor, into.data(), into.size(), offset);
        if (count < 0)
            throw Error("cannot read {}: {}", m_path.string(), std::strerror(errno));
        if (count == 0)
            break;
        into = into.subspan(count);
        offset += count;
    }
    struct stat status{};
    if (!into.empty() || fstat(m_descriptor, &status) != 0 || status.st_size != m_size ||
        modificationTime(status) != m_modified)
        throw Error("{} has changed since it was opened; open it again", m_path.string());
}

std::string InputFile::readText(int64_t offset, int64_t length) const
{
    std::string text(length, '\0');
    read(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

} // namespace opscope
