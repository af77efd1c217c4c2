#include "views/common/job_queue.h"

#include "core/system/cancellation.h"

namespace opscope {

void JobQueue::Context::deliver(std::function<void()> action) const
{
    m_queue->handOver([queue = m_queue, generation = m_generation, action = std::move(action)] {
        if (generation == queue->m_generation)
            action();
    });
}

void JobQueue::handOver(std::function<void()> action)
{
    const std::scoped_lock lock(m_mutex);
    m_handedOver.push_back(std::move(action));
    QMetaObject::invokeMethod(this, "takeOver", Qt::QueuedConnection);
}

void JobQueue::takeOver()
{
    std::unique_lock lock(m_mutex);
    const std::function<void()> action = std::move(m_handedOver.front());
    m_handedOver.pop_front();
    lock.unlock();
    try {
        action();
    } catch (const std::exception& failure) {
        emit failed(failure.what()); // Qt's event loop must not see it.
    }
}

JobQueue::~JobQueue()
{
    cancel();
}

void JobQueue::enqueue(Job job, std::stop_token stop)
{
    Context context;
    context.m_queue = this;
    context.m_stop = std::move(stop);
    context.m_generation = m_generation;
    {
        const std::scoped_lock lock(m_mutex);
        m_jobs.emplace_back(std::move(job), std::move(context));
    }
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& quit) { work(quit); });
    m_wake.notify_one();
    if (++m_unfinished == 1)
        emit busyChanged();
}

void JobQueue::replace(Job job)
{
    cancel();
    post(std::move(job));
}

void JobQueue::interrupt()
{
    std::exchange(m_interruption, {}).request_stop();
}

void JobQueue::cancel()
{
    interrupt();
    std::exchange(m_cancellation, {}).request_stop();
    ++m_generation;
}

void JobQueue::work(const std::stop_token& quit)
{
    for (std::unique_lock lock(m_mutex);
         m_wake.wait(lock, quit, [this] { return !m_jobs.empty(); }) && !quit.stop_requested(); lock.lock()) {
        auto [job, context] = std::move(m_jobs.front());
        m_jobs.pop_front();
        lock.unlock();
        try {
            throwIfStopped(context.stop());
            job(context);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): nobody is waiting for it.
        } catch (const std::exception& failure) {
            context.deliver([this, message = QString::fromUtf8(failure.what())] { emit failed(message); });
        }
        job = nullptr; // What it holds is freed here, and not under the lock.
        handOver([this] {
            if (--m_unfinished == 0)
                emit busyChanged();
        });
    }
}

} // namespace opscope
