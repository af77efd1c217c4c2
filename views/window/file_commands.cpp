#include "views/window/file_commands.h"

#include "core/job/destination.h"
#include "core/report/csv_report.h"
#include "core/report/html_report.h"
#include "core/report/json_report.h"
#include "core/report/text_report.h"
#include "core/system/installation.h"
#include "core/system/output_file.h"
#include "views/common/text.h"
#include "views/graph/graph_export.h"

#include <QFileDialog>
#include <QSettings>

namespace opscope {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr int mostRecent = 8;

} // namespace

FileCommands::FileCommands(Document& document, RunController& run, const GraphView& graph, QWidget* window)
    : m_document(document), m_run(run), m_graph(graph), m_window(window)
{
    connect(&m_writer, &JobQueue::failed, this, &FileCommands::failed);
    connect(&graph, &GraphCanvas::sceneShown, this, [this] {
        if (m_document.source() == m_exampleToRun)
            m_run.resume();
        m_exampleToRun.clear();
        if (m_document.source().parent_path() != examplesFolder())
            remember(m_document.source());
    });
}

QStringList FileCommands::recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void FileCommands::remember(const std::filesystem::path& path)
{
    QStringList recent = recentFiles();
    recent.prepend(qs(std::filesystem::absolute(path).lexically_normal().native()));
    recent.removeDuplicates();
    QSettings().setValue(recentKey, recent.mid(0, mostRecent));
}

void FileCommands::chooseAndOpen()
{
    const QString path =
        QFileDialog::getOpenFileName(m_window, tr("Open a model"), QFileInfo(recentFiles().value(0)).path(),
                                     tr("Models and workspaces (*.onnx *.opscope);;All files (*)"));
    if (!path.isEmpty())
        open(path);
}

void FileCommands::openExample(const Example& example)
{
    m_exampleToRun = example.workspace;
    m_document.open({.model = example.workspace});
}

void FileCommands::open(const QString& path)
{
    const QFileInfo file(path);
    const bool holdsTensors =
        file.isDir() || QStringList{"npz", "npy", "safetensors", "pb", "json", "bin", "raw"}.contains(file.suffix()) ||
        isImageFile(pathOf(path));
    if (!holdsTensors || !m_document.isOpen()) {
        m_document.open({.model = pathOf(path), .backend = m_document.request().backend, .reference = trustedBackend});
        return;
    }
    const bool isInput = isImageFile(pathOf(path)) || file.fileName().contains("input", Qt::CaseInsensitive);
    m_document.changeRequest([&](Request& request) {
        if (isInput)
            request.inputs.files = {path.toStdString()};
        else
            request.reference = path.toStdString();
    });
    emit reported((isInput ? tr("%1 is now the input.") : tr("%1 is now the reference.")).arg(file.fileName()));
}

std::filesystem::path FileCommands::askWhereToSave(const QString& title, const QString& ending, const QString& filter)
{
    const QFileInfo model(qs(m_document.model().path.native()));
    const QDir folder = m_document.model().path.parent_path() == examplesFolder() ? QDir::current() : model.dir();
    return pathOf(
        QFileDialog::getSaveFileName(m_window, title, folder.filePath(model.completeBaseName() + ending), filter));
}

void FileCommands::write(const std::filesystem::path& path, std::function<void()> work)
{
    if (path.empty())
        return;
    m_writer.post([this, path, open = m_document.workspace(), work = std::move(work)](const JobQueue::Context& job) {
        requireUnread(path, open.request, *open.model);
        work();
        job.deliver([this, path] { emit reported(tr("Wrote %1.").arg(qs(path.native()))); });
    });
}

void FileCommands::saveWorkspace()
{
    std::filesystem::path path =
        askWhereToSave(tr("Save the workspace"), workspaceExtension, tr("Workspaces (*.opscope)"));
    if (path.empty())
        return;
    if (path.extension() != workspaceExtension)
        path += workspaceExtension;
    write(path, [path, workspace = m_document.workspace()] { opscope::saveWorkspace(workspace, path); });
    remember(path);
}

void FileCommands::saveRepair()
{
    const std::filesystem::path path =
        askWhereToSave(tr("Save the repaired model"), ".fixed.onnx", tr("Models (*.onnx)"));
    if (path.empty())
        return;
    m_run.inBackground(
        [path, environment = m_document.environment()](const Results& results, const std::stop_token& stop) {
            const std::optional<Repair> repair = writeRepair(results, path, environment, stop);
            return repair ? qs(textReport(*repair)) : tr("There is no confirmed repair or edit to save.");
        });
}

void FileCommands::saveReport()
{
    const std::filesystem::path path =
        askWhereToSave(tr("Save a report"), ".html", tr("Reports (*.html *.csv *.json)"));
    if (m_run.results().plan) {
        write(path, [path, results = m_run.results()] {
            if (path.extension() == ".json" && !results.isComplete)
                throw Error("{}", tr("A JSON report stands for a whole run; continue to the end first.").toStdString());
            writeFile(path, path.extension() == ".csv"    ? csvReport(results)
                            : path.extension() == ".json" ? jsonReport(results)
                                                          : htmlReport(results));
        });
    }
}

void FileCommands::savePairs()
{
    const std::filesystem::path path =
        askWhereToSave(tr("Save your pairs, for --map"), ".pairs.json", tr("Pair maps (*.json)"));
    write(path, [path, pairs = m_document.request().pairs] { writeFile(path, toJson(pairs)); });
}

void FileCommands::saveDrawing()
{
    const std::filesystem::path path =
        askWhereToSave(tr("Export the graph"), ".svg", tr("Drawings (*.svg *.png *.pdf)"));
    if (m_graph.scene())
        write(path, [path, scene = m_graph.scene(), overlay = Overlay{m_graph.overlay().boxes},
                     theme = Theme(m_graph.palette()),
                     fonts = m_graph.fonts()] { exportScene(*scene, overlay, theme, fonts, path); });
}

} // namespace opscope
