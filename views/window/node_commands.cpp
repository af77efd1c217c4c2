#include "views/window/node_commands.h"

#include "core/job/reproducer.h"
#include "core/pairing/dump_trace.h"
#include "core/semantics/axis_roles.h"
#include "core/tensor/convert.h"
#include "views/common/text.h"

#include <QFileDialog>
#include <QInputDialog>

namespace opscope {

NodeCommands::NodeCommands(Document& document, RunController& run, QWidget* window)
    : m_document(document), m_run(run), m_window(window)
{}

const Node* NodeCommands::node() const
{
    if (!m_document.isOpen())
        return nullptr;
    const Selection& selection = m_document.selection();
    NodeId id = selection.node != NodeId::None || selection.value == ValueId::None
                    ? selection.node
                    : m_document.model()[selection.value].producer;
    if (selection.block != BlockId::None && m_document.tree()[selection.block].nodeCount > 0)
        id = m_document.tree().nodesOf(selection.block).front();
    if (selection == Selection() && m_run.site())
        id = m_run.site()->node;
    return id == NodeId::None || m_document.model()[id].outputs.empty() ? nullptr : &m_document.model()[id];
}

ValueId NodeCommands::value() const
{
    const ValueId selected = m_document.selectedValue();
    return selected != ValueId::None || !node() ? selected : node()->outputs[0];
}

std::optional<std::string> NodeCommands::ask(const QString& title, const std::string& subject,
                                             const std::vector<std::string>& choices, const std::string& current,
                                             bool isEditable)
{
    auto items = choices | std::views::transform(qs) | std::ranges::to<QStringList>();
    if (!items.contains(qs(current)) && (isEditable || !current.empty()))
        items.prepend(qs(current));
    bool isAccepted = false;
    const ModelPtr model = m_document.opened().model;
    const QString answer = QInputDialog::getItem(m_window, title, tooltipOf(qs(subject)), items,
                                                 static_cast<int>(std::max<qsizetype>(0, items.indexOf(qs(current)))),
                                                 isEditable, &isAccepted);
    return isAccepted && model == m_document.opened().model ? std::optional(answer.toStdString()) : std::nullopt;
}

void NodeCommands::toggleBreakpoint()
{
    m_document.changeBreakpoints([id = node()->id](Breakpoints& breakpoints) {
        if (breakpoints.nodes.erase(id) == 0)
            breakpoints.nodes.insert(id);
    });
}

void NodeCommands::changeAttribute(std::string name)
{
    if (!node())
        return;
    const Node& subject = *node();
    const Edit* standing = m_document.request().standingEdit(subject);
    Edit edit = standing ? *standing : Edit(subject);
    const std::vector<std::string> names =
        subject.schema ? std::vector(std::from_range,
                                     subject.schema->attributes | std::views::transform(&Schema::AttributeSpec::name))
                       : std::vector(std::from_range, subject.attributes | std::views::transform(&Attribute::name));
    if (names.empty() || !subject.bodies.empty()) {
        emit failed(tr("%1 has no attribute that can be changed.").arg(qs(subject.title())));
        return;
    }
    if (name.empty())
        name = names.size() == 1 ? names[0]
                                 : ask(tr("Change an attribute"), subject.title(), names, {}, false).value_or("");
    const AttributeValue* now = edit.core().node.findAttribute(name);
    const auto typed = name.empty()
                           ? std::nullopt
                           : ask(tr("What if"), tr("%1 of %2").arg(qs(name), qs(subject.title())).toStdString(), {},
                                 now ? toString(*now) : "", true);
    try {
        if (typed)
            m_document.apply(
                {tr("%1=%2 in %3").arg(qs(name), qs(*typed), qs(subject.title())).toStdString(),
                 {{subject.id,
                   edit.set(name, parseAttribute(*typed,
                                                 now ? now->index() : subject.schema->attribute(name)->typeIndex))}}});
    } catch (const Error& failure) {
        emit failed(qs(name) + ": " + failure.what());
    }
}

void NodeCommands::replaceOutput(const Node& node, const Tensor& tensor, const std::string& source)
{
    const DType dtype = m_document.analysis()[node.outputs[0]].dtype;
    const Tensor typed = canConvert(tensor.dtype(), dtype) ? convert(tensor, dtype) : tensor;
    Edit edit(node);
    if (node.outputs.size() > 1 && node.bodies.empty()) // It must still run, for its other outputs.
        edit.after("Identity").steps.back().operands = {typed};
    else
        edit.become("Identity", {typed});
    m_document.apply({tr("%1 gives %2").arg(qs(node.title()), qs(source)).toStdString(), {{node.id, edit}}});
}

void NodeCommands::replaceFromFile()
{
    const OpenModel open = m_document.opened();
    const Node& subject = *node();
    const QString path = QFileDialog::getOpenFileName(m_window, tr("Replace the node's output"), {},
                                                      tr("Tensors (*.npy *.npz *.pb *.safetensors)"));
    if (path.isEmpty() || open.model != m_document.opened().model)
        return;
    try {
        const DumpSample entries = readDump(pathOf(path), *open.model).samples.at(0);
        const auto entry = entries.size() == 1
                               ? entries.begin()
                               : std::ranges::find(entries, (*open.model)[subject.outputs[0]].name(), &DumpEntry::name);
        if (entry == entries.end())
            throw Error("{}: has no tensor '{}'", path.toStdString(), (*open.model)[subject.outputs[0]].name());
        replaceOutput(subject, entry->tensor.read(), pathOf(path).filename());
    } catch (const std::exception& failure) {
        emit failed(failure.what());
    }
}

void NodeCommands::takeReference()
{
    const Node& subject = *node();
    const Layer* layer = m_run.layerOf(subject.outputs[0], m_document.selection().step);
    if (!layer || !layer->site.iterations.empty()) {
        emit failed(layer ? tr("A node in a loop has a different value each time round.")
                          : tr("Step past %1 first, so that the reference's value is known.").arg(qs(subject.title())));
        return;
    }
    m_run.fetch(layer->step, this, [this, &subject](const StepValues& values) {
        if (values.theirs[0].isTensor())
            replaceOutput(subject, values.theirs[0].tensor(), tr("the reference's value").toStdString());
        else
            emit failed(tr("The reference has no tensor for %1.").arg(qs(subject.title())));
    });
}

void NodeCommands::moveToBackend()
{
    const Node& subject = *node();
    const std::vector names(std::from_range, m_document.environment().backends->entries() |
                                                 std::views::transform(&BackendCatalog::Entry::name));
    if (const auto backend =
            ask(tr("Run this node elsewhere"), subject.title(), names, m_document.request().backend, false))
        m_document.apply(
            {tr("%1 on %2").arg(qs(subject.title()), qs(*backend)).toStdString(), {}, {{subject.id, *backend}}});
}

void NodeCommands::pairWith()
{
    const PlanPtr plan = m_run.results().plan;
    const ValueId id = value();
    if (!plan || plan->theirNames.empty()) {
        emit failed(tr("Pairs can be corrected once a run against a dump has started."));
        return;
    }
    const std::string nothing = tr("(nothing)").toStdString();
    const std::string automatic = tr("(whatever opscope finds)").toStdString();
    std::vector<std::string> names{automatic, nothing};
    names.append_range(plan->theirNames);
    const std::string ours = m_document.model()[id].name();
    const auto pair = plan->rules->pairs->find(id);
    if (const auto theirs =
            ask(tr("Pair with"), ours, names, pair == plan->rules->pairs->end() ? nothing : pair->second.name, false)) {
        m_document.changeRequest([&](Request& request) {
            request.pairs[ours] = {*theirs == nothing ? "" : *theirs};
            if (*theirs == automatic)
                request.pairs.erase(ours);
        });
        m_run.resume();
    }
}

void NodeCommands::changeFormat()
{
    const ValueId id = value();
    const TensorDesc desc = m_document.analysis()[id];
    std::vector<std::string> names(std::from_range,
                                   usualFormats(desc.rank().value_or(0)) | std::views::transform(&Format::name));
    names.insert(names.begin(), Format().name());
    const auto name = ask(tr("Format"), desc.name, names, desc.format.name(), true);
    const bool isPlain = name == Format().name();
    if (name && !isPlain && (std::ssize(*name) != desc.rank() || !std::ranges::all_of(*name, [](char letter) {
                                 return letter >= 'A' && letter <= 'Z';
                             })))
        emit failed(
            tr("A format has one capital letter for each axis, and this tensor is %1.").arg(qs(toString(desc))));
    else if (name)
        m_document.changeRequest([&](Request& request) { request.assumptions.formats[id] = {isPlain ? "" : *name}; });
}

void NodeCommands::extract()
{
    const Selection selection = m_document.selection();
    const NodeId first = node()->id;
    const NodeId last = selection.block == BlockId::None ? first : m_document.tree().nodesOf(selection.block).back();
    const ModelPtr model = m_document.opened().model;
    const QString folder = QFileDialog::getExistingDirectory(m_window, tr("Choose a folder for the reproducer"));
    if (folder.isEmpty() || model != m_document.opened().model)
        return;
    m_run.inBackground([first, last, folder = pathOf(folder)](const Results& results, const std::stop_token& stop) {
        const int64_t nodes =
            writeReproducer(*results.plan, results.plan->model()[first], results.plan->model()[last], folder, stop);
        return (nodes == 1 ? tr("Wrote %1 node to %2.") : tr("Wrote %1 nodes to %2."))
            .arg(QString::number(nodes), qs((folder / "model.onnx").native()));
    });
}

} // namespace opscope
