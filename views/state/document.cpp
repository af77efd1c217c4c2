#include "views/state/document.h"

#include "core/diagnose/static_warnings.h"
#include "core/graph/model_file.h"
#include "core/system/cancellation.h"
#include "views/common/text.h"

namespace opscope {

Document::Document(Environment environment) : m_environment(std::move(environment))
{
    for (const JobQueue* queue : {&m_loader, &m_analyzer, &m_weightChecker})
        connect(queue, &JobQueue::failed, this, &Document::failed);
    connect(&m_loader, &JobQueue::busyChanged, this, &Document::loadingChanged);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &Document::changedOnDisk);
}

void Document::open(const Request& request)
{
    load(request.model, [request] {
        return request.model.extension() == workspaceExtension ? loadWorkspace(request.model)
                                                               : Workspace{request, {}, loadModel(request.model)};
    });
}

void Document::reload()
{
    load(m_source, [current = workspace()] { return parseWorkspace(serializeWorkspace(current, "/"), "/"); });
}

void Document::load(const std::filesystem::path& source, std::function<Workspace()> read)
{
    m_loader.replace([this, source, read = std::move(read), environment = m_environment](const JobQueue::Context& job) {
        const Workspace workspace = read();
        throwIfStopped(job.stop());
        const Model& model = *workspace.model;
        const OpenModel open{workspace.model, analyze(model, workspace.request.assumptions, environment),
                             std::make_shared<BlockTree>(model)};
        job.deliver([this, source, workspace, open, problems = structuralProblems(model, *open.analysis)] {
            m_analyzer.cancel();
            m_weightChecker.cancel();
            emit modelAboutToChange();
            m_open = open;
            m_source = source;
            m_problems = problems;
            m_weightProblems.reset();
            m_request = workspace.request;
            m_breakpoints = workspace.breakpoints;
            m_undone.clear();
            m_selection = {};
            if (!m_watcher.files().isEmpty())
                m_watcher.removePaths(m_watcher.files());
            m_watcher.addPath(qs(open.model->path.native()));
            emit modelChanged();
            emit problemsChanged();
            emit requestChanged();
            emit breakpointsChanged();
            emit selectionChanged();
            if (!workspace.lost.empty())
                emit failed(tr("The model no longer has what these were on: %1.").arg(qs(joined(workspace.lost))));
            else if (!open.model->defects.empty())
                emit failed(tr("This model can be viewed but not run: %1.").arg(qs(open.model->defects[0].message)));
        });
    });
}

void Document::checkWeights()
{
    if (m_weightProblems)
        return;
    m_weightProblems.emplace();
    m_weightChecker.replace([this, model = m_open.model](const JobQueue::Context& job) {
        job.deliver([this, problems = weightProblems(*model, {}, job.stop())] {
            m_weightProblems = problems;
            m_problems.append_range(problems);
            emit problemsChanged();
        });
    });
}

void Document::reanalyze()
{
    m_analyzer.replace([this, model = m_open.model, assumptions = m_request.assumptions,
                        environment = m_environment](const JobQueue::Context& job) {
        const auto analysis = analyze(*model, assumptions, environment);
        job.deliver([this, analysis, problems = structuralProblems(*model, *analysis)] {
            m_open.analysis = analysis;
            m_problems = problems;
            m_problems.append_range(m_weightProblems.value_or(std::vector<Problem>()));
            emit analysisChanged();
            emit problemsChanged();
        });
    });
}

void Document::changeRequest(const std::function<void(Request&)>& change)
{
    const Assumptions before = m_request.assumptions;
    change(m_request);
    if (isOpen() && m_request.assumptions != before)
        reanalyze();
    emit requestChanged();
}

void Document::announce(const Change& change)
{
    emit requestChanged();
    emit whatIfChanged(change.edits.empty() ? change.backends.begin()->first : change.edits.begin()->first);
}

void Document::apply(Change change)
{
    m_undone.clear();
    announce(m_request.changes.emplace_back(std::move(change)));
}

void Document::undo()
{
    if (m_request.changes.empty())
        return;
    m_undone.push_back(std::move(m_request.changes.back()));
    m_request.changes.pop_back();
    announce(m_undone.back());
}

void Document::redo()
{
    if (m_undone.empty())
        return;
    m_request.changes.push_back(std::move(m_undone.back()));
    m_undone.pop_back();
    announce(m_request.changes.back());
}

void Document::changeBreakpoints(const std::function<void(Breakpoints&)>& change)
{
    change(m_breakpoints);
    emit breakpointsChanged();
}

ValueId Document::selectedValue() const
{
    const NodeId node = m_selection.block != BlockId::None && tree()[m_selection.block].nodeCount > 0
                            ? tree().nodesOf(m_selection.block).back()
                            : m_selection.node;
    return m_selection.value != ValueId::None || node == NodeId::None || model()[node].outputs.empty()
               ? m_selection.value
               : model()[node].outputs[0];
}

void Document::select(const Selection& selection)
{
    if (std::exchange(m_selection, selection) != selection)
        emit selectionChanged();
}

} // namespace opscope
