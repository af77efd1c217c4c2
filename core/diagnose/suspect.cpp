#include "core/diagnose/suspect.h"

#include "core/system/cancellation.h"
#include "core/tensor/convert.h"
#include "core/tensor/size_limit.h"

namespace opscope {

Inquiry::Inquiry(const Origin& origin, Edits adopted, std::chrono::steady_clock::time_point deadline,
                 std::stop_token stop)
    : m_origin(origin),
      m_adopted(std::move(adopted)),
      m_deadline(deadline),
      m_stop(std::move(stop)),
      m_values(origin.gap.runAll(m_adopted)),
      m_distance(distanceOf(m_values.back().empty() ? Datum() : m_values.back()[gap().slot()]))
{
    int64_t room = 512 << 20; // For weights, which are held so that no replay reads them from disk again.
    int64_t largest = sizeInMemory(expected().value);
    for (size_t step = 0; step < gap().size(); ++step) {
        for (const Datum& output : m_values[step])
            largest = std::max(largest, sizeInMemory(output));
        for (const Derivation::Source& source : gap()[step].sources) {
            const auto& weight =
                source.weight == ValueId::None ? std::nullopt : (*gap().program().model)[source.weight].weight;
            const int64_t size =
                weight ? elementCount(weight->shape()) * elementSize(weight->dtype()) : sizeInMemory(source.given);
            largest = std::max(largest, size);
            if (weight && room > 0) {
                m_weights.push_back(weight->read(gap().program().workers));
                room -= size;
            }
        }
    }
    m_sizeLimit = 16 * largest + (1 << 20);
}

Datum Inquiry::replay(const Edits& edits) const
{
    throwIfStopped(m_stop);
    if (std::chrono::steady_clock::now() > m_deadline)
        throw OutOfTime();
    try {
        const SizeLimit limit(m_sizeLimit);
        Edits all = edits;
        all.insert_range(m_adopted);
        return gap().replay(all, m_values);
    } catch (const Error&) {
        return {};
    }
}

double Inquiry::distanceOf(const Datum& result) const
{
    return measure(result, expected().value, {}, gap().program().workers).metrics.distance;
}

void Inquiry::test(Hypothesis hypothesis)
{
    const Datum result = replay(hypothesis.edits);
    hypothesis.distance = distanceOf(result);
    // An edit that hardly helps is no cause, even if it tips a borderline result into the tolerance.
    if (!(hypothesis.distance < m_distance / 4) ||
        result.dtype() != (m_origin.result.isAbsent() ? result.dtype() : m_origin.result.dtype()))
        return;
    hypothesis.edits.insert_range(m_adopted);
    const double unit = roundingUnit(result.dtype(), expected().value.dtype(), expected().precision);
    const Jittered jittered = [&](double amount) {
        try {
            return gap().jittered(hypothesis.edits, amount);
        } catch (const Error&) {
            return Datum();
        }
    };
    hypothesis.isConfirmed = assess(result, expected(), Rounding::Approximated,
                                    hypothesis.distance < 100 * unit ? jittered : Jittered(), gap().program().workers)
                                 .isWithin;
    if (hypothesis.isConfirmed)
        m_confirmed.push_back(std::move(hypothesis));
    else if (!m_nearest || hypothesis.distance < m_nearest->distance)
        m_nearest = std::move(hypothesis);
}

namespace {

Edit standingEdit(const Inquiry& inquiry, const Node& node)
{
    for (const Edits* edits : {&inquiry.adopted(), &inquiry.gap().program().edits}) {
        if (const auto edit = edits->find(node.id); edit != edits->end())
            return edit->second;
    }
    return Edit(node);
}

} // namespace

Suspect::Suspect(Inquiry& inquiry, size_t step, const Model* theirModel, const Node* twin)
    : m_inquiry(inquiry),
      m_step(step),
      m_theirModel(theirModel),
      m_twin(twin),
      m_start(standingEdit(inquiry, inquiry.gap().node(step))),
      m_originalInputs(inquiry.gap().inputsOf(step, inquiry.values()))
{
    for (const Edit::Operand& operand : m_start.core().operands) {
        const auto* given = std::get_if<Edit::Input>(&operand);
        const auto* constant = std::get_if<Tensor>(&operand);
        m_inputs.push_back(given ? m_originalInputs[given->slot] : constant ? Datum(*constant) : Datum());
    }
}

const Tensor* Suspect::input(size_t slot) const
{
    return slot < m_inputs.size() && m_inputs[slot].isTensor() ? &m_inputs[slot].tensor() : nullptr;
}

bool Suspect::isWeight(size_t slot) const
{
    if (!input(slot))
        return false;
    const auto* given = std::get_if<Edit::Input>(&m_start.core().operands[slot]);
    return !given || model()[model()[m_start.node].inputs[given->slot]].weight;
}

bool Suspect::isGiven(size_t slot) const
{
    const auto* given = std::get_if<Edit::Input>(&m_start.core().operands[slot]);
    return m_start.steps.size() == 1 && given && !m_inquiry.gap()[m_step].sources[given->slot].earlier;
}

std::string Suspect::inputName(size_t slot) const
{
    const Schema::Parameter* parameter = node().schema ? Schema::at(node().schema->inputs, slot) : nullptr;
    const std::string name = parameter && !parameter->variadic ? parameter->name : std::to_string(slot);
    if (name == "input")
        return "its input";
    return formatted("{} {}", isWeight(slot) ? "constant" : "input", name);
}

const Tensor* Suspect::output() const
{
    const Data& outputs = m_inquiry.values()[m_step];
    return !outputs.empty() && outputs[0].isTensor() ? &outputs[0].tensor() : nullptr;
}

const Tensor* Suspect::wanted() const
{
    const Datum& value = m_inquiry.expected().value;
    return m_step + 1 == m_inquiry.gap().size() && m_inquiry.gap().slot() == 0 && value.isTensor() ? &value.tensor()
                                                                                                   : nullptr;
}

Edit Suspect::withInput(Edit edit, size_t slot, const std::vector<Operation>& operations) const
{
    if (!isWeight(slot)) {
        for (const Operation& operation : operations)
            edit.before(slot, operation.opType, operation.others, operation.attributes);
        return edit;
    }
    Edit folding(model()[edit.node]);
    folding.become("Identity", {*input(slot)});
    for (const Operation& operation : operations)
        folding.after(operation.opType, operation.others, operation.attributes);
    return edit.feed(slot, m_inquiry.gap().program().run(folding, m_originalInputs).outputs[0].tensor());
}

Edit Suspect::withOutput(const std::vector<Operation>& operations) const
{
    Edit edit = m_start;
    for (const Operation& operation : operations)
        edit.after(operation.opType, operation.others, operation.attributes);
    return edit;
}

void Suspect::propose(Hypothesis words, const std::function<Edit()>& make) const
{
    try {
        words.edits.insert_or_assign(m_start.node, make());
    } catch (const Error&) {
        return;
    }
    words.culprit = m_start.node;
    m_inquiry.test(std::move(words));
}

Tensor integersOf(const Shape& values)
{
    return Tensor::of({std::ssize(values)}, values);
}

Tensor numberLike(const Tensor& tensor, double value)
{
    return convert(Tensor::scalar(value), tensor.dtype());
}

Operation castingTo(DType dtype)
{
    return {"Cast", {}, {{"to", static_cast<int64_t>(dtype)}}};
}

Operation clipping(const Suspect& suspect, const Tensor& like, double low, double high)
{
    if (suspect.node().opset < 11)
        return {"Clip", {}, {{"min", static_cast<float>(low)}, {"max", static_cast<float>(high)}}};
    return {"Clip", {numberLike(like, low), numberLike(like, high)}};
}

} // namespace opscope
