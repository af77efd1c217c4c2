#include "core/system/installation.h"
#include "views/common/text.h"
#include "views/panels/outline_panel.h"
#include "views/window/backends_dialog.h"
#include "views/window/main_window.h"
#include "views/window/setup_bar.h"
#include "views/window/shortcuts_dialog.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>

namespace opscope {

/// `name` is also that of its icon, if it has one.
QAction* MainWindow::addCommand(QMenu* menu, const char* name, const QString& text, const QKeySequence& key,
                                Condition isPossible, std::function<void()> act)
{
    QAction* action = menu->addAction(text, key, this, std::move(act));
    action->setObjectName(name);
    action->setToolTip(key.isEmpty()
                           ? action->iconText()
                           : QString("%1 (%2)").arg(action->iconText(), key.toString(QKeySequence::NativeText)));
    m_commands.emplace_back(action, std::move(isPossible));
    return action;
}

void MainWindow::makeActions()
{
    makeFileMenu();
    makeViewMenu();
    makeRunMenu();
    QMenu* nodeMenu = makeNodeMenu();
    makeHelpMenu();
    makeToolBar();
    updateIcons();
    m_graph->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_graph, &QWidget::customContextMenuRequested, this,
            [this, nodeMenu](const QPoint& point) { nodeMenu->popup(m_graph->mapToGlobal(point)); });
    for (const auto signal : {&Document::selectionChanged, &Document::requestChanged})
        connect(&m_document, signal, this, &MainWindow::updateActions);
}

