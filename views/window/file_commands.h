#pragma once

#include "views/graph/graph_view.h"
#include "views/window/examples.h"

namespace opscope {

/// Opening and saving: models, workspaces, repairs, reports and drawings.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Document& document, RunController& run, const GraphView& graph, QWidget* window);

    /// The most recent first.
    static QStringList recentFiles();

    void chooseAndOpen();
    /// Runs it too.
    void openExample(const Example& example);
    /// Tensors and images become the open model's inputs or its reference. Anything else is a model or a workspace.
    void open(const QString& path);
    void saveWorkspace();
    void saveRepair();
    void saveReport();
    void savePairs();
    void saveDrawing();

signals:
    void reported(const QString& message);
    void failed(const QString& message);

private:
    /// Suggests a name beside the model. Empty if the user cancels.
    std::filesystem::path askWhereToSave(const QString& title, const QString& ending, const QString& filter);
    void write(const std::filesystem::path& path, std::function<void()> work);
    static void remember(const std::filesystem::path& path);

    Document& m_document;
    RunController& m_run;
    const GraphView& m_graph;
    QWidget* m_window;
    std::filesystem::path m_exampleToRun;
    JobQueue m_writer;
};

} // namespace opscope
