// Times a model's steps on cpu and on ort, by operator type, beside a warm run of the whole graph on ONNX Runtime.

#include "app/process.h"
#include "app/request_options.h"
#include "app/terminal.h"
#include "backends/ort/ort_values.h"
#include "core/graph/model_file.h"
#include "core/report/text_report.h"

#include <CLI/CLI.hpp>

using namespace opscope;

namespace {

constexpr int rounds = 9;

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

/// The median milliseconds of each operator type, and of "all".
std::map<std::string, double> timeSteps(const Plan& plan)
{
    std::map<std::string, std::vector<double>> times;
    for (int round = 0; round < rounds; ++round) {
        for (Execution run(plan.program, plan.inputs.samples[0]); !run.finished();) {
            const std::string& opType = run.node().opType;
            const double milliseconds = 1000 * run.step().record.seconds;
            for (const std::string& key : {opType, std::string("all")}) {
                times[key].resize(rounds);
                times[key][round] += milliseconds;
            }
        }
    }
    std::map<std::string, double> medians;
    for (const auto& [key, values] : times)
        medians[key] = medianOf(values);
    return medians;
}

/// As its users run it, with its own arena and spinning threads, but with no rewriting.
double timeWholeGraph(const Plan& plan, int threads)
{
    const Ort::Env env;
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(threads).SetGraphOptimizationLevel(ORT_DISABLE_ALL);
    Ort::Session session(env, plan.model().path.c_str(), options);
    Ort::IoBinding binding(session);
    for (const auto& [name, input] : std::views::zip(session.GetInputNames(), plan.inputs.samples[0]))
        binding.BindInput(name.c_str(), toOrt(input));
    for (const std::string& name : session.GetOutputNames())
        binding.BindOutput(name.c_str(), Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault));
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        session.Run(Ort::RunOptions(), binding);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return medianOf(times);
}

} // namespace

int main(int count, char** arguments)
try {
    CLI::App app;
    Request request;
    app.add_option("MODEL", request.model)->required();
    addInputOptions(app, request);
    CLI11_PARSE(app, count, arguments);

    const Environment environment = startEnvironment();
    const ModelPtr model = loadModel(request.model);
    const PlanPtr plan = prepare(request, model, nullptr, environment);
    const auto ours = timeSteps(*plan);
    request.backend = trustedBackend;
    auto theirs = timeSteps(*prepare(request, model, nullptr, environment));

    std::vector<std::pair<std::string, double>> slowest(std::from_range, ours);
    std::ranges::sort(slowest, std::greater(), &std::pair<std::string, double>::second);
    std::vector<std::vector<std::string>> rows{{"ms", plan->request.backend, trustedBackend}};
    for (const auto& [opType, milliseconds] : slowest)
        rows.push_back({opType, formatted("{:.2f}", milliseconds), formatted("{:.2f}", theirs[opType])});
    rows.insert(rows.begin() + 1,
                {"whole graph", "", formatted("{:.2f}", timeWholeGraph(*plan, environment.workers.count()))});
    print(alignColumns(rows));
    return 0;
} catch (const std::exception& failure) {
    return reportFailure(failure);
}
