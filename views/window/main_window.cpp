#include "views/window/main_window.h"

#include "views/common/text.h"
#include "views/common/wording.h"
#include "views/panels/breakpoints_panel.h"
#include "views/panels/findings_panel.h"
#include "views/panels/inspector.h"
#include "views/panels/instructions_panel.h"
#include "views/panels/layers_panel.h"
#include "views/panels/operators_panel.h"
#include "views/panels/outline_panel.h"
#include "views/panels/precision_panel.h"
#include "views/panels/problems_panel.h"
#include "views/panels/profile_panel.h"
#include "views/panels/tensor_panel.h"
#include "views/window/banner.h"
#include "views/window/welcome_page.h"

#include <QApplication>
#include <QDockWidget>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QStyleHints>
#include <QTabBar>
#include <QTimer>
#include <QVBoxLayout>

namespace opscope {
namespace {

constexpr QSize preferredSize(1440, 900);

QWidget* emptyTitleBar()
{
    auto* bar = new QWidget;
    (new QVBoxLayout(bar))->setContentsMargins({}); // With no layout, its height would be -1.
    return bar;
}

/// Or hiding one panel would shrink all those that share its place.
QWidget* keepingItsSize(QWidget* panel)
{
    QSizePolicy policy = panel->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    panel->setSizePolicy(policy);
    return panel;
}

} // namespace

MainWindow::MainWindow(Document& document)
    : m_document(document),
      m_run(document),
      m_graph(new GraphView(document, m_run)),
      m_files(document, m_run, *m_graph, this),
      m_nodeCommands(document, m_run, this)
{
    setAcceptDrops(true);
    setWindowTitle("opscope");
    makeCentre();
    makeDocks();
    makeActions();
    connectMessages();

    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(preferredSize.boundedTo(screen()->availableSize().expandedTo({1024, 700})));
    restoreState(settings.value("docks").toByteArray());
    if (!m_document.isOpen() && !m_document.isLoading()) { // The panels have nothing to say yet.
        m_hiddenLayout = saveState();
        for (QDockWidget* dock : m_docks)
            dock->hide();
        m_pages->currentWidget()->setFocus();
    }
    showStatus();
}

MainWindow::~MainWindow()
{
    // The views refer to members of this class, which go before Qt would delete its children.
    m_document.disconnect(this);
    m_run.disconnect(this);
    for (const QDockWidget* dock : m_docks)
        dock->disconnect(this);
    qDeleteAll(m_docks);
    delete m_graph;
}

void MainWindow::applyTheme()
{
    const QString chosen = QSettings().value("theme").toString();
    QApplication::setPalette(Theme::palette(
        chosen.isEmpty() ? QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark : chosen == "dark"));
}

void MainWindow::makeCentre()
{
    m_banner = new Banner;
    m_pages = new QStackedWidget;
    m_pages->addWidget(new WelcomePage(m_files));
    m_pages->addWidget(m_graph);
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_banner);
    layout->addWidget(m_pages, 1);
    setCentralWidget(centre);

    m_status = new QLabel;
    m_status->setObjectName("status");
    m_status->setTextFormat(Qt::PlainText);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress = new QProgressBar;
    m_progress->setFixedSize(160, 10);
    m_progress->setTextVisible(false);
    statusBar()->addWidget(m_status, 1);
    statusBar()->addPermanentWidget(m_progress);
}

/// A panel is made when it first comes forward, as the first paint should not wait for hidden ones.
QDockWidget* MainWindow::addDock(Qt::DockWidgetArea area, const char* name, const QString& title,
                                 std::function<QWidget*()> make)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    const std::vector<QDockWidget*> others = m_docks;
    const auto first = std::ranges::find(others, area, [this](QDockWidget* other) { return dockWidgetArea(other); });
    m_docks.push_back(dock);
    addDockWidget(area, dock);
    if (first == others.end()) {
        dock->setWidget(make());
    } else {
        tabifyDockWidget(*first, dock);
        (*first)->raise();
        connect(
            dock, &QDockWidget::visibilityChanged, this,
            [dock, make = std::move(make)](bool isVisible) {
                if (isVisible && !dock->widget())
                    dock->setWidget(keepingItsSize(make()));
                if (dock->widget()) // Qt only moves a tab that is behind off the screen, where it would go on working.
                    dock->widget()->setVisible(isVisible);
            },
            Qt::QueuedConnection);
    }
    // Docked, its tab is its title, and can be dragged.
    const auto fitTitle = [dock](bool isFloating) {
        delete dock->titleBarWidget();
        dock->setTitleBarWidget(isFloating ? nullptr : emptyTitleBar());
    };
    connect(dock, &QDockWidget::topLevelChanged, this, fitTitle, Qt::QueuedConnection);
    fitTitle(false);
    return dock;
}

