#include "core/dumps/dump_folder.h"

#include "core/dumps/file_names.h"
#include "core/dumps/npy.h"
#include "core/graph/test_data.h"
#include "core/system/error.h"
#include "core/system/text_file.h"
#include "core/tensor/tensor_in_file.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

namespace opscope {
namespace {

namespace fs = std::filesystem;

/// A folder may hold more files than a process can keep open, so each is opened when it is read.
template <class Open>
LazyTensor reopening(const fs::path& path, Open open)
{
    const LazyTensor header = open(path);
    return {header.dtype(), header.shape(),
            [path, open, dtype = header.dtype(), shape = header.shape()](const Workers& workers) {
                return within(path.string(), [&] {
                    const LazyTensor tensor = open(path);
                    if (tensor.dtype() != dtype || tensor.shape() != shape)
                        throw Error("has changed since it was opened; open it again");
                    return tensor.read(workers);
                });
            }};
}

LazyTensor openNpy(const fs::path& path)
{
    const auto file = std::make_shared<const InputFile>(path);
    return readNpy(file->size(), [file](int64_t offset, std::span<std::byte> into) { file->read(offset, into); });
}

LazyTensor openNumbers(const fs::path& path)
{
    std::vector<float> numbers;
    for (const std::string& line : readLines(path)) {
        for (const std::string_view word : absl::StrSplit(line, absl::ByAnyChar(" \t,"), absl::SkipEmpty())) {
            if (!absl::SimpleAtof(word, &numbers.emplace_back()))
                throw Error("'{}' is not a number", word.substr(0, 40));
        }
    }
    return LazyTensor(Tensor::of({std::ssize(numbers)}, numbers));
}

DumpEntry readMessage(const fs::path& path, const FileName& parsed, const Model& model)
{
    const auto open = [](const fs::path& file) { return LazyTensor(readTensorMessage(file).second); };
    if (!parsed.position) {
        const std::string inside = readTensorMessage(path).first;
        return {inside.empty() ? parsed.name : inside, reopening(path, open)};
    }
    const auto& values = parsed.isInput ? model.main().inputs : model.main().outputs;
    if (*parsed.position >= values.size())
        throw Error("the model has only {}", counted(std::ssize(values), parsed.isInput ? "input" : "output"));
    const TensorDesc& declared = model[values[*parsed.position]].declared;
    if (declared.isTensor())
        return {declared.name, reopening(path, open)};
    return {.name = declared.name,
            .tensor = LazyTensor(zeros(DType::Bool, {0})),
            .container = readTestDatum(path, declared)};
}

std::optional<DumpEntry> readEntry(const fs::path& path, const FileName& parsed, const Model& model)
{
    const std::string extension = path.extension();
    const auto entry = [&](LazyTensor tensor, bool isRaw = false) {
        return DumpEntry{parsed.name, std::move(tensor), isRaw,
                         parsed.slot, parsed.format,     isRaw || extension == ".txt"};
    };
    if (extension == ".npy")
        return entry(reopening(path, openNpy));
    if (extension == ".pb" || extension == ".tensorproto")
        return readMessage(path, parsed, model);
    if (extension == ".txt")
        return entry(reopening(path, openNumbers));
    if (extension != ".bin" && extension != ".raw")
        return std::nullopt;
    const auto open = [dtype = parsed.dtype, shape = parsed.shape](const fs::path& name) {
        const auto file = std::make_shared<const InputFile>(name);
        return shape ? tensorInFile(file, 0, file->size(), dtype, *shape)
                     : tensorInFile(file, 0, {}, DType::UInt8, {file->size()});
    };
    return entry(reopening(path, open), !parsed.shape);
}

/// Ascend lists "short file name,full file name"; RKNN lists "tensor name  file name".
std::map<std::string, std::string> readRenamings(const fs::path& folder)
{
    std::map<std::string, std::string> fullNames;
    for (const bool isCsv : {true, false}) {
        const fs::path list = folder / (isCsv ? "mapping.csv" : "map_name_to_file.txt");
        if (!fs::exists(list))
            continue;
        for (const std::string& line : readLines(list)) {
            const std::vector<std::string> words =
                absl::StrSplit(line, absl::ByAnyChar(isCsv ? "," : " \t"), absl::SkipEmpty());
            if (words.size() >= 2)
                fullNames[isCsv ? words.front() : fs::path(words.back()).stem().string()] =
                    isCsv ? words.back() : words.front();
        }
    }
    return fullNames;
}

std::string fullFileName(const fs::path& file, const std::map<std::string, std::string>& fullNames)
{
    std::string name = file.filename();
    for (const size_t end : {name.rfind('.'), name.find('.')}) {
        if (const auto full = fullNames.find(name.substr(0, end)); full != fullNames.end() && end != name.npos)
            return full->second + name.substr(end);
    }
    return name;
}

Dump readFiles(const fs::path& folder, const Model& model)
{
    const auto fullNames = readRenamings(folder);
    const fs::path source = fs::is_directory(folder / "npy") ? folder / "npy" : folder;
    // Text files are tensors only in RKNN's folders; elsewhere they are notes and logs.
    const bool textHoldsTensors =
        source == folder && (fs::exists(folder / "map_name_to_file.txt") || isRknnStage(folder));
    std::vector<std::pair<FileName, fs::path>> files;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(source)) {
        const fs::path& path = file.path();
        if (file.is_regular_file() && !path.filename().native().starts_with("._") &&
            (path.extension() != ".txt" || (textHoldsTensors && path.filename() != "map_name_to_file.txt")))
            files.emplace_back(parseFileName(path.parent_path() == source ? fullFileName(path, fullNames)
                                                                          : path.lexically_relative(source).string()),
                               path);
    }
    std::ranges::sort(files, {}, [](const auto& file) { return std::tie(file.first.time, file.second); });

