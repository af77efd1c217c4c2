#include "core/system/text_file.h"
#include "tests/support/examples.h"

#include <QDirIterator>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTest>

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

using namespace opscope;

class CommandLineTest : public QObject {
    Q_OBJECT

    /// Gives the exit status, and leaves both streams in `m_output`.
    int opscope(const QString& arguments, const std::function<void()>& inChild = {})
    {
        QProcess process;
        process.setChildProcessModifier(inChild);
        QProcessEnvironment environment; // As on a machine with no display and nothing activated.
        environment.insert("HOME", path(""));
        for (const char* name : {"LSAN_OPTIONS", "TSAN_OPTIONS"})
            environment.insert(name, qEnvironmentVariable(name));
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(path(""));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(qEnvironmentVariable("OPSCOPE_PROGRAM"), QProcess::splitCommand(arguments));
        process.waitForFinished(-1);
        m_output = process.readAll();
        return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

    QString path(const char* name) const { return QString::fromStdString(m_scratch / name); }
    QJsonDocument json(const char* name) const
    {
        return QJsonDocument::fromJson(QByteArray::fromStdString(readText(m_scratch / name)));
    }

    Scratch m_scratch;
    QString m_output;

private slots:
    void initTestCase()
    {
        m_scratch.model("right.onnx", classifier);
        m_scratch.model("wrong.onnx", classifierWithWrongPads());
        m_scratch.write("map.json", R"({"version": 1, "pairs": {}})");
        m_scratch.npz("given.npz", {tensorsOf(m_scratch.model("kept/model.onnx", classifier))[0]});
    }

    void aRightModelHasNoFinding()
    {
        QCOMPARE(opscope("diff right.onnx --json right.json"), 0);
        QVERIFY(m_output.startsWith("No finding") && m_output.contains("9 of 9 layers") &&
                m_output.contains("Random values"));
        QCOMPARE(json("right.json")["layers"][8]["ran_on"], "cpu");
    }

    void findsAndRepairsAFault()
    {
        QCOMPARE(opscope("run right.onnx --all-layers --save layers.npz --profile trace.json"), 0);
        QCOMPARE(json("trace.json")["traceEvents"].toArray().size(), 9);
        m_scratch.npz("input.npz", {tensorsOf(m_scratch / "right.onnx")[0]});
        QCOMPARE(opscope("diff wrong.onnx --input input.npz --reference layers.npz --json r.json --csv r.csv --html "
                         "r.html --fix fixed.onnx"),
                 1);
        const QJsonValue finding = json("r.json")["findings"][0];
        QVERIFY(finding["node"] == "pool" && finding["op_type"] == "MaxPool" && finding["tensor"] == "p" &&
                finding["confirmed"] == true);
        QCOMPARE(json("r.json")["schema"], 1);
        QCOMPARE(opscope("diff fixed.onnx --reference right.onnx"), 0);
    }

    void whatCannotBeDoneIsStatusTwo_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        QTest::newRow("no file") << "diff missing.onnx" << "missing.onnx: cannot be opened";
        QTest::newRow("no backend") << "run right.onnx --backend tpu" << "there is no backend 'tpu'";
        QTest::newRow("nothing compared") << "diff right.onnx --backend ort" << "nothing was compared";
        QTest::newRow("bad option") << "diff right.onnx --colour" << "--colour";
        QTest::newRow("bad shape") << "run right.onnx --shape x=1x2" << "cannot have the shape 1x2";
        QTest::newRow("over the model") << "diff wrong.onnx --reference right.onnx --fix wrong.onnx"
                                        << "never written over";
        QTest::newRow("over an input") << "run right.onnx --input x=given.npz --save given.npz" << "never written over";
        QTest::newRow("over the pair map") << "diff right.onnx --map map.json --json map.json" << "never written over";
        QTest::newRow("over the reference")
            << "extract wrong.onnx -r kept/model.onnx --node pool -o kept" << "never written over";
        QTest::newRow("no node") << "extract right.onnx --node nope --output out" << "has no node 'nope'";
        QTest::newRow("no display") << "right.onnx" << "there is no display";
    }

    void whatCannotBeDoneIsStatusTwo()
    {
        QFETCH(QString, arguments);
        QFETCH(QString, message);
        QCOMPARE(opscope(arguments), 2);
        QVERIFY2(m_output.contains(message), qPrintable(m_output));
    }

    void aFullDiskLeavesWhatWasThere()
    {
        const auto fillDisk = [] {
            std::signal(SIGXFSZ, SIG_IGN);
            const rlimit room{500, 500};
            setrlimit(RLIMIT_FSIZE, &room);
        };
        for (const auto& [arguments, file] : {std::pair{"diff right.onnx --json full/old.json", "old.json"},
                                              {"run right.onnx --all-layers --save full/old.npz", "old.npz"},
                                              {"diff wrong.onnx -r right.onnx --fix full/old.onnx", "old.onnx"},
                                              {"extract right.onnx --node fc -o full", "model.onnx"}}) {
            const auto old = m_scratch.write(std::string("full/") + file, "old");
            QCOMPARE(opscope(arguments, fillDisk), 2);
            QVERIFY2(m_output.contains("cannot be written"), qPrintable(m_output));
            QCOMPARE(readText(old), "old");
            remove(old);
            QVERIFY(!QDirIterator(path("full"), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories).hasNext());
        }
    }

