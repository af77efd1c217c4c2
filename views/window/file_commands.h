#pragma once

#include "views/graph/graph_view.h"

namespace opscope {

/// Opening and saving: models, workspaces, repairs, reports and drawings.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Document& document, RunController& run, const GraphView& graph, QWidget* window);

    /// The most recent first.
    static QStringList recentFiles();

    void chooseAndOpen();
    /// A model or a workspace is opened. Anything else becomes the open model's inputs or its reference.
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
    JobQueue m_writer;
};

} // namespace opscope