    Dump dump{.path = folder, .isInExecutionOrder = true};
    std::map<std::pair<std::string, std::optional<int>>, size_t>
        runs; // A node dumped again belongs to the next sample.
    for (const auto& [parsed, path] : files) {
        if (parsed.isInput && parsed.slot)
            continue; // A node's inputs are other nodes' outputs over again.
        auto entry = within(path.filename().string(), [&] { return readEntry(path, parsed, model); });
        if (!entry)
            continue;
        const size_t sample = parsed.time > 0 ? runs[{parsed.name, parsed.slot}]++ : 0;
        dump.samples.resize(std::max(dump.samples.size(), sample + 1));
        dump.samples[sample].push_back(std::move(*entry));
        dump.isInExecutionOrder &= parsed.time > 0;
    }
    return dump;
}

} // namespace

Dump readDumpFolder(const fs::path& folder, const Model& model)
{
    std::map<int64_t, fs::path> sampleFolders;
    std::vector<std::string> stages;
    for (const fs::directory_entry& child : fs::directory_iterator(folder)) {
        if (const auto number = sampleNumber(child.path().filename()); number && child.is_directory())
            sampleFolders[*number] = child;
        if (child.is_directory() && isRknnStage(child))
            stages.push_back(child.path().filename());
    }
    if (!stages.empty())
        throw Error("holds a dump in each of {}; name one of those folders", joined(stages));
    Dump dump = sampleFolders.empty() ? readFiles(folder, model) : Dump{.path = folder};
    for (const auto& [number, path] : sampleFolders)
        dump.samples.append_range(within(path.filename().string(), [&] { return readFiles(path, model); }).samples);
    if (dump.samples.empty())
        throw Error("holds no tensor files (.npy, .pb, .tensorproto, .bin or .raw)");
    return dump;
}

std::optional<DumpEntry> readTensorFile(const fs::path& path, const Model& model)
{
    return readEntry(path, parseFileName(path.filename()), model);
}

} // namespace opscope
