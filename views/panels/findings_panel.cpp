#include "views/panels/findings_panel.h"

#include "core/report/text_report.h"
#include "views/common/text.h"
#include "views/common/theme.h"
#include "views/common/wording.h"
#include "views/tensor/heat_map.h"

namespace opscope {
namespace {

constexpr size_t mostShown = 30;
constexpr QSize pictureSize(88, 88);
constexpr QSize thinnestPicture(32, 32);

/// Of the slice with the worst element.
std::vector<QImage> picturesOf(const Datum& ours, const Datum& reference, const Format& format)
{
    if (!ours.isTensor())
        return {};
    const TensorSet tensors(ours.tensor(), reference, format, {});
    const Metrics& metrics = tensors.deviation().metrics;
    if (!tensors.hasReference() || metrics.worstElement < 0 || metrics.count != ours.tensor().count())
        return {};
    const auto [rows, columns] = naturalAxes(tensors.shape(), tensors.format());
    const Slice slice(tensors.shape(), rows, columns, coordinatesOf(metrics.worstElement, tensors.shape()));
    const QSize fitted = QSizeF(static_cast<double>(slice.columns), static_cast<double>(slice.rows))
                             .scaled(pictureSize, Qt::KeepAspectRatio)
                             .toSize()
                             .expandedTo({1, 1});
    return {std::from_range,
            tensors.sides() | std::views::transform([&](Side side) {
                return thumbnailOf(tensors, side, slice, fitted).scaled(fitted.expandedTo(thinnestPicture));
            })};
}

} // namespace

FindingsPanel::FindingsPanel(Document& document, RunController& run, QWidget* parent)
    : RichPage(parent), m_document(document), m_run(run)
{
    connect(&run, &RunController::resultsChanged, this, [this] {
        if (m_run.results().findings.empty()) {
            m_pictureMaker.cancel();
            m_evidence.clear();
        }
        invalidate();
    });
}

QString FindingsPanel::compose()
{
    const Results& results = m_run.results();
    if (!results.plan)
        return "<p>" + dim(tr("Choose a reference, then press F5 to compare every layer with it, or F11 to step.")) +
               "</p>";
    const QString verdict = Wording::verdictOf(results);
    QString html = "<p style='font-size:large; font-weight:600'>" +
                   (results.isComplete ? verdict : tr("%1 so far").arg(verdict)) + "</p><p>" +
                   dim(Wording::statusCounts(results)) + "</p>";
    for (const Finding& finding : results.findings | std::views::take(mostShown))
        html += cardOf(finding);
    if (std::ranges::contains(results.findings, true, &Finding::isRepair) || !results.plan->program->edits.empty())
        html += "<p style='margin-top:10px'>" + link(tr("Save the repaired model…"), [this] { emit repairChosen(); }) +
                "</p>";

    QString rows = results.layers.empty() ? "" : row(dim(tr("Ran on")), escaped(deviceCounts(results)));
    for (const Layer* output : results.outputs() | std::views::take(6))
        rows += row(dim(tr("Output")),
                    escaped(m_document.model()[output->value].name() + ": " + summaryOf(output->accumulated)));
    for (const Change& change : results.plan->request.changes)
        rows += row(dim(tr("What if")), escaped(change.description));
    for (const std::string& notice : allNotices(results))
        rows += row(dim(tr("Note")), escaped(notice));
    return html + heading(tr("This run")) + table(rows);
}

const Layer* FindingsPanel::witnessOf(const Finding& finding) const
{
    const auto ofStep = std::ranges::equal_range(m_run.results().layers, finding.step, {}, &Layer::step);
    const auto found = std::ranges::find_if(ofStep, [](const Layer& layer) { return layer.status >= Status::Drift; });
    return found == ofStep.end() ? nullptr : &*found;
}

QString FindingsPanel::cardOf(const Finding& finding)
{
    const Theme theme(palette());
    const Model& model = m_document.model();
    const Selection culprit{finding.site.node, finding.tensor, BlockId::None, finding.step};
    QString html = "<p><b>" +
                   link(escaped(describe(model, finding.site)), [this, culprit] { m_document.select(culprit); }) +
                   "</b></p><p>" +
                   dim(finding.isConfirmed ? tr("%1, confirmed by replay").arg(Wording::ofCause(finding.cause))
                                           : Wording::ofCause(finding.cause)) +
                   "</p><p>" + escaped(finding.explanation) + ".</p>" + evidenceOf(finding);
    for (const std::string& detail : finding.details)
        html += "<p>" + dim(escaped(detail)) + "</p>";
    if (!finding.hint.empty())
        html += "<p>" + dim(tr("Hint: %1").arg(escaped(finding.hint))) + "</p>";

    QStringList actions;
    if (finding.isRepair) {
        actions << link(
            "<b>" + tr("Apply") + "</b>",
            [this, change = Change{tr("repair of %1").arg(qs(model[finding.site.node].title())).toStdString(),
                                   finding.edits}] {
                m_document.apply(change);
                m_run.resume();
            });
    }
    if (const Layer* witness = witnessOf(finding)) {
        actions << link(tr("View the tensor"), [this, selection = Selection{witness->site.node, witness->value,
                                                                            BlockId::None, witness->step}] {
            m_document.select(selection);
            emit tensorChosen();
        });
    }
    return QString("<table width=100% cellspacing=0 cellpadding=0 style='margin-top:8px'><tr><td width=3 "
                   "bgcolor='%1'></td><td bgcolor='%2' style='padding:6px 8px'>")
               .arg(theme.of(Status::Origin).name(),
                    mixed(palette().base().color(), theme.of(Status::Origin), 0.07).name()) +
           html + "<p>" + actions.join("&nbsp;&nbsp;&nbsp;") + "</p></td></tr></table>";
}

QString FindingsPanel::evidenceOf(const Finding& finding)
{
    const Layer* witness = witnessOf(finding);
    if (!witness)
        return {};
    const auto [evidence, isNew] = m_evidence.try_emplace(finding.step);
    if (isNew) {
        m_run.fetch(finding.step, this, [this, layer = *witness](const StepValues& values) {
            const auto sides = m_run.sidesOf(values, layer.slot, true);
            m_pictureMaker.post([this, sides, step = layer.step,
                                 format = m_document.analysis()[layer.value].format](const JobQueue::Context& job) {
                job.deliver([this, step, pictures = picturesOf(sides.first, sides.second, format)] {
                    m_evidence[step] = pictures;
                    invalidate();
                });
            });
        });
    }
    QString cells;
    for (const auto& [index, image] : evidence->second | std::views::enumerate)
        cells += "<td align=center style='padding-right:6px'>" + picture(image) + "<br><small>" +
                 dim(titleOf(static_cast<Side>(index))) + "</small></td>";
    return cells.isEmpty() ? cells : "<table cellspacing=0 style='margin-top:4px'><tr>" + cells + "</tr></table>";
}

} // namespace opscope
