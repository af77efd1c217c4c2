#include "app/gui/render.h"
#include "app/process.h"
#include "app/request_options.h"
#include "core/system/installation.h"
#include "core/system/output_file.h"
#include "views/common/flat_style.h"
#include "views/common/translation.h"
#include "views/window/backends_dialog.h"
#include "views/window/banner.h"
#include "views/window/main_window.h"

#include <QApplication>
#include <QBuffer>
#include <QLoggingCategory>
#include <QTimer>

#include <CLI/CLI.hpp>

using namespace opscope;

namespace {

Q_LOGGING_CATEGORY(timing, "opscope.timing", QtWarningMsg)

struct ViewOptions {
    std::filesystem::path screenshot;
    UserLibraries libraries;
    bool diffs = false; ///< The user named a side to compare, so the diff starts by itself.
};

bool hasDisplay()
{
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

/// Runs the window until it has nothing left to do. One piece of work may start another, so it must be idle twice.
void waitUntilSettled(const MainWindow& window)
{
    QEventLoop loop;
    QTimer timer;
    int idleChecks = 0;
    QObject::connect(&timer, &QTimer::timeout, &loop, [&] {
        idleChecks = window.isBusy() ? 0 : idleChecks + 1;
        if (idleChecks == 2)
            loop.quit();
    });
    timer.start(5);
    loop.exec();
}

ExitStatus takeScreenshot(MainWindow& window, const ViewOptions& options)
{
    waitUntilSettled(window);
    QBuffer png;
    window.grab().save(&png, "PNG");
    writeFile(options.screenshot, png.data().toStdString());
    if (window.banner().isError())
        throw Error("{}", window.banner().message().toStdString());
    if (options.diffs)
        window.run().results().requireComparison();
    return window.run().results().findings.empty() ? NoFinding : Findings;
}

/// Libraries on the command line replace the saved ones. A saved one that has gone must not keep the window shut.
Environment environmentFor(const UserLibraries& given, QString& complaint)
{
    if (given != UserLibraries())
        return startEnvironment(given);
    try {
        return startEnvironment(BackendsDialog::savedLibraries());
    } catch (const Failure& failure) {
        complaint = BackendsDialog::tr("%1. See File > Backends.").arg(failure.what());
        return startEnvironment();
    }
}

int view(Request request, const ViewOptions& options, int count, char** arguments)
{
    if (!hasDisplay() && options.screenshot.empty())
        throw Error("there is no display for the window. `opscope diff` and `opscope render` need none. Try:\n"
                    "  opscope diff {} --reference {}",
                    (examplesFolder() / "digits_converted.onnx").string(),
                    (examplesFolder() / "digits_pytorch.npz").string());
    if (!hasDisplay())
        qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication::setOrganizationName("opscope");
    QApplication::setApplicationName("opscope");
    QApplication::setApplicationVersion(OPSCOPE_VERSION);
    QApplication::setDesktopFileName("opscope");
    QApplication application(count, arguments);
    installTranslation(&application);
    if (request.reference.empty())
        request.reference = trustedBackend;
    // The model loads while the window is being built.
    QString complaint;
    Document document(environmentFor(options.libraries, complaint));
    if (!request.model.empty())
        document.open(request);
    QApplication::setStyle(new FlatStyle);
    MainWindow::applyTheme();
    MainWindow window(document);
    if (!complaint.isEmpty())
        QObject::connect(
            &window.graph(), &GraphCanvas::sceneShown, &window, [&] { window.banner().showError(complaint); },
            Qt::SingleShotConnection);
    if (options.diffs)
        QObject::connect(&window.graph(), &GraphCanvas::sceneShown, &window.run(), &RunController::resume,
                         Qt::SingleShotConnection);
    // Benchmarks wait for this line.
    QObject::connect(&window.graph(), &GraphCanvas::sceneShown, [] { qCDebug(timing, "graph painted"); });
    window.show();
    return options.screenshot.empty() ? QApplication::exec() : takeScreenshot(window, options);
}

int run(int count, char** arguments)
{
    const std::string command = count > 1 ? arguments[1] : "";
    const int skipped = command == "view" || command == "render" ? 1 : 0;
    Request request;
    ViewOptions viewOptions;
    RenderOptions renderOptions;
    CLI::App app(command == "render" ? "Draw a model to a file." : "Open the window.",
                 command == "render" ? "opscope render" : "opscope view");
    app.set_version_flag("--version", "opscope " OPSCOPE_VERSION);
    CLI::Option* model = app.add_option("MODEL", request.model, "An .onnx file, or a workspace");
    addInputOptions(app, request);
    if (command == "render") {
        model->required()->description("An .onnx file");
        app.add_option("-o,--output", renderOptions.output, "An .svg, .png or .pdf")->required()->type_name("FILE");
        app.add_flag("--unfold", renderOptions.unfolds, "Every node, however large the model");
        app.add_flag("--dark", renderOptions.isDark, "On a dark ground");
    } else {
        addComparisonOptions(app, request);
        addLibraryOptions(app, viewOptions.libraries);
        app.add_option("--screenshot", viewOptions.screenshot,
                       "Save the window once the graph is drawn and any diff is done, and quit")
            ->type_name("FILE.png");
    }
    try {
        app.parse(count - skipped, arguments + skipped);
    } catch (const CLI::ParseError& failure) {
        return app.exit(failure) == 0 ? NoFinding : CouldNotDoIt;
    }

    int programOnly = 1; // Qt would take some of our options for its own.
    if (command != "render") {
        viewOptions.diffs =
            !request.model.empty() &&
            app.count("--reference") + app.count("--dump") + app.count("--backend") + app.count("--input") > 0;
        return view(request, viewOptions, programOnly, arguments);
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(programOnly, arguments);
    renderModel(request, renderOptions, startEnvironment());
    return NoFinding;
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
