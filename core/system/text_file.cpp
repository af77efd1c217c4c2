#include "core/system/text_file.h"

#include "core/system/error.h"
#include "core/system/input_file.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace opscope {

std::string readText(const std::filesystem::path& path)
{
    const InputFile file(path);
    const std::string text = file.readText(0, file.size());
    if (text.contains('\0'))
        throw Error("is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    return std::string(absl::StripPrefix(text, "\xef\xbb\xbf"));
}

std::vector<std::string> readLines(const std::filesystem::path& path)
{
    return absl::StrSplit(absl::StrReplaceAll(readText(path), {{"\r\n", "\n"}, {"\r", "\n"}}), '\n');
}

} // namespace opscope
