#include "core/system/output_file.h"

#include "core/system/error.h"

#include <unistd.h>

#include <fstream>
#include <functional>

namespace opscope {
namespace {

namespace fs = std::filesystem;

void replaceFile(const fs::path& path, const std::function<void(std::ostream&)>& write)
{
    std::error_code failure;
    const bool direct = fs::is_other(path, failure) || path == "/dev/stdout";
    const fs::path target = direct ? path : fs::weakly_canonical(path, failure);
    const fs::path draft = direct ? path : fs::path(formatted("{}.{}.part", target.string(), getpid()));

    std::ofstream stream(draft, direct ? std::ios::app : std::ios::trunc);
    write(stream);
    stream.close();
    failure = {stream ? 0 : errno, std::generic_category()};
    if (!direct && !failure)
        fs::rename(draft, target, failure);
    if (!failure)
        return;
    const std::string reason = failure.message();
    if (!direct)
        fs::remove(draft, failure);
    throw Error("{}: cannot be written: {}", path.string(), reason);
}

} // namespace

void writeFile(const fs::path& path, std::string_view content)
{
    replaceFile(path, [&](std::ostream& stream) { stream << content; });
}

void copyFile(const fs::path& from, const fs::path& to)
{
    replaceFile(to, [&](std::ostream& stream) { stream << std::ifstream(from).rdbuf(); });
}

} // namespace opscope
