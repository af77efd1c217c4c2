#include "core/diagnose/static_warnings.h"

#include "core/semantics/axis_roles.h"
#include "core/semantics/catalogue.h"
#include "core/system/cancellation.h"
#include "core/system/error.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

namespace opscope {
namespace {

struct Inspected {
    const Model& model;
    const Analysis& analysis;
    const Node& node;

    const TensorDesc* at(const std::vector<ValueId>& values, size_t slot) const
    {
        return slot < values.size() && values[slot] != ValueId::None && analysis[values[slot]].shape
                   ? &analysis[values[slot]]
                   : nullptr;
    }
    int64_t integer(std::string_view name) const
    {
        const auto* value = std::get_if<int64_t>(node.findAttribute(name));
        return value ? *value : 0;
    }
};

using Message = std::optional<std::string>;

std::vector<Dim> longAxes(std::vector<Dim> dims)
{
    std::erase_if(dims, [](const Dim& dim) { return dim.size == 1; });
    return dims;
}

Message reshapeForTranspose(const Inspected& inspected)
{
    const TensorDesc* from = inspected.at(inspected.node.inputs, 0);
    const TensorDesc* to = inspected.at(inspected.node.outputs, 0);
    if (!inspected.node.is("Reshape") || !from || !to || from->rank() != to->rank() || from->rank() < 3 ||
        !isFloat(from->dtype))
        return {};
    const std::vector<Dim> before = longAxes(*from->shape);
    const std::vector<Dim> after = longAxes(*to->shape);
    if (before == after || std::ranges::contains(before, Dim()) || !std::ranges::is_permutation(before, after))
        return {};
    return formatted(
        "{} becomes {}, the same sizes in another order. Reshape moves no element; a Transpose may have been meant",
        from->shapeText(), to->shapeText());
}

Message channelLastInput(const Inspected& inspected)
{
    const TensorDesc* x = inspected.at(inspected.node.inputs, 0);
    if (!x || x->rank() < 3 || !requiredFormat(inspected.node, 0, *x->rank()).axes.starts_with("NC"))
        return {};
    const TensorDesc* weight = inspected.node.is("Conv") ? inspected.at(inspected.node.inputs, 1) : nullptr;
    const int64_t channels = weight && weight->rank() > 1 && (*weight->shape)[1].isKnown()
                                 ? (*weight->shape)[1].size * inspected.integer("group")
                                 : -2;
    const bool hasChannelsLast =
        x->shape->back().size == channels && (*x->shape)[1].isKnown() && (*x->shape)[1].size != channels;
    // A pool over a transposed tensor is a common way to pool another axis, so only a Conv's format is held against it.
    if (!hasChannelsLast &&
        !(weight && x->rank() > 3 && x->format.axes.starts_with('N') && x->format.axes.ends_with('C')))
        return {};
    return formatted("its input {} has the channels last, but ONNX reads them from axis 1", x->shapeText());
}

Message softmaxOverSeveralAxes(const Inspected& inspected)
{
    const Node& node = inspected.node;
    const TensorDesc* x = inspected.at(node.inputs, 0);
    if (!x || node.opset >= 13 || !(node.is("Softmax") || node.is("LogSoftmax") || node.is("Hardmax")))
        return {};
    const int64_t axis =
        inspected.integer("axis") < 0 ? inspected.integer("axis") + *x->rank() : inspected.integer("axis");
    if (axis < 0 || axis >= x->rank() || longAxes({x->shape->begin() + axis + 1, x->shape->end()}).empty())
        return {};
    return formatted("in opset {} it works over axes {} to {} of {} together, not over axis {} alone", node.opset, axis,
                     *x->rank() - 1, x->shapeText(), axis);
}

Message trainingMode(const Inspected& inspected)
{
    const Node& node = inspected.node;
    if (node.is("BatchNormalization") && (inspected.integer("training_mode") != 0 || node.outputs.size() > 1))
        return "it is in training mode, so it uses each batch's own statistics";
    if (!node.is("Dropout") || node.inputs.size() < 3 || node.inputs[2] == ValueId::None)
        return {};
    const Datum& training = inspected.analysis.constants[node.inputs[2]];
    if (training.isTensor() && training.dtype() == DType::Bool &&
        std::ranges::contains(training.tensor().values<bool>(), true))
        return "it is in training mode, so it zeroes values at random";
    return {};
}

constexpr auto checks = std::to_array<std::pair<const char*, Message (*)(const Inspected&)>>({
    {"reshape for transpose", reshapeForTranspose},
    {"channel-last input", channelLastInput},
    {"softmax over several axes", softmaxOverSeveralAxes},
    {"training mode", trainingMode},
});

/// One warning for each dead end, not for every node on the way to it.
void addDeadNodes(const Model& model, std::vector<Problem>& problems)
{
    const auto isUsed = [&](ValueId output) {
        return output != ValueId::None && (!model[output].readers.empty() || model[output].isGraphOutput);
    };
    for (const Node& node : model.nodes) {
        if (std::ranges::none_of(node.outputs, isUsed))
            problems.push_back({Severity::Warning, "dead node", node.title() + ": nothing reads its result", node.id});
    }
}

} // namespace

std::vector<Problem> structuralProblems(const Model& model, const Analysis& analysis)
{
    std::vector<Problem> problems = model.defects;
    problems.append_range(analysis.conflicts);
    for (const Node& node : model.nodes) {
        for (const auto& [kind, check] : checks) {
            if (const Message message = check({model, analysis, node}))
                problems.push_back({Severity::Warning, kind, node.title() + ": " + *message, node.id});
        }
    }
    addDeadNodes(model, problems);
    return problems;
}

std::vector<Problem> weightProblems(const Model& model, const Workers& workers, const std::stop_token& stop)
{
    // Masks and bounds hold infinities on purpose.
    const auto isLearnedBy = [&](NodeId reader) {
        const Category category = traitsOf(model[reader]).category;
        return category == Category::Convolution || category == Category::Linear || category == Category::Recurrent ||
               category == Category::Normalization;
    };
    std::vector<Problem> problems;
    for (const Value& value : model.values) {
        throwIfStopped(stop);
        if (!value.weight || !isFloat(value.weight->dtype()) || !model.defects.empty())
            continue;
        const Statistics statistics = statisticsOf(value.weight->read(workers), workers);
        if (statistics.nans > 0 || (statistics.infs > 0 && std::ranges::any_of(value.readers, isLearnedBy))) {
            problems.push_back(
                {Severity::Warning, "NaN or inf in a weight",
                 formatted("weight '{}' holds {} NaN and {} inf", value.name(), statistics.nans, statistics.infs),
                 value.readers.empty() ? NodeId::None : value.readers[0]});
        }
    }
    return problems;
}

} // namespace opscope