void MainWindow::makeDocks()
{
    setDockOptions(AllowTabbedDocks | GroupedDragging);
    setDocumentMode(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    const auto showsTensors = [this]<class Panel>(Panel* panel) {
        connect(panel, &Panel::tensorChosen, this, [this] { bringForward("tensor"); });
        return panel;
    };

    QDockWidget* left = addDock(Qt::LeftDockWidgetArea, "outlineDock", tr("Outline"),
                                [this] { return m_outline = new OutlinePanel(m_document); });
    addDock(Qt::LeftDockWidgetArea, "operators", tr("Operators"),
            [this] { return new OperatorsPanel(m_document.environment().backends); });
    QDockWidget* right = addDock(Qt::RightDockWidgetArea, "inspector", tr("Inspector"), [=, this] {
        auto* inspector = showsTensors(new Inspector(m_document, m_run));
        connect(inspector, &Inspector::attributeChosen, &m_nodeCommands, &NodeCommands::changeAttribute);
        connect(inspector, &Inspector::formatChosen, &m_nodeCommands, &NodeCommands::changeFormat);
        return inspector;
    });
    addDock(Qt::RightDockWidgetArea, "findings", tr("Findings"), [=, this] {
        m_findings = showsTensors(new FindingsPanel(m_document, m_run));
        connect(m_findings, &FindingsPanel::repairChosen, &m_files, &FileCommands::saveRepair);
        return m_findings;
    });
    QDockWidget* bottom = addDock(Qt::BottomDockWidgetArea, "layers", tr("Layers"),
                                  [=, this] { return showsTensors(new LayersPanel(m_document, m_run)); });
    addDock(Qt::BottomDockWidgetArea, "tensor", tr("Tensor"), [this] { return new TensorPanel(m_document, m_run); });
    QDockWidget* problems =
        addDock(Qt::BottomDockWidgetArea, "problems", tr("Problems"), [this] { return new ProblemsPanel(m_document); });
    addDock(Qt::BottomDockWidgetArea, "profile", tr("Profile"), [this] { return new ProfilePanel(m_document, m_run); });
    addDock(Qt::BottomDockWidgetArea, "breakpoints", tr("Breakpoints"),
            [this] { return new BreakpointsPanel(m_document); });
    addDock(Qt::BottomDockWidgetArea, "instructions", tr("Instructions"),
            [this] { return new InstructionsPanel(m_document, m_run); });
    addDock(Qt::BottomDockWidgetArea, "precision", tr("Precision"),
            [this] { return new PrecisionPanel(m_document, m_run); });
    resizeDocks({left, right}, {200, 350}, Qt::Horizontal);
    resizeDocks({bottom}, {240}, Qt::Vertical);

    connect(&m_document, &Document::problemsChanged, this, [this, problems] {
        problems->setWindowTitle(m_document.problems().empty() ? tr("Problems")
                                                               : tr("Problems (%1)").arg(m_document.problems().size()));
    });
    connect(m_graph, &GraphView::tensorActivated, this, [this] { bringForward("tensor"); });
    connect(m_graph, &GraphCanvas::clicked, this, [this] { bringForward("inspector"); });
}

void MainWindow::showPanels()
{
    if (!m_hiddenLayout.isEmpty())
        restoreState(std::exchange(m_hiddenLayout, {}));
}

void MainWindow::focusPanel(QDockWidget* dock)
{
    bringForward(dock->objectName().toLatin1());
    // By then, a panel that was never shown has been made.
    QTimer::singleShot(0, dock, [dock] {
        QList<QWidget*> widgets = dock->findChildren<QWidget*>();
        if (dock->widget() && dock->widget()->focusProxy())
            widgets.prepend(dock->widget()->focusProxy());
        const auto first = std::ranges::find_if(widgets, [](const QWidget* widget) {
            return widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0;
        });
        if (first != widgets.end())
            (*first)->setFocus(Qt::ShortcutFocusReason);
    });
}

void MainWindow::bringForward(const char* dockName)
{
    showPanels();
    auto* dock = findChild<QDockWidget*>(dockName);
    dock->show();
    dock->raise();
    // Raising alone does nothing for a tab that has never been in front.
    for (QTabBar* bar : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->tabText(tab) == dock->windowTitle())
                bar->setCurrentIndex(tab);
        }
    }
}

