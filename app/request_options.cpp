#include "app/request_options.h"

#include <CLI/CLI.hpp>

namespace opscope {
namespace {

void addShape(const std::string& text, Assumptions& assumptions)
{
    const size_t split = text.rfind('=');
    const auto shape = split == text.npos ? std::nullopt : parseShape(text.substr(split + 1));
    if (!shape)
        throw CLI::ValidationError("--shape", "'" + text + "' is not of the form NAME=1x3x224x224");
    assumptions.inputShapes[text.substr(0, split)] = *shape;
}

void addDimension(const std::string& text, Assumptions& assumptions)
{
    const size_t split = text.rfind('=');
    const auto size = split == text.npos ? std::nullopt : parseShape(text.substr(split + 1));
    if (!size || size->size() != 1)
        throw CLI::ValidationError("--dim", "'" + text + "' is not of the form NAME=8");
    assumptions.dimensions[text.substr(0, split)] = size->front();
}

/// An option that takes one value each time that it is given.
CLI::Option* addRepeatable(CLI::App& command, const std::string& name, const std::string& help,
                           const std::function<void(const std::string&)>& add)
{
    return command.add_option_function<std::string>(name, add, help)->trigger_on_parse();
}

} // namespace

void addInputOptions(CLI::App& command, Request& request)
{
    InputSources& inputs = request.inputs;
    addRepeatable(command, "-i,--input",
                  "An .npz, a test-data folder, or one input's tensor or image. Without it, inputs are random",
                  [&](const std::string& source) { inputs.files.push_back(source); })
        ->type_name("[NAME=]PATH");
    command.add_option("--seed", inputs.seed, "For random inputs");
    addRepeatable(command, "--shape", "An input's shape", [&](const std::string& text) {
        addShape(text, request.assumptions);
    })->type_name("NAME=1x3x224x224");
    addRepeatable(command, "--dim", "The size of a symbolic dimension", [&](const std::string& text) {
        addDimension(text, request.assumptions);
    })->type_name("NAME=SIZE");
    command.add_option("-b,--backend", request.backend, "Where the model runs; see `opscope backends`")
        ->capture_default_str();
    command.add_flag("!--no-fallback", request.allowsFallback,
                     "Fail on a node that the backend lacks, rather than run it elsewhere");

    const std::string npu = "The simulated NPU";
    SimulatorOptions& simulator = request.simulator;
    command.add_option("--npu-target", simulator.target, "ascend-910b-like, edge, or your own .json")
        ->type_name("NAME|FILE")
        ->group(npu);
    command.add_flag("!--no-fusion", simulator.fuses, "Run every node as a step of its own")->group(npu);
    command.add_flag("!--no-reuse", simulator.reuses, "Fetch the operands again for every tile")->group(npu);
    command.add_option("--calibration", simulator.calibration, "Inputs that set the int8 scales")
        ->type_name("DIR")
        ->group(npu);
    command.add_flag("!--per-tensor", simulator.isPerChannel, "One int8 scale for a weight, not one for each channel")
        ->group(npu);

    const std::string images = "Images become (pixel * scale - mean) / std";
    command.add_flag("--bgr", inputs.preprocessing.bgr, "The model wants blue first")->group(images);
    command.add_option("--scale", inputs.preprocessing.scale, "1/255 by default")->group(images);
    command.add_option("--mean", inputs.preprocessing.mean, "One value, or one for each channel with commas")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->group(images);
    command.add_option("--std", inputs.preprocessing.deviation, "Likewise")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->group(images);
}

void addComparisonOptions(CLI::App& command, Request& request)
{
    command
        .add_option("-r,--reference", request.reference,
                    "A backend (ort by default), another .onnx, or a framework's tensors")
        ->type_name("BACKEND|PATH");
    command.add_option("--dump", request.dump, "A device's tensors, to test instead of a backend")
        ->type_name("PATH")
        ->excludes("--backend");
    command
        .add_option_function<std::string>(
            "--map",
            [&](const std::string& path) {
                request.pairs = readPairMap(path);
                request.pairMapFile = path;
            },
            "Your own pairs of tensors, as JSON")
        ->type_name("FILE");
    command
        .add_option("--atol", request.tolerance.absolute,
                    "With --rtol, a fixed rule: |ours - theirs| <= atol + rtol * |theirs|")
        ->check(CLI::NonNegativeNumber.description(""));
    command.add_option("--rtol", request.tolerance.relative)->check(CLI::NonNegativeNumber.description(""));
}

void addLibraryOptions(CLI::App& command, UserLibraries& libraries)
{
    const std::string group = "Libraries for ONNX Runtime";
    command.add_option("--ort-library", libraries.runtime, "Your own libonnxruntime.so")
        ->type_name("FILE")
        ->group(group);
    for (const auto& [name, type, help, list] :
         {std::tuple("--provider-library", "FILE", "An execution provider's plugin", &libraries.providers),
          {"--provider-option", "KEY=VALUE", "For the provider that runs", &libraries.providerOptions},
          {"--op-library", "FILE", "Custom operators", &libraries.operators}})
        addRepeatable(command, name, help, [list](const std::string& text) { list->push_back(text); })
            ->type_name(type)
            ->group(group);
}

} // namespace opscope
