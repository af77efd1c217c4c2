#include "core/dumps/dump.h"
#include "core/dumps/file_names.h"
#include "core/graph/model_file.h"
#include "tests/fuzz/fuzzing.h"

/// The first line is a file's name, and the rest is its content.
void opscope::fuzz(std::string_view bytes)
{
    static const ModelPtr model = parseModel(
        R"(<ir_version: 9, opset_import: ["" : 20]> g (float[2] x, seq(float[2]) s) => (y) { y = Neg (x) })");
    const size_t split = std::min(bytes.find('\n'), bytes.size());
    const std::string name(bytes.substr(0, split));
    parseFileName(name);
    if (name.find_first_of({'/', '\0'}) != name.npos)
        return;

    std::filesystem::remove_all("dump");
    std::filesystem::create_directory("dump");
    const auto file = fileOf("dump/" + name, bytes.substr(split + 1));
    for (const DumpSample& sample : readDump(file, *model).samples) {
        for (const DumpEntry& entry : sample)
            entry.tensor.read();
    }
}
