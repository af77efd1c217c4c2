#pragma once

#include "views/window/file_commands.h"
#include "views/window/node_commands.h"

#include <QMainWindow>

class QLabel;
class QProgressBar;
class QStackedWidget;

namespace opscope {

class Banner;
class FindingsPanel;
class OutlinePanel;
class SetupBar;

/// Puts the views around one document, and decides what comes forward when.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Document& document);
    ~MainWindow() override;

    RunController& run() { return m_run; }
    GraphView& graph() { return *m_graph; }
    Banner& banner() { return *m_banner; }
    /// Whether anything is still being loaded, laid out, run or drawn.
    bool isBusy() const;

    /// The user's choice of light or dark, or else the system's.
    static void applyTheme();

protected:
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // main_window.cpp
    void makeCentre();
    void makeDocks();
    QDockWidget* addDock(Qt::DockWidgetArea area, const char* name, const QString& title,
                         std::function<QWidget*()> make);
    void showPanels();
    void bringForward(const char* dockName);
    void focusPanel(QDockWidget* dock);
    void connectMessages();
    void showWhereStopped(const QString& reason);
    void showStatus();
    void selectFinding(const Finding& finding);

    // main_window_actions.cpp
    using Condition = std::function<bool()>;
    QAction* addCommand(QMenu* menu, const char* name, const QString& text, const QKeySequence& key,
                        Condition isPossible, std::function<void()> act);
    void makeActions();
    void makeFileMenu();
    void makeRunMenu();
    QMenu* makeNodeMenu();
    void makeViewMenu();
    void makeThemeMenu(QMenu* menu);
    void makeHelpMenu();
    void makeToolBar();
    void updateActions();
    void updateIcons();

    Document& m_document;
    RunController m_run;
    GraphView* m_graph;
    FileCommands m_files;
    NodeCommands m_nodeCommands;
    Banner* m_banner = nullptr;
    QStackedWidget* m_pages = nullptr;
    SetupBar* m_setup = nullptr;
    OutlinePanel* m_outline = nullptr;
    FindingsPanel* m_findings = nullptr;
    QLabel* m_status = nullptr;
    QProgressBar* m_progress = nullptr;
    std::vector<QDockWidget*> m_docks;
    QByteArray m_hiddenLayout; ///< Of the panels, while the welcome page has the window to itself.
    QString m_stopReason;
    size_t m_findingsShown = 0;
    std::vector<std::pair<QAction*, Condition>> m_commands;
};

} // namespace opscope