void MainWindow::connectMessages()
{
    connect(&m_document, &Document::failed, m_banner, &Banner::showError);
    connect(&m_run, &RunController::failed, m_banner, &Banner::showError);
    connect(&m_files, &FileCommands::failed, m_banner, &Banner::showError);
    connect(&m_nodeCommands, &NodeCommands::failed, m_banner, &Banner::showError);
    const auto report = [this](const QString& message) { m_banner->showNotice(message); };
    connect(&m_run, &RunController::reported, this, report);
    connect(&m_files, &FileCommands::reported, this, report);
    connect(&m_document, &Document::changedOnDisk, this, [this] {
        m_banner->showNotice(tr("The model's file has changed. This window still shows the old one."), tr("Reload"),
                             [this] { m_document.reload(); });
    });
    connect(&m_document, &Document::modelChanged, this, [this] {
        showPanels();
        m_banner->hide();
        m_pages->setCurrentWidget(m_graph);
        m_graph->setFocus();
        setWindowTitle(qs(m_document.source().filename().native()) + " — opscope");
    });
    connect(&m_document, &Document::requestChanged, this, [this] {
        if (m_banner->isError())
            m_banner->hide();
    });
    connect(m_graph, &GraphCanvas::sceneShown, &m_document, &Document::checkWeights);
    connect(&m_run, &RunController::stopped, this, &MainWindow::showWhereStopped);
    connect(&m_run, &RunController::failed, this, [this] {
        if (m_run.site())
            m_document.select({m_run.site()->node});
    });
    connect(&m_run, &RunController::resultsChanged, this, [this] {
        m_stopReason.clear();
        m_findingsShown = std::min(m_findingsShown, m_run.results().findings.size());
        showStatus();
    });
    connect(&m_run, &RunController::busyChanged, this, &MainWindow::showStatus);
    connect(&m_document, &Document::loadingChanged, this, &MainWindow::showStatus);
    connect(m_graph, &GraphView::layoutBusyChanged, this, &MainWindow::showStatus);
}

void MainWindow::selectFinding(const Finding& finding)
{
    bringForward("findings");
    m_document.select({finding.site.node, finding.tensor, BlockId::None, finding.step});
}

void MainWindow::showWhereStopped(const QString& reason)
{
    m_stopReason = reason;
    const Results& results = m_run.results();
    const size_t known = std::exchange(m_findingsShown, results.findings.size());
    if (results.findings.size() > known) {
        selectFinding(results.findings[known]);
    } else if (results.isComplete) {
        bringForward("findings");
    } else if (m_run.site()) {
        // The layer just made is what there is to look at. Stepping leaves the folding as the user set it.
        const bool isAtBreakpoint = m_document.breakpoints().stopsBefore(m_document.model()[m_run.site()->node]);
        if (isAtBreakpoint || results.layers.empty())
            m_document.select({m_run.site()->node});
        else
            m_graph->selectHere({results.layers.back().site.node, results.layers.back().value});
        if (const Box* box = m_graph->boxOf(m_run.site()->node))
            m_graph->reveal(toQt(box->rect));
    }
    showStatus();
}

void MainWindow::showStatus()
{
    const Results& results = m_run.results();
    QString text;
    if (m_document.isLoading())
        text = tr("Opening…");
    else if (m_graph->isLayingOut())
        text = m_graph->scene() ? tr("Laying out… Esc cancels.") : tr("Laying out…");
    else if (!m_stopReason.isEmpty())
        text = m_stopReason;
    else if (m_run.site())
        text = tr("Step %1 is next: %2").arg(m_run.position() + 1).arg(qs(describe(m_document.model(), *m_run.site())));
    else if (results.isComplete)
        text = tr("Finished: %1").arg(Wording::statusCounts(results));
    else if (m_run.isBusy())
        text = tr("Reading the inputs and pairing the tensors…");
    else if (m_document.isOpen())
        text = tr("F5 runs every layer; F11 steps. Ctrl and the wheel zoom; a double click unfolds a block.");
    m_status->setText(text);
    m_progress->setUpdatesEnabled(false); // Or it would repaint the whole window at once, in the middle of a change.
    m_progress->setValue(static_cast<int>(100 * m_run.progress()));
    m_progress->setUpdatesEnabled(true);
    m_progress->setVisible(m_run.site().has_value());
    m_graph->setPlaceholder(text);
    m_pages->setCurrentIndex(m_document.isOpen() || m_document.isLoading() ? 1 : 0);
    updateActions();
}

bool MainWindow::isBusy() const
{
    return m_document.isLoading() || m_graph->isLayingOut() || m_run.isBusy() ||
           (m_findings && m_findings->isDrawing()) ||
           std::ranges::any_of(findChildren<RichPage*>(), &RichPage::isAboutToChange);
}

void MainWindow::changeEvent(QEvent* event)
{
    QMainWindow::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        updateIcons();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", m_hiddenLayout.isEmpty() ? saveState() : m_hiddenLayout);
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_files.open(event->mimeData()->urls().value(0).toLocalFile());
}

} // namespace opscope
