// Times the window on one model, and prints the milliseconds as JSON. See docs/performance.md.

#include "app/process.h"
#include "app/request_options.h"
#include "app/terminal.h"
#include "views/common/flat_style.h"
#include "views/tensor/tensor_viewer.h"
#include "views/window/banner.h"
#include "views/window/main_window.h"

#include <QtWidgets>

#include <CLI/CLI.hpp>

using namespace opscope;

namespace {

double millisecondsOf(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void runUntil(const std::function<bool()>& isDone)
{
    while (!isDone())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

class Bench {
public:
    explicit Bench(Document& document) : m_document(document), m_window(document) {}

    std::string run(const Request& request)
    {
        time("open", [&] {
            m_document.open(request);
            m_window.show();
            runUntil([&] { return m_window.graph().scene() || m_window.banner().isError(); });
        });
        for (const char* action : {"unfold", "fold", "unfold"})
            time(action, [&] { trigger(action); });
        timeFrames();
        timeSearch();
        timeSteps();
        trigger("restart");
        time("pair, diff and diagnose", [&] { trigger("run"); });
        time("step back from the end", [&] { trigger("step_back"); });
        trigger("run");
        settle();
        timeViewer();
        for (const char* kind : {"html", "csv", "json"})
            timeSaving(formatted("save {}", kind), "saveReport", kind);
        timeSaving("save the repair", "saveRepair", "onnx");
        return "{" + joined(m_figures) + "}\n";
    }

private:
    void record(std::string_view name, double milliseconds)
    {
        m_figures.push_back(formatted("\"{}\": {}", name, milliseconds));
    }

    void trigger(const char* action) { m_window.findChild<QAction*>(action)->trigger(); }

    void settle()
    {
        runUntil([&] { return !m_window.isBusy(); });
        QCoreApplication::processEvents();
        if (m_window.banner().isError())
            throw Error("{}", m_window.banner().message().toStdString());
    }

    /// From a command to the painted result.
    void time(std::string_view name, const std::function<void()>& start)
    {
        settle();
        record(name, millisecondsOf([&] {
                   start();
                   settle();
               }));
    }

    /// Frames that zoom from close up to the whole graph, panning as they go.
    void timeFrames()
    {
        constexpr int frames = 200;
        GraphView& graph = m_window.graph();
        graph.fit();
        const double smallest = graph.scale();
        const QRectF bounds = graph.scene()->bounds();
        double slowest = 0;
        for (int frame = 0; frame < frames; ++frame) {
            const double share = frame / (frames - 1.0);
            graph.pin({bounds.center().x(), bounds.height() * (0.2 + 0.6 * share)}, graph.rect().center(),
                      2 * std::pow(smallest / 2, share));
            slowest = std::max(slowest, millisecondsOf([&] { graph.repaint(); }));
        }
        record("slowest frame", slowest);
        trigger("actualSize");
    }

    void timeSearch()
    {
        auto* field = m_window.findChild<QLineEdit*>("search");
        QEventLoop loop;
        QObject::connect(m_window.findChild<QTreeView*>("outline")->model(), &QAbstractItemModel::modelReset, &loop,
                         &QEventLoop::quit);
        time("search", [&] {
            field->setText("^Add$ float32");
            loop.exec();
        });
        field->clear();
    }

    /// Our kernel's time is taken off. The reference's step and the comparison count.
    void timeSteps()
    {
        RunController& run = m_window.run();
        std::vector<double> times;
        for (int step = 0; step < 60 && !run.results().isComplete; ++step) {
            const double total = millisecondsOf([&] {
                run.step();
                runUntil([&] { return !run.isBusy(); });
                QCoreApplication::processEvents();
            });
            settle();
            if (step > 0)
                times.push_back(total - 1000 * run.results().layers.back().record.seconds);
        }
        std::ranges::sort(times);
        record("median step, less its kernel", times[times.size() / 2]);
        record("slowest step", times.back());
        const size_t position = run.position();
        run.resume();
        runUntil([&] { return run.position() > position || !run.isBusy(); });
        record("pause", millisecondsOf([&] {
                   run.pause();
                   runUntil([&] { return !run.isBusy(); });
               }));
    }

    void timeViewer()
    {
        time("view the first tensor", [&] {
            const Layer& first = m_window.run().results().layers.front();
            m_document.select({first.site.node, first.value});
            emit m_window.graph().tensorActivated();
            runUntil(
                [&] { return m_window.findChild<TensorViewer*>() && m_window.findChild<TensorViewer*>()->tensors(); });
        });
        NewTensor large(DType::Float32, {10000, 10000});
        std::iota(large.data<float>(), large.data<float>() + large.count(), 0.0F);
        TensorViewer viewer(m_document.environment().workers);
        viewer.resize(1400, 500);
        viewer.show();
        time("view 100 million elements", [&] {
            viewer.display("large", {}, [large] { return std::pair<Datum, Datum>(large, large); });
            runUntil([&] { return viewer.tensors() != nullptr; });
        });
        time("repaint them", [&] { viewer.repaint(); });
    }

    /// From the file dialog's closing.
    void timeSaving(std::string_view name, const char* action, const char* suffix)
    {
        const QString path = QString::fromStdString(m_document.model().path) + ".saved." + suffix;
        QFile::remove(path);
        QTimer::singleShot(0, [&] {
            auto* dialog = m_window.findChild<QFileDialog*>();
            dialog->findChild<QLineEdit*>()->setText(path);
            static_cast<QDialog*>(dialog)->accept();
        });
        trigger(action);
        record(name, millisecondsOf([&] {
                   runUntil([&] { return m_window.banner().message().contains(path) || m_window.banner().isError(); });
               }));
    }

    Document& m_document;
    MainWindow m_window;
    std::vector<std::string> m_figures;
};

} // namespace

int main(int count, char** arguments)
try {
    CLI::App app;
    Request request{.reference = trustedBackend};
    app.add_option("MODEL", request.model)->required();
    addInputOptions(app, request);
    addComparisonOptions(app, request);
    CLI11_PARSE(app, count, arguments);

    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(count, arguments);
    QApplication::setStyle(new FlatStyle);
    MainWindow::applyTheme();
    Document document(startEnvironment());
    print(Bench(document).run(request));
    return 0;
} catch (const std::exception& failure) {
    return reportFailure(failure);
}