void MainWindow::makeFileMenu()
{
    const auto isOpen = [this] { return m_document.isOpen(); };
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    addCommand(menu, "open", tr("&Open…"), QKeySequence::Open, {}, [this] { m_files.chooseAndOpen(); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : FileCommands::recentFiles())
            recent->addAction(menuText(path.toStdString()), this, [this, path] { m_files.open(path); });
        if (recent->isEmpty())
            recent->addAction(tr("Nothing yet"))->setEnabled(false);
    });
    addCommand(menu, "reload", tr("Re&load the model"), Qt::CTRL | Qt::Key_R, isOpen, [this] { m_document.reload(); });
    addCommand(menu, "editInputs", tr("&Inputs…"), Qt::CTRL | Qt::Key_I, isOpen, [this] { m_setup->editInputs(); });
    addCommand(menu, "editBackends", tr("&Backends…"), Qt::CTRL | Qt::Key_B, {}, [this] {
        auto* dialog = new BackendsDialog(m_document, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    menu->addSeparator();
    addCommand(menu, "saveWorkspace", tr("&Save the workspace…"), QKeySequence::Save, isOpen,
               [this] { m_files.saveWorkspace(); });
    addCommand(
        menu, "saveRepair", tr("Save the repaired &model…"), {}, [this] { return m_run.results().plan != nullptr; },
        [this] { m_files.saveRepair(); });
    addCommand(
        menu, "saveReport", tr("Save a re&port…"), {}, [this] { return !m_run.results().layers.empty(); },
        [this] { m_files.saveReport(); });
    addCommand(
        menu, "savePairs", tr("Save your p&airs…"), {}, [this] { return !m_document.request().pairs.empty(); },
        [this] { m_files.savePairs(); });
    addCommand(menu, "saveDrawing", tr("&Export the graph…"), Qt::CTRL | Qt::Key_E, isOpen,
               [this] { m_files.saveDrawing(); });
    menu->addSeparator();
    addCommand(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, {}, [this] { close(); });
}

void MainWindow::makeViewMenu()
{
    const auto isOpen = [this] { return m_document.isOpen(); };
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    addCommand(menu, "find", tr("&Find"), QKeySequence::Find, isOpen, [this] {
        bringForward("outlineDock");
        m_outline->startSearch();
    });
    addCommand(
        menu, "back", tr("&Back"), QKeySequence::Back, [this] { return m_graph->canGoBack(); },
        [this] { m_graph->goBy(-1); });
    addCommand(
        menu, "forward", tr("For&ward"), QKeySequence::Forward, [this] { return m_graph->canGoForward(); },
        [this] { m_graph->goBy(1); });
    menu->addSeparator();
    addCommand(menu, "zoomIn", tr("Zoom &in"), {}, isOpen, [this] {
        m_graph->zoomBy(1.25);
    })->setShortcuts({QKeySequence::ZoomIn, Qt::CTRL | Qt::Key_Equal});
    addCommand(menu, "zoomOut", tr("Zoom &out"), QKeySequence::ZoomOut, isOpen, [this] { m_graph->zoomBy(0.8); });
    addCommand(menu, "actualSize", tr("&Actual size"), Qt::CTRL | Qt::Key_1, isOpen,
               [this] { m_graph->zoomBy(1 / m_graph->scale()); });
    addCommand(menu, "fit", tr("Fit to the wi&ndow"), Qt::CTRL | Qt::Key_0, isOpen, [this] { m_graph->fit(); });
    menu->addSeparator();
    addCommand(menu, "toggleFold", tr("Fold or unfold this bloc&k"), Qt::CTRL | Qt::Key_K, isOpen,
               [this] { m_graph->toggleSelected(); });
    addCommand(menu, "fold", tr("Fo&ld everything"), Qt::CTRL | Qt::Key_BracketLeft, isOpen,
               [this] { m_graph->setAllOpen(false); });
    addCommand(menu, "unfold", tr("&Unfold everything"), Qt::CTRL | Qt::Key_BracketRight, isOpen,
               [this] { m_graph->setAllOpen(true); });
    addCommand(menu, "overview", tr("O&verview"), Qt::CTRL | Qt::Key_Home, isOpen, [this] { m_graph->showOverview(); });
    menu->addSeparator();

    auto* focus = new QActionGroup(this);
    focus->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    const auto addFocus = [&](const QString& text, const QKeySequence& key, GraphView::Focus chosen) {
        QAction* action = menu->addAction(text, key, this, [this, chosen](bool isOn) {
            m_graph->setFocusOn(isOn ? chosen : GraphView::Focus::Everything);
        });
        focus->addAction(action)->setCheckable(true);
    };
    addFocus(tr("Highlight u&pstream"), Qt::CTRL | Qt::Key_U, GraphView::Focus::Upstream);
    addFocus(tr("Highlight &downstream"), Qt::CTRL | Qt::Key_D, GraphView::Focus::Downstream);
    menu->addAction(tr("&Colour by time"), Qt::CTRL | Qt::Key_T, m_graph, &GraphView::setColouredByTime)
        ->setCheckable(true);
    menu->addSeparator();

    QMenu* panels = menu->addMenu(tr("Panel&s"));
    addCommand(panels, "graph", tr("Graph"), Qt::CTRL | Qt::Key_G, isOpen, [this] { m_graph->setFocus(); });
    for (const auto [key, dock] : std::views::zip(std::string_view("1234567890-"), m_docks))
        panels->addAction(dock->windowTitle(), Qt::ALT | static_cast<Qt::Key>(key), this,
                          [this, dock] { focusPanel(dock); });
    makeThemeMenu(menu->addMenu(tr("&Theme")));
}

void MainWindow::makeThemeMenu(QMenu* menu)
{
    auto* themes = new QActionGroup(this);
    for (const auto& [text, name] :
         {std::pair(tr("As the &system"), QString()), {tr("&Light"), "light"}, {tr("&Dark"), "dark"}}) {
        QAction* action = themes->addAction(menu->addAction(text, this, [name] {
            QSettings().setValue("theme", name);
            applyTheme();
        }));
        action->setCheckable(true);
        action->setChecked(QSettings().value("theme").toString() == name);
    }
}

void MainWindow::makeRunMenu()
{
    const auto canGoOn = [this] { return m_document.isOpen() && !m_run.results().isComplete; };
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    addCommand(menu, "run", tr("&Continue"), Qt::Key_F5, canGoOn, [this] { m_run.resume(); });
    addCommand(menu, "pause", tr("&Pause"), Qt::Key_F6, [this] { return m_run.canPause(); }, [this] { m_run.pause(); });
    addCommand(
        menu, "restart", tr("&Restart"), Qt::SHIFT | Qt::Key_F5,
        [this] { return m_run.results().plan || m_run.isBusy(); }, [this] { m_run.restart(); });
    menu->addSeparator();
    addCommand(menu, "step", tr("&Step"), Qt::Key_F11, canGoOn, [this] { m_run.step(); });
    addCommand(menu, "step_over", tr("Step &over a block or body"), Qt::Key_F10, canGoOn, [this] {
        const Box* box = m_run.site()                          ? m_graph->boxOf(m_run.site()->node)
                         : m_document.model().nodes.size() > 0 ? m_graph->boxOf(NodeId{})
                                                               : nullptr;
        m_run.stepOver(box ? box->block : BlockId::None);
    });
    addCommand(
        menu, "step_out", tr("Step o&ut of a body"), Qt::SHIFT | Qt::Key_F11,
        [this] { return m_run.site() && m_document.model()[m_run.site()->node].graph != GraphId::Main; },
        [this] { m_run.stepOut(); });
    addCommand(
        menu, "step_back", tr("Step &back"), Qt::SHIFT | Qt::Key_F10, [this] { return m_run.position() > 0; },
        [this] { m_run.stepBack(); });
    menu->addSeparator();
    addCommand(
        menu, "nextFinding", tr("&Next finding"), Qt::Key_F8, [this] { return !m_run.results().findings.empty(); },
        [this] {
            const auto& findings = m_run.results().findings;
            const auto current = std::ranges::find(findings, m_document.selection().node,
                                                   [](const Finding& finding) { return finding.site.node; });
            selectFinding(findings[current == findings.end() ? 0 : (current - findings.begin() + 1) % findings.size()]);
        });
}

QMenu* MainWindow::makeNodeMenu()
{
    NodeCommands* commands = &m_nodeCommands;
    const auto hasNode = [commands] { return commands->node() && commands->node()->outputs[0] != ValueId::None; };
    const auto hasValue = [commands] { return commands->value() != ValueId::None; };
    QMenu* menu = menuBar()->addMenu(tr("&Node"));
    addCommand(menu, "breakpoint", tr("&Breakpoint"), Qt::Key_F9, hasNode,
               [commands] { commands->toggleBreakpoint(); });
    addCommand(menu, "runTo", tr("Run to &here"), Qt::CTRL | Qt::Key_F10, hasNode,
               [this] { m_run.runTo(m_nodeCommands.node()->id); });
    menu->addSection(tr("What if"));
    addCommand(menu, "changeAttribute", tr("Change an &attribute…"), Qt::Key_F2, hasNode,
               [commands] { commands->changeAttribute(); });
    addCommand(menu, "takeReference", tr("Take the &reference's value"), Qt::Key_F3, hasNode,
               [commands] { commands->takeReference(); });
    addCommand(menu, "replaceFromFile", tr("Take a value from a &file…"), {}, hasNode,
               [commands] { commands->replaceFromFile(); });
    addCommand(menu, "moveToBackend", tr("Run it on another bac&kend…"), Qt::Key_F4, hasNode,
               [commands] { commands->moveToBackend(); });
    addCommand(
        menu, "undo", tr("&Undo"), QKeySequence::Undo, [this] { return !m_document.request().changes.empty(); },
        [this] { m_document.undo(); });
    addCommand(
        menu, "redo", tr("Re&do"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [this] { return m_document.canRedo(); },
        [this] { m_document.redo(); });
    menu->addSeparator();
    addCommand(menu, "pairWith", tr("&Pair with…"), {}, hasValue, [commands] { commands->pairWith(); });
    addCommand(menu, "changeFormat", tr("Change the f&ormat…"), {}, hasValue, [commands] { commands->changeFormat(); });
    addCommand(menu, "extract", tr("E&xtract a reproducer…"), {}, hasNode, [commands] { commands->extract(); });
    return menu;
}

void MainWindow::makeHelpMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    QMenu* examples = menu->addMenu(tr("&Examples"));
    for (const Example& example : Example::all())
        examples->addAction(example.title, this, [this, example] { m_files.openExample(example); });
    addCommand(menu, "shortcuts", tr("&Keyboard shortcuts"), Qt::Key_F1, {},
               [this] { showShortcuts(*menuBar(), this); });
    addCommand(menu, "about", tr("&About opscope"), {}, {}, [this] {
        QMessageBox::about(this, tr("About opscope"),
                           tr("opscope %1\nA debugger for ONNX models.\n\nUnder the Apache License 2.0. Its manual, "
                              "and notices for the libraries that it uses, are in %2.")
                               .arg(QCoreApplication::applicationVersion(),
                                    qs((installationFolder() / "share/doc/opscope").native())));
    });
}

void MainWindow::makeToolBar()
{
    QToolBar* bar = addToolBar(tr("Toolbar"));
    bar->setObjectName("toolBar");
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    const auto addGroup = [&](std::initializer_list<const char*> names) {
        for (const char* name : names)
            bar->addAction(findChild<QAction*>(name));
        bar->addSeparator();
    };
    addGroup({"open"});
    addGroup({"run", "pause", "restart", "step_back", "step", "step_over", "step_out"});
    bar->addWidget(m_setup = new SetupBar(m_document));
    m_setup->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addGroup({"back", "forward", "fold", "unfold", "fit"});
}

void MainWindow::updateActions()
{
    for (const auto& [action, isPossible] : m_commands)
        action->setEnabled(!isPossible || isPossible());
}

void MainWindow::updateIcons()
{
    const Theme theme(palette());
    for (QAction* action : m_commands | std::views::keys)
        action->setIcon(theme.icon(action->objectName()));
    setWindowIcon(theme.icon("opscope"));
}

} // namespace opscope
