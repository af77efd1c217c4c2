#include "views/panels/inspector.h"

#include "core/report/model_summary.h"
#include "core/report/text_report.h"
#include "core/semantics/cost.h"
#include "core/semantics/mappings.h"
#include "core/tensor/convert.h"
#include "views/common/text.h"
#include "views/common/theme.h"
#include "views/common/wording.h"

namespace opscope {
namespace {

constexpr size_t mostListed = 40;

QString title(const QString& kind, std::string_view name)
{
    return "<p style='font-size:large; font-weight:600'>" + kind.toHtmlEscaped() + "</p><p>" + escaped(name) + "</p>";
}

/// "-3 (C)"
std::string withMeaning(const std::string& name, const AttributeValue& value, const Format& format)
{
    const auto rank = std::ssize(format.axes);
    const auto letterOf = [&](int64_t axis) {
        return axis >= -rank && axis < rank ? std::string(1, format.axes[(axis + rank) % rank]) : "?";
    };
    const auto* axis = std::get_if<int64_t>(&value);
    const auto* axes = std::get_if<Shape>(&value);
    if (format.isKnown() && axis && name.contains("axis"))
        return formatted("{} ({})", *axis, letterOf(*axis));
    if (format.isKnown() && axes && (name == "axes" || name == "perm"))
        return formatted("{} ({})", toString(value), joined(*axes, "", letterOf));
    return toString(value).substr(0, 400);
}

} // namespace

Inspector::Inspector(Document& document, const RunController& run, QWidget* parent)
    : RichPage(parent), m_document(document), m_run(run)
{
    for (const auto signal : {&Document::selectionChanged, &Document::analysisChanged, &Document::requestChanged})
        connect(&document, signal, this, &RichPage::invalidate);
    connect(&run, &RunController::stopped, this, &RichPage::invalidate);
}

QString Inspector::compose()
{
    if (!m_document.isOpen())
        return "<p>" + dim(tr("Open a model to inspect its nodes and tensors.")) + "</p>";
    const Selection& selection = m_document.selection();
    if (selection.node != NodeId::None)
        return nodePage(m_document.model()[selection.node]);
    if (selection.value != ValueId::None)
        return valuePage(m_document.model()[selection.value]);
    return selection.block != BlockId::None ? blockPage(selection.block) : modelPage();
}

QString Inspector::nodeLink(NodeId node)
{
    return link(escaped(m_document.model()[node].title()), [this, node] { m_document.select({node}); });
}

QString Inspector::costRows(std::span<const NodeId> nodes)
{
    const Cost cost = costOf(m_document.model(), m_document.analysis(), nodes);
    return row(dim(tr("Work")), qs(withMagnitude(cost.operations, "FLOP")) + " " +
                                    (cost.isPartial ? dim(tr("(unknown sizes count as 1)")) : "")) +
           row(dim(tr("Parameters")),
               tr("%1 in %2").arg(qs(withMagnitude(cost.parameters)), qs(withMagnitude(cost.weightBytes, "B")))) +
           row(dim(tr("Results")), qs(withMagnitude(cost.outputBytes, "B")));
}

QString Inspector::valueRows(const std::vector<ValueId>& values, const std::vector<Schema::Parameter>* parameters)
{
    QString rows;
    for (const auto [slot, id] : values | std::views::take(mostListed) | std::views::enumerate) {
        if (id == ValueId::None)
            continue;
        const Schema::Parameter* parameter = parameters ? Schema::at(*parameters, slot) : nullptr;
        const TensorDesc& desc = m_document.analysis()[id];
        const Datum& constant = m_document.analysis().constants[id];
        const Layer* layer = m_run.layerOf(id, m_document.selection().step);
        QString text = escaped(formatted("{} {}",
                                         layer && layer->shape && !desc.staticShape()
                                             ? formatted("{} {}", nameOf(layer->dtype), toString(*layer->shape))
                                             : toString(desc),
                                         desc.format.name()));
        if (constant.isTensor() && constant.tensor().count() <= 8)
            text += " = " + escaped(previewOf(constant.tensor(), 8).substr(0, 200));
        rows += row(dim(!parameter ? QString::number(slot)
                                   : escaped(parameter->name) + (parameter->variadic ? QString(" %1").arg(slot) : "")),
                    text + "<br>" + link(escaped(desc.name), [this, id] { m_document.select({.value = id}); }));
    }
    return table(rows);
}

QString Inspector::modelPage()
{
    const Model& model = m_document.model();
    QString rows = row(dim(tr("Made by")), escaped(model.producer)) + row(dim(tr("Opsets")), escaped(opsetsOf(model))) +
                   row(dim(tr("Nodes")), qs(withSeparators(std::ssize(model.nodes)))) +
                   costRows(m_document.tree().nodesOf(BlockId::Root));
    for (const auto& [key, value] : model.metadata | std::views::take(mostListed))
        rows += row(dim(escaped(key.substr(0, 24))), escaped(value.substr(0, 200)));
    return title(qs(model.path.filename().string()), model.main().name) + table(rows) + heading(tr("Inputs")) +
           valueRows(model.main().inputs, nullptr) + heading(tr("Outputs")) + valueRows(model.main().outputs, nullptr);
}

QString Inspector::blockPage(BlockId block)
{
    const std::vector<NodeId> nodes = m_document.tree().nodesOf(block);
    std::map<std::string, int64_t> counts;
    for (const NodeId node : nodes)
        ++counts[m_document.model()[node].opType];
    QString operators;
    for (const auto& [opType, count] : counts)
        operators += row(dim(escaped(opType)), qs(withSeparators(count)));
    return title(m_document.tree()[block].body == GraphId::None ? tr("Block") : tr("Body"),
                 m_document.tree().pathOf(block)) +
           table(row(dim(tr("Nodes")), qs(withSeparators(std::ssize(nodes)))) + costRows(nodes)) +
           heading(tr("Operators")) + table(operators);
}

QString Inspector::verdictOf(ValueId value)
{
    const Layer* layer = m_run.layerOf(value, m_document.selection().step);
    if (!layer)
        return {};
    const Results& results = m_run.results();
    QString rows =
        row(dim(tr("Status")), QString("<b style='color:%1'>%2</b> ")
                                       .arg(Theme(palette()).of(layer->status).name(), Wording::of(layer->status)) +
                                   dim(escaped(layer->note)));
    if (!layer->site.iterations.empty())
        rows += row(dim(tr("Iteration")), qs(joined(layer->site.iterations, ".")));
    if (!layer->record.device.empty())
        rows += row(dim(tr("Ran on")),
                    (layer->record.simulation ? tr("%1, simulated in %2 ms") : tr("%1 in %2 ms"))
                            .arg(escaped(layer->record.device), QString::number(1000 * layer->record.seconds, 'f', 3)) +
                        " " +
                        dim(layer->record.isShapeArithmetic ? tr("shape arithmetic stays on the host")
                                                            : escaped(layer->record.fallbackReason)));
    if (const auto& simulation = layer->record.simulation; simulation && !layer->record.isDeferred) {
        if (const auto& physical = simulation->result)
            rows += row(dim(tr("Held as")), qs(physical->name + " " + toString(physical->shape)));
        rows += row(dim(tr("Estimated")), qs(summaryOf(simulation->estimate)));
    }
    if (const Pair* pair = results.pairOf(*layer); pair && results.plan->subject != Subject::Backend)
        rows += row(dim(tr("Paired with")), tr("%1 (by %2)").arg(escaped(pair->name), Wording::of(pair->how)));
    for (const auto& [name, metrics] :
         {std::pair(tr("Accumulated"), &layer->accumulated), {tr("Isolated"), &layer->isolated}}) {
        if (*metrics)
            rows += row(dim(name), escaped(summaryOf(*metrics)) + " " +
                                       dim(tr("(max %1, %2 out of tolerance)")
                                               .arg(QString::number((*metrics)->maxAbs, 'g', 3),
                                                    qs(withSeparators((*metrics)->outOfTolerance)))));
    }
    return heading(tr("Result") + "&nbsp;&nbsp;" + link(tr("View"), [this] { emit tensorChosen(); })) + table(rows);
}

QString Inspector::attributeRows(const Node& original)
{
    const Edit* edit = m_document.request().standingEdit(original);
    const Node* node = edit ? &edit->core().node : &original;
    std::set<std::string> names(std::from_range, node->attributes | std::views::transform(&Attribute::name));
    if (node->schema)
        names.insert_range(node->schema->attributes | std::views::transform(&Schema::AttributeSpec::name));
    const Format format = node->inputs.empty() || node->inputs[0] == ValueId::None
                              ? Format()
                              : m_document.analysis()[node->inputs[0]].format;
    QString rows;
    for (const std::string& name : names) {
        const AttributeValue* value = node->findAttribute(name);
        const AttributeValue* before = original.findAttribute(name);
        QString text = value ? escaped(withMeaning(name, *value, format)) : dim(tr("not set"));
        if (value && !node->sets(name))
            text = dim(tr("%1, by default").arg(text));
        if (node != &original && value && (!before || *before != *value))
            text = "<b>" + text + "</b> " + dim(tr("(edited)"));
        rows += row(link(escaped(name), [this, name] { emit attributeChosen(name); }), text);
    }
    return rows.isEmpty() ? rows : heading(tr("Attributes")) + table(rows);
}

QString Inspector::guideTo(const Node& node)
{
    if (!node.schema)
        return node.callsFunction ? QString() : heading(tr("ONNX does not define this operator"));
    QString html = heading(tr("%1, as of opset %2").arg(escaped(node.opType)).arg(node.schema->sinceVersion));
    if (const Mapping* mapping = mappingOf(node.opType))
        html += table(row(dim("PyTorch"), escaped(mapping->pytorch)) +
                      row(dim("TensorFlow"), escaped(mapping->tensorflow)) +
                      row(dim("MindSpore"), escaped(mapping->mindspore)));
    for (const Trap& trap : trapsOf(node.opType))
        html += "<p><b>" + escaped(trap.subject) + ":</b> " + escaped(trap.text) + "</p>";
    for (const QString& paragraph : qs(node.schema->doc).split("\n\n", Qt::SkipEmptyParts))
        html += "<p>" + dim(paragraph.toHtmlEscaped()) + "</p>";
    return html;
}

QString Inspector::nodePage(const Node& node)
{
    QString html = title(qs(node.domain.empty() ? node.opType : node.domain + "." + node.opType), node.label);
    for (const Problem& problem : m_document.problems()) {
        if (problem.node == node.id)
            html += "<p style='color:" + Theme(palette()).of(Status::Inherited).name() + "'>" +
                    escaped(problem.message) + "</p>";
    }
    html += verdictOf(m_document.selectedValue());
    html += attributeRows(node);
    html += heading(tr("Inputs")) + valueRows(node.inputs, node.schema ? &node.schema->inputs : nullptr);
    if (!node.captures.empty())
        html += heading(tr("Read by its bodies")) + valueRows(node.captures, nullptr);
    html += heading(tr("Outputs")) + valueRows(node.outputs, node.schema ? &node.schema->outputs : nullptr);
    return html + heading(tr("Cost")) + table(costRows({&node.id, 1})) + guideTo(node);
}

QString Inspector::valuePage(const Value& value)
{
    const TensorDesc& desc = m_document.analysis()[value.id];
    QString rows =
        row(dim(tr("Type")), escaped(desc.typeText())) + row(dim(tr("Shape")), escaped(desc.shapeText(" × "))) +
        row(dim(tr("Format")),
            escaped(desc.format.name()) + "&nbsp;&nbsp;" + link(tr("Change"), [this] { emit formatChosen(); }));
    if (desc.quantization && !desc.quantization->scales.empty() && !desc.quantization->zeroPoints.empty())
        rows +=
            row(dim(tr("Quantized")),
                tr("scale %1, zero point %2").arg(desc.quantization->scales[0]).arg(desc.quantization->zeroPoints[0]) +
                    " " +
                    (desc.quantization->scales.size() > 1
                         ? dim(tr("(and others along axis %1)").arg(desc.quantization->axis))
                         : ""));
    if (value.producer != NodeId::None)
        rows += row(dim(tr("Made by")), nodeLink(value.producer));
    for (const NodeId reader : value.readers | std::views::take(mostListed))
        rows += row(reader == value.readers[0] ? dim(tr("Read by")) : "", nodeLink(reader));
    const QString verdict = verdictOf(value.id);
    return title(value.weight ? tr("Weight") : tr("Tensor"), value.name()) + table(rows) +
           (verdict.isEmpty() ? "<p>" + link(tr("View its values"), [this] { emit tensorChosen(); }) + "</p>"
                              : verdict);
}

} // namespace opscope
