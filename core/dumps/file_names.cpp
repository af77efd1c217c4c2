#include "core/dumps/file_names.h"

#include "core/tensor/layout.h"

#include <regex>

namespace opscope {
namespace {

/// Which of the pattern's groups holds each fact; 0 for none.
struct NamingRule {
    std::regex pattern;
    int name = 0;
    int time = 0;
    int direction = 0;
    int slot = 0;
    int position = 0;
    int details = 0; ///< Shape, dtype and format, in any order, between dots.
};

const std::vector<NamingRule>& namingRules()
{
    static const std::vector<NamingRule> rules{
        // ONNX's test data
        {.pattern = std::regex(R"(((in|out)put)_(\d{1,6})\.pb)"), .direction = 1, .position = 3},
        // Ascend and MindSpore: type.node.task[.stream].time.direction.slot[.details]
        {.pattern = std::regex(R"([^.]+\.(.+?)(?:\.\d+){1,2}\.(\d{1,18})\.(input|output)\.(\d{1,6})(.*)\.(?:npy|bin))"),
         .name = 1,
         .time = 2,
         .direction = 3,
         .slot = 4,
         .details = 5},
        // msprobe's ONNX side: node.slot.microseconds
        {.pattern = std::regex(R"((.+)\.(\d{1,6})\.(\d{13,18})\.npy)"), .name = 1, .time = 3, .slot = 2},
        // QNN, RKNN, ONNX Runtime and plain folders: the tensor's name
        {.pattern = std::regex(R"((.+?)(?:_native)?\.\w+)"), .name = 1},
    };
    return rules;
}

DType dtypeNamed(std::string word)
{
    std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
    for (int number = 1; number <= static_cast<int>(DType::BFloat16); ++number) {
        if (word == nameOf(DType(number)) || (word == "float" && DType(number) == DType::Float32))
            return DType(number);
    }
    return DType::Undefined;
}

void readDetails(std::string_view details, FileName& parsed)
{
    static const std::regex sizes(R"(\d{1,12}([_x]\d{1,12})*)");
    Shape shape;
    for (const auto part : std::views::split(details, '.')) {
        std::string word(part.begin(), part.end());
        if (layoutNamed(word)) {
            parsed.format = word;
        } else if (dtypeNamed(word) != DType::Undefined) {
            parsed.dtype = dtypeNamed(word);
        } else if (std::regex_match(word, sizes)) {
            std::ranges::replace(word, 'x', '_');
            for (const auto size : std::views::split(word, '_'))
                shape.push_back(std::stoll(std::string(size.begin(), size.end())));
        }
    }
    if (parsed.dtype != DType::Undefined && !shape.empty())
        parsed.shape = shape;
}

} // namespace

FileName parseFileName(const std::string& fileName)
{
    for (const NamingRule& rule : namingRules()) {
        std::smatch groups;
        if (!std::regex_match(fileName, groups, rule.pattern))
            continue;
        FileName parsed{.name = groups[rule.name], .isInput = rule.direction > 0 && groups[rule.direction] == "input"};
        if (rule.time > 0)
            parsed.time = std::stoll(groups[rule.time]);
        if (rule.slot > 0)
            parsed.slot = std::stoi(groups[rule.slot]);
        if (rule.position > 0)
            parsed.position = std::stoul(groups[rule.position]);
        if (rule.details > 0)
            readDetails(groups.str(rule.details), parsed);
        return parsed;
    }
    return {.name = fileName};
}

std::optional<int64_t> sampleNumber(const std::string& folderName)
{
    static const std::regex pattern(R"((?:test_data_set|Result)_(\d{1,9}))");
    std::smatch groups;
    return std::regex_match(folderName, groups, pattern) ? std::optional<int64_t>(std::stoll(groups[1])) : std::nullopt;
}

bool isRknnStage(const std::filesystem::path& folder)
{
    const auto name = (folder / "").parent_path().filename();
    return name == "golden" || name == "simulator" || name == "runtime";
}

} // namespace opscope