    void anInterruptedWriteLeavesNothing()
    {
        // A pipe that nobody reads holds the command up, with the first of its files drafted.
        create_directories(m_scratch / "stopped");
        QCOMPARE(mkfifo((m_scratch / "stopped/model.onnx").c_str(), 0600), 0);
        const auto fileCount = [&] {
            return std::ranges::count_if(std::filesystem::recursive_directory_iterator(m_scratch / "stopped"),
                                         [](const auto& entry) { return entry.is_regular_file(); });
        };
        QProcess process;
        process.setUnixProcessParameters(QProcess::UnixProcessFlag::ResetSignalHandlers);
        process.start(qEnvironmentVariable("OPSCOPE_PROGRAM"),
                      {"extract", path("right.onnx"), "--node", "fc", "-o", path("stopped")});
        QTRY_COMPARE_WITH_TIMEOUT(fileCount(), 2, 60000);
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(fileCount(), 0);
    }

    /// In a console block, `$` starts a command, and what it prints follows. `…` stands for anything.
    void theManualsExamplesPrintWhatItShows()
    {
        create_directory_symlink(std::filesystem::absolute("../resources/examples"), m_scratch / "examples");
        create_directory_symlink(std::filesystem::absolute("../resources"), m_scratch / "resources");
        QString manual = QString::fromStdString(readText("../README.md"));
        for (const QFileInfo& page : QDir("../docs").entryInfoList({"*.md"}))
            manual += QString::fromStdString(readText(page.filesystemFilePath()));
        int commands = 0;
        const QRegularExpression example(R"(^\$ opscope (.*)\n((?:(?!\$ |```).*\n)*))",
                                         QRegularExpression::MultilineOption);
        for (const QRegularExpressionMatch& match : example.globalMatch(manual)) {
            QCOMPARE(opscope(match.captured(1)), match.captured(2).startsWith("1 finding") ? 1 : 0);
            QStringList parts = match.captured(2).trimmed().split(u'…');
            std::ranges::transform(parts, parts.begin(),
                                   [](const QString& part) { return QRegularExpression::escape(part.trimmed()); });
            QVERIFY2(m_output.contains(
                         QRegularExpression("^" + parts.join(".*"), QRegularExpression::DotMatchesEverythingOption)),
                     qPrintable(m_output));
            ++commands;
        }
        QCOMPARE(commands, manual.count("\n$ "));
        QVERIFY(commands > 0);
    }

    void describesModelsOperatorsAndBackends()
    {
        QCOMPARE(opscope("info right.onnx --json info.json"), 0);
        QCOMPARE(json("info.json")["inputs"][0]["format"], "NCHW");
        QCOMPARE(opscope("ops torch.nn.Linear"), 0);
        QVERIFY(m_output.contains("Gemm"));
        QCOMPARE(opscope("ops AllGather"), 0);
        QVERIFY(m_output.contains("communication"));
        QCOMPARE(opscope("backends"), 0);
        QVERIFY(m_output.contains("cpu:f64"));
    }

    void aMissingGpuIsNeverReplacedByTheProcessor()
    {
        QCOMPARE(opscope("backends"), 0);
        const bool isMissing = m_output.contains("Not available");
        QCOMPARE(opscope("diff right.onnx --backend cuda"), isMissing ? 2 : 0);
        QVERIFY2(m_output.contains(isMissing ? "cuda cannot run here" : "Ran on   cuda 9"), qPrintable(m_output));
    }

    void labelsTheSimulatedNpu()
    {
        QCOMPARE(opscope("diff right.onnx --backend npu --npu-target edge --no-fusion --json npu.json --csv npu.csv "
                         "--html npu.html"),
                 0);
        const QJsonValue layer = json("npu.json")["layers"][0];
        QVERIFY(layer["ran_on"] == "npu" && layer["simulated"] == true && layer["physical"]["layout"] == "NC1HWC0" &&
                layer["estimated"]["cycles"].toDouble() > 0);
        for (const std::string& text :
             {m_output.toStdString(), readText(m_scratch / "npu.csv"), readText(m_scratch / "npu.html")})
            QVERIFY(text.contains("npu (simulated)"));
        QCOMPARE(opscope("rank right.onnx --backend npu:int8 --json rank.json"), 0);
        QCOMPARE(json("rank.json")["steps"].toArray().size(), 3);
    }

    void drawsWithNoDisplay()
    {
        for (const char* file : {"graph.svg", "graph.pdf", "graph.png"})
            QCOMPARE(opscope(QString("render right.onnx --output ") + file), 0);
        QVERIFY(readText(m_scratch / "graph.svg").contains("MaxPool"));
        QVERIFY(QImage(path("graph.png")).height() > 1000);
        QCOMPARE(opscope("wrong.onnx --reference right.onnx --screenshot window.png"), 1);
        QVERIFY(!QImage(path("window.png")).isNull());
    }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
