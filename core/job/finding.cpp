#include "core/job/finding.h"

#include "core/diagnose/diagnosis.h"
#include "core/diagnose/differences.h"
#include "core/job/range_faults.h"

#include <cmath>

namespace opscope {
namespace {

constexpr auto arbiter = "cpu:f64";

std::string figure(double distance)
{
    return formatted("{:.2g}", distance);
}

class Examination {
public:
    Examination(const Plan& plan, const Origin& origin)
        : m_plan(plan), m_model(plan.model()), m_origin(origin), m_posed(origin)
    {
        m_finding = {origin.layer.site, origin.layer.value, origin.layer.step, "unknown"};
        // Against the same model, the question is what the backend did, so the reference is edited to imitate it.
        if (m_blamesBackend)
            blameBackend(plan.referenceProgram);
    }

    Finding run(const Environment& environment, const std::stop_token& stop)
    {
        if (m_blamesBackend && m_origin.result.isAbsent()) {
            const bool fellBack = m_plan.program->placement.primary->whyNot(m_model[m_finding.site.node]).has_value();
            m_finding.cause = "failure";
            m_finding.explanation = formatted("{}{} fails where {} does not: {}", fellBack ? "the fallback of " : "",
                                              m_plan.sideUnderTest(), m_plan.referenceSide(), m_origin.layer.note);
            return m_finding;
        }
        if (m_plan.subject != Subject::Dump && m_plan.program->placement.primary->isCoarse()) {
            if (const auto finding = tryInFullPrecision(environment))
                return *finding;
        }
        // ONNX Runtime trusts its nodes more than guesses deserve; our own kernels check theirs.
        if (m_plan.subject == Subject::Dump) {
            auto checked = std::make_shared<Program>(*m_plan.program);
            checked->placement = {environment.backends->get(ownBackend),
                                  [runtime = m_plan.program->placement.primary] { return runtime; }};
            m_posed.gap.runOn(checked);
        }
        const Model* theirs =
            m_plan.subject == Subject::Model && !m_blamesBackend ? m_plan.rules->theirModel.get() : nullptr;
        const Diagnosis diagnosis =
            diagnose(m_posed, theirs, [&](const Node& node) { return theirs ? twinOf(node) : nullptr; }, stop);
        if (diagnosis.cause)
            explainCause(diagnosis);
        else
            describeUnknown(diagnosis);
        if (const Node* twin = theirs ? twinOf(m_model[m_finding.site.node]) : nullptr;
            twin && m_finding.cause != "weights" && !isQuantizedAlone()) {
            for (const std::string& difference :
                 differencesBetween(m_model, m_model[m_finding.site.node], *theirs, *twin))
                m_finding.details.push_back(formatted("Against the reference's node: {}.", difference));
        }
        if (m_blamesBackend && environment.backends->has(arbiter))
            arbitrate(environment);
        return m_finding;
    }

private:
    void blameBackend(ProgramPtr trusted)
    {
        m_blamesBackend = true;
        m_posed = m_origin;
        m_posed.gap.runOn(std::move(trusted));
        std::swap(m_posed.result, m_posed.expected.value);
    }

    /// If that is right, the coarse backend is at fault. If not, the model is, and shows it more plainly there.
    std::optional<Finding> tryInFullPrecision(const Environment& environment)
    {
        const ProgramPtr program = m_plan.exactProgram(environment);
        Gap exact = m_origin.gap;
        exact.runOn(program);
        const Gap::Values values = exact.runAll();
        if (values.back().empty() || m_origin.result.isAbsent())
            return std::nullopt;
        const Datum& result = values.back()[exact.slot()];
        const Assessment replay = assess(result, m_origin.expected, exact.rounding(), {}, program->workers);
        if (replay.isWithin) {
            blameBackend(program);
            return explainByRange(m_origin, exact, values, replay.metrics.distance);
        }
        if (!m_blamesBackend)
            std::tie(m_posed.gap, m_posed.result) = std::tie(exact, result);
        return std::nullopt;
    }

    const Node* twinOf(const Node& node) const
    {
        const auto pair = m_plan.rules->pairs->find(node.outputs[0]);
        const Model& theirs = *m_plan.rules->theirModel;
        return pair == m_plan.rules->pairs->end() ? nullptr : &theirs[theirs[pair->second.theirs].producer];
    }

