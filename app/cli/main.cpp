#include "app/cli/commands.h"
#include "core/system/installation.h"

#include <CLI/CLI.hpp>
#include <unistd.h>

#include <cstring>

using namespace opscope;

namespace {

using Command = ExitStatus (*)(const Options&, const Environment&);

/// The window lives in its own program, so that this one starts without loading Qt.
[[noreturn]] void handOverToWindow(char** arguments)
{
    std::string program = installationFolder() / "bin/opscope-gui";
    arguments[0] = program.data();
    execv(program.c_str(), arguments);
    throw Error("{}: cannot be started: {}", program, std::strerror(errno));
}

void define(CLI::App& app, Options& options, Command& chosen)
{
    const auto add = [&](const char* name, const char* help, Command command) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
    };
    const auto addWithModel = [&](const char* name, const char* help, Command command) -> CLI::App& {
        CLI::App& added = add(name, help, command);
        added.add_option("MODEL", options.request.model, "An .onnx file")->required();
        addInputOptions(added, options.request);
        addLibraryOptions(added, options.libraries);
        return added;
    };
    add("view", "Open the window (the default)", nullptr);

    addWithModel("info", "Summarize a model and list its static warnings", infoCommand)
        .add_option("--json", options.json, "Also write that, with every TensorDesc")
        ->type_name("FILE");

    CLI::App& run = addWithModel("run", "Run a model and show or save its outputs", runCommand);
    run.add_option("--save", options.output, "To an .npz, or else to a folder of output_K.pb")->type_name("PATH");
    run.add_flag("--all-layers", options.allLayers, "Every layer, not only the outputs");
    run.add_option("--profile", options.profile, "Write each step's time as a trace for Perfetto")->type_name("FILE");

    CLI::App& diff =
        addWithModel("diff", "Compare every layer with a reference, and name the cause of each fault", diffCommand);
    addComparisonOptions(diff, options.request);
    diff.add_flag("--all-layers", options.allLayers, "Print the table of every layer");
    diff.add_option("--json", options.json, "Write the findings and every layer's figures")->type_name("FILE");
    diff.add_option("--csv", options.csv, "Write the table of layers")->type_name("FILE");
    diff.add_option("--html", options.html, "Write one page to attach to a bug report")->type_name("FILE");
    diff.add_option("--fix", options.fix, "Write the model with its confirmed repairs, and run it again")
        ->type_name("OUT.onnx");

    CLI::App& extract = addWithModel("extract", "Write a node or a range as a small model, with its inputs and outputs",
                                     extractCommand);
    addComparisonOptions(extract, options.request);
    extract.add_option("--node", options.name, "The first node")->required()->type_name("NAME");
    extract.add_option("--to", options.lastNode, "The last node")->type_name("NAME");
    extract.add_option("-o,--output", options.output)->required()->type_name("DIR");

    CLI::App& rank = addWithModel(
        "rank", "Rank the steps by what their rounding costs, and propose which to keep in higher precision",
        rankCommand);
    rank.add_option("--goal", options.goal, "The outputs' relative error to reach; half of today's by default")
        ->check(CLI::NonNegativeNumber.description(""));
    rank.add_option("--json", options.json, "Write every step's cost")->type_name("FILE");

    add("render", "Draw a model to an .svg, .png or .pdf", nullptr);
    add("ops", "Explain an operator, found by its ONNX or framework name", opsCommand).add_option("NAME", options.name);
    addLibraryOptions(add("backends", "List the backends", backendsCommand), options.libraries);
}

int run(int count, char** arguments)
{
    CLI::App app("A debugger for ONNX models.", "opscope");
    app.set_version_flag("--version", "opscope " OPSCOPE_VERSION);
    app.footer("Exit status: 0 no finding, 1 findings, 2 could not do the job.");
    Options options;
    Command command = nullptr;
    define(app, options, command);

    const std::string first = count > 1 ? arguments[1] : "view";
    const bool isOurs = first == "-h" || first == "--help" || first == "--version" ||
                        (app.get_subcommand_no_throw(first) && first != "view" && first != "render");
    if (!isOurs && first != "view" && first != "render" && first.find_first_of("./-") == first.npos &&
        !std::filesystem::exists(first))
        throw Error("'{}' is neither a command nor a file; see opscope --help", first);
    if (!isOurs)
        handOverToWindow(arguments);
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& failure) {
        return app.exit(failure) == 0 ? NoFinding : CouldNotDoIt;
    }
    return command(options, startEnvironment(options.libraries));
}

} // namespace

int main(int count, char** arguments)
{
    try {
        return run(count, arguments);
    } catch (const std::exception& failure) {
        return reportFailure(failure);
    }
}
