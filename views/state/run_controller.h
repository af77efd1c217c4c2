#pragma once

#include "core/job/debugger.h"
#include "views/state/document.h"

#include <QTimer>

namespace opscope {

/// Drives a Debugger on a worker thread, and keeps a copy of its results for the views. Any change of the request
/// starts it afresh.
class RunController : public QObject {
    Q_OBJECT

public:
    explicit RunController(Document& document);

    const Results& results() const { return m_results; }
    /// The step that is due, once the run has started and until it ends.
    const std::optional<Site>& site() const { return m_site; }
    size_t position() const { return m_position; }
    double progress() const { return m_progress; }
    bool isBusy() const { return m_worker.isBusy() || m_writer.isBusy(); }
    /// Not during a short step, as a toolbar that changes makes the whole window lay itself out again.
    bool canPause() const { return m_worker.isBusy() && !m_shortStep.isActive(); }
    /// The latest layer of a tensor, up to this step. Null if there is none.
    const Layer* layerOf(ValueId value, std::optional<size_t> step = {}) const;

    void step();
    /// Runs while the steps are within a block, or, if `block` is None, within the body that starts here.
    void stepOver(BlockId block);
    /// Runs until the node whose body this is has finished.
    void stepOut();
    void stepBack();
    /// Goes back if the node has run already and will not again.
    void runTo(NodeId node);
    /// Runs until this many steps have been made, without announcing the stop.
    void catchUp(size_t position);
    void resume();
    void pause() { m_worker.interrupt(); }
    void restart();

    /// The side under test and then the reference. If `isIsolated`, ours is computed from the other side's inputs.
    std::pair<Datum, Datum> sidesOf(const StepValues& values, size_t slot, bool isIsolated) const;
    /// Gives a step's tensors to `receive`, on this thread, unless `receiver` or the run has gone by then.
    void fetch(size_t step, QObject* receiver, std::function<void(const StepValues&)> receive);
    /// Runs `work` on the results so far, and reports the text that it gives. No later change cancels it.
    void inBackground(std::function<QString(const Results&, const std::stop_token&)> work);

signals:
    /// The layers from `firstLayer` on are new, changed or gone.
    void resultsChanged(size_t firstLayer);
    /// A command has ended. `reason` is a breakpoint's, or empty.
    void stopped(const QString& reason);
    void busyChanged();
    void reported(const QString& message);
    void failed(const QString& message);

private:
    class Engine;
    using Arrival = std::function<bool(const Site&)>;
    using Command = std::function<std::optional<std::string>(Engine&, const JobQueue::Context&)>;

    void command(Command work);
    /// `arrivalFrom` is given the site at which the command starts.
    void runUntil(std::function<Arrival(const Site&)> arrivalFrom);

    Document& m_document;
    std::shared_ptr<Engine> m_engine;
    Results m_results;
    std::optional<Site> m_site;
    size_t m_position = 0;
    double m_progress = 0;
    QTimer m_shortStep;
    JobQueue m_worker;
    JobQueue m_writer;
};

} // namespace opscope
