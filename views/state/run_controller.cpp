#include "views/state/run_controller.h"

#include "core/system/cancellation.h"
#include "views/common/text.h"

#include <QPointer>

namespace opscope {
namespace {

constexpr int64_t memoryBudget = 1L << 30;
constexpr std::chrono::milliseconds shortStep{80};

/// The views look over every layer at each update, so a long run updates them less often.
std::chrono::steady_clock::time_point nextUpdate(const Results& results)
{
    return std::chrono::steady_clock::now() + std::chrono::milliseconds(40 + results.layers.size() / 500);
}

bool isWithin(const Model& model, NodeId node, NodeId owner)
{
    while (node != NodeId::None && node != owner)
        node = model[model[node].graph].owner;
    return node == owner;
}

} // namespace

/// Lives on the worker. It reaches the controller only by delivering to it.
class RunController::Engine {
public:
    explicit Engine(RunController& controller)
        : m_controller(controller),
          m_request(controller.m_document.request()),
          m_model(controller.m_document.opened().model),
          m_environment(controller.m_document.environment())
    {}

    bool hasStarted() const { return m_debugger.has_value(); }

    /// Whether the last node waits to be fused with a later one.
    bool isWithinStep() const
    {
        const auto& layers = m_debugger->results().layers;
        return !layers.empty() && layers.back().record.isDeferred;
    }

    Debugger& debugger(const JobQueue::Context& job)
    {
        if (!m_debugger)
            m_debugger.emplace(prepare(m_request, m_model, nullptr, m_environment, job.stop()), m_environment,
                               memoryBudget);
        return *m_debugger;
    }

    std::optional<std::string> run(const Arrival& arrived, const Breakpoints& breakpoints, const JobQueue::Context& job)
    {
        auto due = nextUpdate(debugger(job).results());
        return debugger(job).run(
            arrived, breakpoints,
            [&](const StepResult&) {
                if (std::chrono::steady_clock::now() >= due) {
                    publish(job);
                    due = nextUpdate(m_debugger->results());
                }
            },
            job.stop());
    }

