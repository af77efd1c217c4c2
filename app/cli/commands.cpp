#include "app/cli/commands.h"

#include "app/terminal.h"
#include "core/diagnose/static_warnings.h"
#include "core/graph/model_file.h"
#include "core/job/debugger.h"
#include "core/job/destination.h"
#include "core/job/recorder.h"
#include "core/job/reproducer.h"
#include "core/report/csv_report.h"
#include "core/report/html_report.h"
#include "core/report/json_report.h"
#include "core/report/model_summary.h"
#include "core/report/operator_guide.h"
#include "core/report/text_report.h"
#include "core/system/output_file.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

namespace fs = std::filesystem;

/// Before the work, not after it.
ModelPtr loadAndCheckDestinations(const Options& options)
{
    ModelPtr model = loadModel(options.request.model);
    for (const fs::path& path :
         {options.json, options.csv, options.html, options.fix, options.profile, options.output}) {
        requireUnread(path, options.request, *model);
        if (std::error_code missing;
            !path.empty() && path != options.output && !fs::is_directory(fs::absolute(path).parent_path(), missing))
            throw Error("{}: cannot be written: its folder does not exist", path.string());
    }
    return model;
}

PlanPtr planFor(const Options& options, const Request& request, const Environment& environment)
{
    return prepare(request, loadAndCheckDestinations(options), nullptr, environment);
}

void runWithProgress(Debugger& debugger, const Debugger::Observer& observer = {})
{
    ProgressBar bar;
    debugger.runToEnd([&](const StepResult& step) {
        bar.show(debugger.progress(), debugger.results().plan->model()[step.site.node].opType);
        if (observer)
            observer(step);
    });
}

} // namespace

ExitStatus infoCommand(const Options& options, const Environment& environment)
{
    const ModelPtr model = loadAndCheckDestinations(options);
    const auto analysis = analyze(*model, options.request.assumptions, environment);
    std::vector<Problem> problems = structuralProblems(*model, *analysis);
    problems.append_range(weightProblems(*model, environment.workers));
    print(modelSummary(*model, *analysis, problems));
    for (const auto& [reason, nodes] : unsupportedNodes(*model, *environment.backends->get(options.request.backend)))
        print(formatted("{} cannot run {}: {}\n", options.request.backend, counted(std::ssize(nodes), "node"), reason));
    if (!options.json.empty())
        writeFile(options.json, jsonInfo(*model, *analysis, problems));
    requireRunnable(*model);
    return NoFinding;
}

ExitStatus runCommand(const Options& options, const Environment& environment)
{
    if (options.allLayers && !options.output.empty() && options.output.extension() != ".npz")
        throw Error("--all-layers saves to an .npz; a folder of test data holds only outputs");
    const PlanPtr plan = planFor(options, options.request, environment);
    Recorder recorder(*plan, options.allLayers && !options.output.empty());
    Debugger debugger(plan, environment);
    runWithProgress(debugger, [&](const StepResult& step) { recorder.record(step); });

    const Results& results = debugger.results();
    if (options.allLayers && options.output.empty())
        print(layerTable(results) + "\n");
    std::vector<std::vector<std::string>> outputs;
    for (const auto& [name, datum] : recorder.outputs())
        outputs.push_back({name, toString(datum), datum.isTensor() ? previewOf(datum.tensor(), 5) : ""});
    print(alignColumns(outputs));
    double seconds = 0;
    for (const Layer& layer : results.layers)
        seconds += layer.slot == 0 ? layer.record.seconds : 0;
    print(formatted("\n{} took {:.1f} ms on {}.\n", counted(static_cast<int64_t>(debugger.position()), "step"),
                    1000 * seconds, results.layers.empty() ? "nothing" : deviceCounts(results)));
    for (const std::string& notice : allNotices(results))
        print(notice + "\n");
    if (!options.output.empty())
        recorder.save(options.output);
    if (!options.profile.empty())
        writeFile(options.profile, jsonProfile(results));
    return NoFinding;
}

ExitStatus diffCommand(const Options& options, const Environment& environment)
{
    Request request = options.request;
    if (request.reference.empty())
        request.reference = trustedBackend;
    Debugger debugger(planFor(options, request, environment), environment);
    runWithProgress(debugger);
    const Results& results = debugger.results();
    results.requireComparison();
    print((options.allLayers ? layerTable(results) + "\n" : "") + textReport(results));

    const std::optional<Repair> repair =
        options.fix.empty() ? std::nullopt : writeRepair(results, options.fix, environment);
    if (!options.fix.empty())
        print("\n" + (repair ? textReport(*repair)
                             : formatted("There is no confirmed fault of the model to repair, so {} was not written.\n",
                                         options.fix.string())));
    if (!options.json.empty())
        writeFile(options.json, jsonReport(results, repair));
    if (!options.csv.empty())
        writeFile(options.csv, csvReport(results));
    if (!options.html.empty())
        writeFile(options.html, htmlReport(results));
    return results.findings.empty() ? NoFinding : Findings;
}

ExitStatus extractCommand(const Options& options, const Environment& environment)
{
    const PlanPtr plan = planFor(options, options.request, environment);
    const Node& first = findNode(plan->model(), options.name);
    const int64_t nodes = writeReproducer(
        *plan, first, options.lastNode.empty() ? first : findNode(plan->model(), options.lastNode), options.output);
    print(formatted("Wrote {} to {}, with inputs and expected outputs in test_data_set_0.\n", counted(nodes, "node"),
                    (options.output / "model.onnx").string()));
    for (const std::string& notice : plan->notices)
        print(notice + "\n");
    return NoFinding;
}

ExitStatus rankCommand(const Options& options, const Environment& environment)
{
    const PlanPtr plan = planFor(options, options.request, environment);
    const PrecisionRanking ranking = rankByPrecision(*plan, environment, options.goal);
    print(textReport(plan->model(), ranking) + "\n");
    for (const std::string& notice : plan->notices)
        print(notice + "\n");
    if (!options.json.empty())
        writeFile(options.json, jsonRanking(plan->model(), ranking));
    return NoFinding;
}

ExitStatus opsCommand(const Options& options, const Environment& environment)
{
    const std::vector<OperatorGuide> guides = findOperators(options.name, *environment.backends);
    if (guides.empty())
        throw Error("no operator is called '{}' in ONNX, PyTorch, TensorFlow or MindSpore", options.name);
    print(textGuide(guides));
    return NoFinding;
}

ExitStatus backendsCommand(const Options& /*options*/, const Environment& environment)
{
    std::vector<std::vector<std::string>> rows;
    for (const BackendCatalog::Entry& entry : environment.backends->entries())
        rows.push_back({entry.name, entry.describe(environment.backends->probe(entry.name))});
    print(alignColumns(rows));
    return NoFinding;
}

} // namespace opscope
