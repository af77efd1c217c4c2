#pragma once

#include "core/drawing/block_tree.h"
#include "core/job/plan.h"
#include "core/job/workspace.h"
#include "views/common/job_queue.h"

#include <QFileSystemWatcher>

namespace opscope {

/// A model with all that is known of it without running it. It never changes, so any thread may hold it.
struct OpenModel {
    ModelPtr model;
    std::shared_ptr<const Analysis> analysis;
    std::shared_ptr<const BlockTree> tree;
};

/// A node, a tensor or a block; a node's tensor may have both of the first two.
struct Selection {
    NodeId node = NodeId::None;
    ValueId value = ValueId::None;
    BlockId block = BlockId::None;
    std::optional<size_t> step; ///< Which run of the node, if not the latest.

    bool operator==(const Selection&) const = default;
};

/// The open model, what the user has set up around it, and what they are looking at.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(Environment environment);

    const Environment& environment() const { return m_environment; }
    bool isOpen() const { return m_open.model != nullptr; }
    bool isLoading() const { return m_loader.isBusy(); }
    const OpenModel& opened() const { return m_open; }
    const Model& model() const { return *m_open.model; }
    const Analysis& analysis() const { return *m_open.analysis; }
    const BlockTree& tree() const { return *m_open.tree; }
    const std::vector<Problem>& problems() const { return m_problems; }

    /// The request's model may be a workspace. If it cannot be opened, what is open stays.
    void open(const Request& request);
    /// Reads the model again, keeping breakpoints and edits by their nodes' names.
    void reload();
    Workspace workspace() const { return {m_request, m_breakpoints, m_open.model}; }
    /// The file that was opened: the model, or its workspace.
    const std::filesystem::path& source() const { return m_source; }
    /// Looks for NaN in the weights, once. It reads them all, so it waits to be asked.
    void checkWeights();

    const Request& request() const { return m_request; }
    void changeRequest(const std::function<void(Request&)>& change);
    void apply(Change change);
    bool canRedo() const { return !m_undone.empty(); }
    void undo();
    void redo();

    const Breakpoints& breakpoints() const { return m_breakpoints; }
    void changeBreakpoints(const std::function<void(Breakpoints&)>& change);

    const Selection& selection() const { return m_selection; }
    /// The selected tensor, or else the first output of the selected node, or of the selected block's last node.
    ValueId selectedValue() const;
    void select(const Selection& selection);

signals:
    /// Whoever holds ids of the old model must drop them now, before anyone hears of the new one.
    void modelAboutToChange();
    void modelChanged();
    void analysisChanged();
    void problemsChanged();
    void requestChanged();
    /// Follows `requestChanged` when a what-if on this node was applied or undone.
    void whatIfChanged(opscope::NodeId node);
    void breakpointsChanged();
    void selectionChanged();
    void loadingChanged();
    void changedOnDisk();
    void failed(const QString& message);

private:
    void load(const std::filesystem::path& source, std::function<Workspace()> read);
    void reanalyze();
    void announce(const Change& change);

    Environment m_environment;
    OpenModel m_open;
    std::filesystem::path m_source;
    std::vector<Problem> m_problems;
    std::optional<std::vector<Problem>> m_weightProblems;
    Request m_request;
    std::vector<Change> m_undone;
    Breakpoints m_breakpoints;
    Selection m_selection;
    QFileSystemWatcher m_watcher;
    JobQueue m_loader;
    JobQueue m_analyzer;
    JobQueue m_weightChecker;
};

} // namespace opscope
