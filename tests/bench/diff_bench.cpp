// Repeats a run or a diff in one process, as Restart does in the window, and prints each round's seconds.

#include "app/process.h"
#include "app/request_options.h"
#include "app/terminal.h"
#include "core/graph/model_file.h"
#include "core/job/debugger.h"

#include <CLI/CLI.hpp>

using namespace opscope;

int main(int count, char** arguments)
{
    try {
        CLI::App app;
        Request request;
        int rounds = 5;
        app.add_option("MODEL", request.model)->required();
        app.add_option("--rounds", rounds);
        addInputOptions(app, request);
        addComparisonOptions(app, request);
        CLI11_PARSE(app, count, arguments);

        const Environment environment = startEnvironment();
        const PlanPtr plan = prepare(request, loadModel(request.model), nullptr, environment);
        for (int round = 0; round < rounds; ++round) {
            const auto start = std::chrono::steady_clock::now();
            Debugger(plan, environment).runToEnd();
            print(
                formatted("{:.4f}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
        }
        return 0;
    } catch (const std::exception& failure) {
        return reportFailure(failure);
    }
}
