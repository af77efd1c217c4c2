#include "core/graph/test_data.h"
#include "core/system/text_file.h"
#include "tests/support/examples.h"

#include <QTest>

using namespace opscope;

/// ONNX's own test data, on our kernels alone.
class ConformanceTest : public QObject {
    Q_OBJECT

    /// Empty if it passes, under the tolerance that ONNX's own runner uses.
    std::string failureIn(const std::filesystem::path& folder) const
    {
        try {
            const auto data = folder / "test_data_set_0";
            const PlanPtr plan =
                planOf({.model = folder / "model.onnx",
                        .inputs = {std::filesystem::exists(data / "input_0.pb") ? std::vector{data.string()}
                                                                                : std::vector<std::string>()},
                        .allowsFallback = false},
                       m_environment);
            for (const auto& [index, output] :
                 runToEnd(plan->program, plan->inputs.samples[0]) | std::views::enumerate) {
                const Datum expected = readTestDatum(data / formatted("output_{}.pb", index),
                                                     plan->model()[plan->model().main().outputs[index]].declared);
                const Assessment assessment = assess(
                    output,
                    {.value = expected, .tolerance = {1e-7, output.dtype() == DType::BFloat16 ? 1.0 / 64 : 1e-3}},
                    Rounding::None, {}, {});
                if (!assessment.isWithin || (output.isTensor() && output.dtype() != expected.dtype()))
                    return formatted("output {}, {}: {} off by up to {} {}", index, toString(output),
                                     assessment.metrics.outOfTolerance, assessment.metrics.maxAbs,
                                     assessment.metrics.incomparable);
            }
            return {};
        } catch (const Error& failure) {
            return failure.what();
        }
    }

    Environment m_environment = testEnvironment();

private slots:
    void passesAllButTheKnownGaps_data()
    {
        QTest::addColumn<QString>("suite");
        for (const char* suite : {"node", "pytorch-converted", "pytorch-operator"})
            QTest::newRow(suite) << suite;
    }

    void passesAllButTheKnownGaps()
    {
        QFETCH(QString, suite);
        const std::vector<std::string> gaps = readLines("ops/known_gaps.txt");
        std::vector<std::string> surprises;
        int passed = 0;
        int all = 0;
        for (const auto& folder : std::filesystem::directory_iterator(
                 std::filesystem::path(qgetenv("ONNX_TEST_DATA").toStdString()) / suite.toStdString())) {
            const std::string name = suite.toStdString() + "/" + folder.path().filename().string();
            const std::string failure = failureIn(folder);
            if (failure.empty() == std::ranges::contains(gaps, name))
                surprises.push_back(name + ": " + (failure.empty() ? "passes now; take it off the list" : failure));
            passed += failure.empty() ? 1 : 0;
            ++all;
        }
        qInfo("%d of %d pass", passed, all);
        for (const std::string& surprise : surprises)
            qInfo("%s", surprise.c_str());
        QVERIFY(passed > 0 && surprises.empty());
    }
};

QTEST_GUILESS_MAIN(ConformanceTest)
#include "conformance_test.moc"
