#include "core/job/workspace.h"

#include "core/graph/model_file.h"
#include "core/job/edit_json.h"
#include "core/job/inputs.h"
#include "core/system/output_file.h"
#include "core/system/text_file.h"

namespace opscope {
namespace {

namespace fs = std::filesystem;

constexpr int formatVersion = 1;

std::optional<double> numberIn(const Json& json, const char* key)
{
    return json.value(key, Json()).is_null() ? std::nullopt : std::optional(json[key].get<double>());
}

Json numberOrNull(std::optional<double> number)
{
    return number ? Json(*number) : Json();
}

/// Applies `relocate` to each path in a request.
Request withPaths(Request request, const Model& model, const std::function<fs::path(const fs::path&)>& relocate)
{
    const auto move = [&](const fs::path& path) { return path.empty() ? path : relocate(path); };
    request.model = move(request.model);
    request.dump = move(request.dump);
    request.simulator.calibration = move(request.simulator.calibration);
    if (request.simulator.target.find_first_of("./") != std::string::npos)
        request.simulator.target = move(request.simulator.target);
    if (request.reference.find_first_of("./") != std::string::npos || fs::exists(request.reference))
        request.reference = move(request.reference);
    for (std::string& source : request.inputs.files) {
        const size_t start = pathOffsetIn(source, model);
        source = source.substr(0, start) + move(source.substr(start)).string();
    }
    return request;
}

class Reader {
public:
    Reader(const Json& json, const fs::path& folder) : m_json(json), m_folder(folder) {}

    Workspace read()
    {
        if (!m_json.contains("version") || !m_json.contains("model"))
            throw Error("is not an opscope workspace");
        if (m_json["version"] > formatVersion)
            throw Error("was written by a newer opscope");
        const auto resolve = [&](const fs::path& path) { return (m_folder / path).lexically_normal(); };
        Request& request = m_workspace.request;
        request.model = m_json["model"].get<std::string>();
        m_workspace.model = loadModel(resolve(request.model));
        readSettings(request);
        request = withPaths(request, *m_workspace.model, resolve);
        for (const Json& change : m_json.value("changes", Json::array()))
            readChange(change);
        readBreakpoints(m_json.value("breakpoints", Json::object()));
        return std::move(m_workspace);
    }

private:
    void readSettings(Request& request)
    {
        const Json inputs = m_json.value("inputs", Json::object());
        Preprocessing& images = request.inputs.preprocessing;
        request.inputs.files = inputs.value("files", request.inputs.files);
        request.inputs.seed = inputs.value("seed", request.inputs.seed);
        images = {inputs.value("bgr", images.bgr), inputs.value("scale", images.scale),
                  inputs.value("mean", images.mean), inputs.value("std", images.deviation)};
        request.assumptions.inputShapes = inputs.value("shapes", request.assumptions.inputShapes);
        request.assumptions.dimensions = inputs.value("dimensions", request.assumptions.dimensions);
        request.backend = m_json.value("backend", request.backend);
        request.allowsFallback = m_json.value("fallback", true);
        const Json npu = m_json.value("npu", Json::object());
        request.simulator = {npu.value("target", request.simulator.target), npu.value("fusion", true),
                             npu.value("reuse", true), npu.value("calibration", ""), npu.value("per_channel", true)};
        request.reference = m_json.value("reference", "");
        request.dump = m_json.value("dump", "");
        request.tolerance = {numberIn(m_json, "atol"), numberIn(m_json, "rtol")};
        request.pairs = parsePairMap(Json{{"pairs", m_json.value("pairs", Json::object())}}.dump());
        for (const auto& [name, axes] : m_json.value("formats", std::map<std::string, std::string>())) {
            const auto value = std::ranges::find(m_workspace.model->values, name, &Value::name);
            if (value == m_workspace.model->values.end())
                m_workspace.lost.push_back(formatted("the format of '{}'", name));
            else
                request.assumptions.formats[value->id] = {axes};
        }
    }

    const Node* find(const std::string& label, std::string_view what)
    {
        const auto node = std::ranges::find(m_workspace.model->nodes, label, &Node::label);
        if (node != m_workspace.model->nodes.end())
            return &*node;
        m_workspace.lost.push_back(formatted("{} '{}'", what, label));
        return nullptr;
    }