    void publish(const JobQueue::Context& job)
    {
        if (!m_debugger)
            return;
        const Results& results = m_debugger->results();
        const size_t first = m_debugger->takeFirstChangedLayer();
        Results update{results.plan,
                       {results.layers.begin() + static_cast<ptrdiff_t>(first), results.layers.end()},
                       results.findings,
                       results.notices,
                       results.isComplete};
        job.deliver([&controller = m_controller, first, update = std::move(update),
                     site = results.isComplete ? std::nullopt : std::optional(m_debugger->site()),
                     position = m_debugger->position(), progress = m_debugger->progress()] {
            std::vector<Layer> layers = std::move(controller.m_results.layers);
            layers.resize(first);
            layers.append_range(update.layers);
            controller.m_results = {update.plan, std::move(layers), update.findings, update.notices, update.isComplete};
            controller.m_site = site;
            controller.m_position = position;
            controller.m_progress = progress;
            emit controller.resultsChanged(first);
        });
    }

private:
    RunController& m_controller;
    Request m_request;
    ModelPtr m_model;
    Environment m_environment;
    std::optional<Debugger> m_debugger;
};

RunController::RunController(Document& document) : m_document(document)
{
    m_shortStep.setSingleShot(true);
    m_shortStep.setInterval(shortStep);
    connect(&m_shortStep, &QTimer::timeout, this, &RunController::busyChanged);
    for (const JobQueue* queue : {&m_worker, &m_writer}) {
        connect(queue, &JobQueue::failed, this, &RunController::failed);
        connect(queue, &JobQueue::busyChanged, this, &RunController::busyChanged);
    }
    connect(&document, &Document::modelAboutToChange, this, &RunController::restart);
    connect(&document, &Document::requestChanged, this, &RunController::restart);
    connect(&document, &Document::whatIfChanged, this, &RunController::runTo);
}

const Layer* RunController::layerOf(ValueId value, std::optional<size_t> step) const
{
    const auto found = std::ranges::find_if(m_results.layers | std::views::reverse, [&](const Layer& layer) {
        return layer.value == value && (!step || layer.step <= *step);
    });
    return found == m_results.layers.rend() ? nullptr : &*found;
}

void RunController::restart()
{
    m_worker.cancel();
    m_engine.reset();
    m_results = {};
    m_site.reset();
    m_position = 0;
    m_progress = 0;
    emit resultsChanged(0);
}

void RunController::command(Command work)
{
    if (!m_document.isOpen())
        return;
    if (!m_engine)
        m_engine = std::make_shared<Engine>(*this);
    m_worker.post([this, engine = m_engine, work = std::move(work)](const JobQueue::Context& job) {
        try {
            const std::string reason = work(*engine, job).value_or("");
            engine->publish(job);
            job.deliver([this, reason] { emit stopped(qs(reason)); });
        } catch (...) {
            engine->publish(job); // What ran before the failure is worth seeing.
            throw;
        }
    });
}

void RunController::runUntil(std::function<Arrival(const Site&)> arrivalFrom)
{
    command([arrivalFrom = std::move(arrivalFrom), breakpoints = m_document.breakpoints()](
                Engine& engine, const JobQueue::Context& job) -> std::optional<std::string> {
        const bool isFresh = !engine.hasStarted();
        const Debugger& debugger = engine.debugger(job);
        if (debugger.finished())
            return std::nullopt;
        const Arrival arrived = arrivalFrom(debugger.site());
        const Model& model = debugger.results().plan->model();
        if (isFresh && !arrived && breakpoints.stopsBefore(model[debugger.site().node]))
            return tr("Breakpoint at %1").arg(qs(describe(model, debugger.site()))).toStdString();
        return engine.run([&](const Site& site) { return arrived && !engine.isWithinStep() && arrived(site); },
                          breakpoints, job);
    });
}

void RunController::resume()
{
    m_shortStep.stop();
    runUntil([](const Site&) { return Arrival(); });
}

void RunController::step()
{
    if (!isBusy())
        m_shortStep.start();
    runUntil([](const Site&) { return [](const Site&) { return true; }; });
}

void RunController::catchUp(size_t position)
{
    if (position == 0)
        return;
    m_engine = m_engine ? m_engine : std::make_shared<Engine>(*this);
    m_worker.post([engine = m_engine, position](const JobQueue::Context& job) {
        engine->run(
            [&](const Site&) { return engine->debugger(job).position() >= position && !engine->isWithinStep(); }, {},
            job);
        engine->publish(job);
    });
}

void RunController::stepOver(BlockId block)
{
    runUntil([block, open = m_document.opened()](const Site& start) -> Arrival {
        const Model& model = *open.model;
        const bool isModule = block != BlockId::None && (*open.tree)[block].body == GraphId::None;
        if (isModule && open.tree->contains(block, start.node))
            return [block, open](const Site& site) { return !open.tree->contains(block, site.node); };
        const Graph& body =
            model[block == BlockId::None || isModule ? model[start.node].graph : (*open.tree)[block].body];
        const bool startsHere =
            body.nodes.front() == start.node && (start.iterations.empty() || start.iterations.back() == 0);
        if (body.owner == NodeId::None || (block == BlockId::None && !startsHere))
            return [](const Site&) { return true; };
        return [owner = body.owner, open](const Site& site) { return !isWithin(*open.model, site.node, owner); };
    });
}

void RunController::stepOut()
{
    runUntil([model = m_document.opened().model](const Site& start) {
        return [model, owner = (*model)[(*model)[start.node].graph].owner](const Site& site) {
            return !isWithin(*model, site.node, owner);
        };
    });
}

void RunController::stepBack()
{
    command([](Engine& engine, const JobQueue::Context& job) {
        Debugger& debugger = engine.debugger(job);
        for (bool isFirst = true; debugger.position() > 0 && (isFirst || engine.isWithinStep()); isFirst = false)
            debugger.rewind(debugger.position() - 1, job.stop());
        return std::nullopt;
    });
}

void RunController::runTo(NodeId node)
{
    command([node](Engine& engine, const JobQueue::Context& job) -> std::optional<std::string> {
        const bool isFresh = !engine.hasStarted();
        Debugger& debugger = engine.debugger(job);
        const auto& layers = debugger.results().layers;
        const auto last =
            std::ranges::find(layers | std::views::reverse, node, [](const Layer& layer) { return layer.site.node; });
        const bool comesAgain = last != layers.rend() && !debugger.finished() && !last->site.iterations.empty() &&
                                !debugger.site().iterations.empty();
        if (last != layers.rend() && !comesAgain)
            debugger.rewind(last->step, job.stop());
        else if (!debugger.finished() && (debugger.site().node != node || (comesAgain && !isFresh)))
            return engine.run([node](const Site& site) { return site.node == node; }, {}, job);
        return std::nullopt;
    });
}

void RunController::fetch(size_t step, QObject* receiver, std::function<void(const StepValues&)> receive)
{
    if (step >= m_position)
        return;
    m_worker.postUninterruptible([engine = m_engine, step, receiver = QPointer(receiver),
                                  receive = std::move(receive)](const JobQueue::Context& job) {
        if (step >= engine->debugger(job).position())
            return; // The run has gone back since.
        job.deliver([receiver, receive, values = engine->debugger(job).valuesOf(step, job.stop())] {
            if (receiver)
                receive(values);
        });
    });
}

void RunController::inBackground(std::function<QString(const Results&, const std::stop_token&)> work)
{
    m_writer.post([this, results = m_results, request = m_document.request(), model = m_document.opened().model,
                   environment = m_document.environment(), work = std::move(work)](const JobQueue::Context& job) {
        const QString message = work(
            results.plan ? results : Results{prepare(request, model, nullptr, environment, job.stop())}, job.stop());
        job.deliver([this, message] { emit reported(message); });
    });
}

std::pair<Datum, Datum> RunController::sidesOf(const StepValues& values, size_t slot, bool isIsolated) const
{
    const bool takesReplay = (isIsolated || values.ours[slot].isAbsent()) && !values.replayed[slot].isAbsent();
    const Datum& ours = takesReplay ? values.replayed[slot] : values.ours[slot];
    const Datum& theirs = values.theirs[slot];
    return m_results.plan->subject == Subject::Dump && !theirs.isAbsent() ? std::pair(theirs, ours)
                                                                          : std::pair(ours, theirs);
}

} // namespace opscope