    void explainCause(const Diagnosis& diagnosis)
    {
        const Hypothesis& cause = *diagnosis.cause;
        for (size_t step = 0; step + 1 < m_origin.gap.size(); ++step) {
            if (m_origin.gap.node(step).id == cause.culprit) {
                m_finding.site = m_origin.gap[step].site;
                m_finding.tensor = m_model[cause.culprit].outputs[0];
            }
        }
        m_finding.cause = cause.cause;
        m_finding.isConfirmed = true;
        m_finding.edits = cause.edits;
        m_finding.isRepair = m_plan.subject != Subject::Dump && !m_blamesBackend;
        m_finding.changesShape = describe(m_origin.result).shape != describe(m_origin.expected.value).shape;
        m_finding.hint = cause.hint;

        const std::string outcome =
            std::isfinite(diagnosis.distanceBefore)
                ? formatted("the error falls from {} to {}", figure(diagnosis.distanceBefore), figure(cause.distance))
                : formatted("the output matches, with an error of {}", figure(cause.distance));
        if (m_finding.isRepair)
            m_finding.explanation = formatted("{}; with {} {}", cause.observation, cause.change, outcome);
        else
            m_finding.explanation = formatted(
                "{} computed it with {}; replayed that way, {}",
                m_plan.subject == Subject::Dump ? "the device" : m_origin.layer.record.device, cause.change, outcome);
        for (const Hypothesis& tie : diagnosis.ties | std::views::take(4))
            m_finding.details.push_back(
                formatted("Fits as well: {} with {}.", m_model[tie.culprit].title(), tie.change));
    }

    void describeUnknown(const Diagnosis& diagnosis)
    {
        const Gap& gap = m_origin.gap;
        const Datum& underTest = m_origin.expected.isUnderTest ? m_origin.expected.value : m_origin.result;
        const Datum& reference = m_origin.expected.isUnderTest ? m_origin.result : m_origin.expected.value;
        const std::string error =
            m_origin.result.isAbsent()
                ? m_origin.layer.note
                : describeError(underTest, reference, (*m_plan.rules->analysis)[m_finding.tensor].format);
        m_finding.explanation = formatted(
            "no cause was found{}; {}",
            std::isfinite(diagnosis.distanceBefore) ? " for an error of " + figure(diagnosis.distanceBefore) : "",
            error);
        if (gap.size() > 1)
            m_finding.details.push_back(
                formatted("The other side lacks the tensors before it, so the fault may be in any of {}, from {} on.",
                          counted(static_cast<int64_t>(gap.size()), "node"), gap.node(0).title()));
        if (diagnosis.nearest)
            m_finding.details.push_back(formatted("Not confirmed, but nearest: {} with {} leaves an error of {}.",
                                                  m_model[diagnosis.nearest->culprit].title(),
                                                  diagnosis.nearest->change, figure(diagnosis.nearest->distance)));
        if (diagnosis.wasCutShort)
            m_finding.details.emplace_back("The search was cut short. A reference with more layers would narrow it.");

        const auto readsModelInput = [&](size_t step) {
            return std::ranges::any_of(gap.node(step).inputs, [&](ValueId input) {
                return std::ranges::contains(m_model.main().inputs, input);
            });
        };
        if (isQuantizedAlone())
            m_finding.hint = m_plan.referenceProgram ? "These nodes are quantized. Try leaving them in float."
                                                     : "These nodes are quantized. With the float model as the "
                                                       "reference, opscope can test their weights too.";
        else if (!m_plan.referenceProgram &&
                 std::ranges::any_of(std::views::iota(size_t{0}, gap.size()), readsModelInput))
            m_finding.hint = "Nothing before this agrees. The other side may have been computed from other inputs, or "
                             "by another model.";
    }

    bool isQuantizedAlone() const
    {
        return m_plan.rules->narrowing == Narrowing::Integers && m_origin.expected.precision.isQuantized;
    }

    void arbitrate(const Environment& environment)
    {
        Gap gap = m_origin.gap;
        gap.runOn(std::make_shared<Program>(m_plan.program->model, Placement{environment.backends->get(arbiter)}));
        const Data truth = gap.runAll().back();
        if (truth.empty() || m_plan.sideUnderTest() == arbiter || m_plan.referenceSide() == arbiter)
            return;
        const double ours = measure(m_origin.result, truth[gap.slot()]).metrics.distance;
        const double theirs = measure(m_origin.expected.value, truth[gap.slot()]).metrics.distance;
        m_finding.details.push_back(formatted("Against our kernels in double precision, {} is off by {} and {} by {}.",
                                              m_origin.layer.record.device, figure(ours), m_plan.referenceSide(),
                                              figure(theirs)));
        if (theirs > 10 * ours && theirs < 0.01 && !m_finding.isConfirmed) {
            m_finding.cause = "numerics";
            m_finding.hint = formatted("It is {} that loses precision on these values, most likely by cancellation.",
                                       m_plan.referenceSide());
        }
    }

    const Plan& m_plan;
    const Model& m_model;
    const Origin& m_origin;
    Origin m_posed;
    bool m_blamesBackend =
        m_plan.subject == Subject::Backend && !m_plan.program->edits.contains(m_origin.layer.site.node);
    Finding m_finding;
};

} // namespace

Finding examine(const Plan& plan, const Origin& origin, const Environment& environment, const std::stop_token& stop)
{
    return Examination(plan, origin).run(environment, stop);
}

} // namespace opscope