    void readChange(const Json& json)
    {
        Change change{json.at("description")};
        for (const auto& [label, edit] : json.at("edits").items()) {
            if (const Node* node = find(label, "the edit of"))
                change.edits.emplace(node->id, editFrom(edit, *node));
        }
        for (const auto& [label, backend] : json.at("backends").items()) {
            if (const Node* node = find(label, "the backend of"))
                change.backends[node->id] = backend;
        }
        if (!change.edits.empty() || !change.backends.empty())
            m_workspace.request.changes.push_back(std::move(change));
    }

    void readBreakpoints(const Json& json)
    {
        Breakpoints& breakpoints = m_workspace.breakpoints;
        for (const std::string& label : json.value("nodes", std::vector<std::string>())) {
            if (const Node* node = find(label, "the breakpoint on"))
                breakpoints.nodes.insert(node->id);
        }
        breakpoints.opTypes = json.value("op_types", breakpoints.opTypes);
        breakpoints.onDivergence = json.value("divergence", false);
        breakpoints.onNonFinite = json.value("non_finite", false);
        breakpoints.bound = numberIn(json, "bound");
    }

    const Json& m_json;
    const fs::path& m_folder;
    Workspace m_workspace;
};

} // namespace

std::string serializeWorkspace(const Workspace& workspace, const fs::path& folder)
{
    const Model& model = *workspace.model;
    // With "./" in front, a path can never be taken for a backend's name.
    const Request request = withPaths(workspace.request, model, [&](const fs::path& path) {
        return "." / fs::absolute(path).lexically_normal().lexically_relative(fs::absolute(folder).lexically_normal());
    });
    const Preprocessing& images = request.inputs.preprocessing;
    const Breakpoints& breakpoints = workspace.breakpoints;
    Json json{{"version", formatVersion},
              {"model", request.model.string()},
              {"inputs",
               {{"files", request.inputs.files},
                {"seed", request.inputs.seed},
                {"shapes", request.assumptions.inputShapes},
                {"dimensions", request.assumptions.dimensions},
                {"bgr", images.bgr},
                {"scale", images.scale},
                {"mean", images.mean},
                {"std", images.deviation}}},
              {"backend", request.backend},
              {"fallback", request.allowsFallback},
              {"npu",
               {{"target", request.simulator.target},
                {"fusion", request.simulator.fuses},
                {"reuse", request.simulator.reuses},
                {"calibration", request.simulator.calibration.string()},
                {"per_channel", request.simulator.isPerChannel}}},
              {"reference", request.reference},
              {"dump", request.dump.string()},
              {"atol", numberOrNull(request.tolerance.absolute)},
              {"rtol", numberOrNull(request.tolerance.relative)},
              {"pairs", Json::parse(toJson(request.pairs))["pairs"]},
              {"formats", Json::object()},
              {"breakpoints",
               {{"nodes", Json::array()},
                {"op_types", breakpoints.opTypes},
                {"divergence", breakpoints.onDivergence},
                {"non_finite", breakpoints.onNonFinite},
                {"bound", numberOrNull(breakpoints.bound)}}},
              {"changes", Json::array()}};
    for (const auto& [value, format] : request.assumptions.formats)
        json["formats"][model[value].name()] = format.axes;
    for (const NodeId node : breakpoints.nodes)
        json["breakpoints"]["nodes"].push_back(model[node].label);
    for (const Change& change : request.changes) {
        Json item{{"description", change.description}, {"edits", Json::object()}, {"backends", Json::object()}};
        for (const auto& [node, edit] : change.edits)
            item["edits"][model[node].label] = toJson(edit);
        for (const auto& [node, backend] : change.backends)
            item["backends"][model[node].label] = backend;
        json["changes"].push_back(std::move(item));
    }
    return json.dump(2) + "\n";
}

Workspace parseWorkspace(const std::string& json, const fs::path& folder)
{
    return Reader(parseJson(json), folder).read();
}

void saveWorkspace(const Workspace& workspace, const fs::path& path)
{
    writeFile(path, serializeWorkspace(workspace, fs::absolute(path).parent_path()));
}

Workspace loadWorkspace(const fs::path& path)
{
    return within(path.string(), [&] { return parseWorkspace(readText(path), fs::absolute(path).parent_path()); });
}

} // namespace opscope
