#include "views/panels/precision_panel.h"

#include "core/report/text_report.h"
#include "views/common/text.h"

namespace opscope {
namespace {

constexpr size_t mostOthersShown = 30;

} // namespace

PrecisionPanel::PrecisionPanel(Document& document, RunController& run, QWidget* parent)
    : RichPage(parent), m_document(document), m_run(run)
{
    const auto forget = [this] {
        m_ranker.cancel();
        m_ranking.reset();
        m_failure.clear();
        invalidate();
    };
    connect(&document, &Document::modelChanged, this, forget);
    connect(&document, &Document::requestChanged, this, forget);
    connect(&m_ranker, &JobQueue::busyChanged, this, &RichPage::invalidate);
    connect(&m_ranker, &JobQueue::failed, this, [this](const QString& message) { m_failure = message; });
}

void PrecisionPanel::rank()
{
    m_ranker.replace([this, request = m_document.request(), model = m_document.opened().model,
                      environment = m_document.environment()](const JobQueue::Context& job) {
        const PlanPtr plan = prepare(request, model, nullptr, environment, job.stop());
        job.deliver([this, ranking = rankByPrecision(*plan, environment, {}, job.stop())] { m_ranking = ranking; });
    });
}

QString PrecisionPanel::compose()
{
    if (!m_document.isOpen())
        return {};
    if (m_ranker.isBusy())
        return "<p>" + dim(tr("Running the model once for each step…")) + " " +
               link(tr("Cancel"), [this] { m_ranker.cancel(); }) + "</p>";
    if (!m_ranking)
        return "<p>" + link(tr("Rank the steps"), [this] { rank(); }) + "</p><p>" +
               dim(tr("See what each step's rounding costs the outputs, on a backend such as npu:int8 or cuda:f16.")) +
               "</p><p>" + m_failure.toHtmlEscaped() + "</p>";

    const Model& model = m_document.model();
    QString rows;
    for (const auto& [place, step] :
         m_ranking->steps | std::views::take(m_ranking->kept + mostOthersShown) | std::views::enumerate) {
        const NodeId first = step.nodes[0];
        rows += row(QString::number(step.cost, 'g', 2),
                    link(escaped(model[first].title()), [this, first] { m_document.select({first}); }) +
                        (std::cmp_less(place, m_ranking->kept)
                             ? " " + dim(tr("(keep on %1)").arg(escaped(m_ranking->finer)))
                             : ""));
    }
    const auto apply = [this] {
        m_document.apply(m_ranking->change());
        m_run.resume();
    };
    return "<p>" + escaped(proposalOf(*m_ranking)) + " " + (m_ranking->kept > 0 ? link(tr("Apply"), apply) : "") +
           "</p>" + heading(tr("The error with each step alone on %1").arg(escaped(m_ranking->coarse))) + table(rows);
}

} // namespace opscope
