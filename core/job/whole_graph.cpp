#include "core/job/whole_graph.h"

#include "core/diagnose/differences.h"
#include "core/graph/excerpt.h"
#include "core/graph/model_file.h"
#include "core/pairing/dump_trace.h"
#include "core/system/cancellation.h"

namespace opscope {
namespace {

class Bisection {
public:
    Bisection(const Plan& plan, const std::stop_token& stop)
        : m_plan(plan), m_model(plan.model()), m_nodes(m_model.main().nodes), m_stop(stop)
    {}

    std::optional<Finding> run() const
    {
        if (m_nodes.empty() || !errorOf(0, m_nodes.size()))
            return std::nullopt;
        const auto positions = std::views::iota(size_t{0}, m_nodes.size());
        const size_t end = 1 + *std::ranges::partition_point(positions | std::views::take(m_nodes.size() - 1),
                                                             [&](size_t last) { return !errorOf(0, last + 1); });
        const size_t begin = *std::ranges::partition_point(std::views::iota(size_t{1}, end), [&](size_t first) {
            return errorOf(first, end).has_value();
        }) - 1;

        const Node& last = m_model[m_nodes[end - 1]];
        Finding finding{{last.id}, last.outputs[0], 0, "fusion"};
        finding.explanation =
            formatted("each node is right alone, but {} gets the {} from {} to here wrong as one graph: {}",
                      m_plan.sideUnderTest(), counted(static_cast<int64_t>(end - begin), "node"),
                      m_model[m_nodes[begin]].title(), errorOf(begin, end).value_or("the error comes and goes"));
        finding.hint = formatted("For a reproducer: opscope extract MODEL --node '{}' --to '{}' --output DIR",
                                 m_model[m_nodes[begin]].label, last.label);
        return finding;
    }

private:
    /// The values at the edges of an excerpt, from stepping.
    std::pair<Data, Data> edgesOf(const Excerpt& excerpt) const
    {
        std::unordered_map<ValueId, Datum> seen;
        for (const auto& [id, datum] : std::views::zip(m_model.main().inputs, m_plan.inputs.samples[0]))
            seen[id] = datum;
        Execution execution(m_plan.program, m_plan.inputs.samples[0]);
        for (bool isDone = false; !isDone;) {
            throwIfStopped(m_stop);
            const Node& node = execution.node();
            isDone = node.id == excerpt.nodes.back();
            for (const auto& [id, datum] : std::views::zip(node.outputs, execution.step().outputs)) {
                if (std::ranges::contains(excerpt.inputs, id) || std::ranges::contains(excerpt.outputs, id))
                    seen[id] = datum;
            }
        }
        const auto valuesOf = [&](const std::vector<ValueId>& ids) {
            return Data(std::from_range, ids | std::views::transform([&](ValueId id) { return seen[id]; }));
        };
        return {valuesOf(excerpt.inputs), valuesOf(excerpt.outputs)};
    }

    /// Holds the range's outputs as one graph against stepping it, as a dump of only those outputs would be.
    std::optional<std::string> errorOf(size_t begin, size_t end) const
    {
        const Excerpt excerpt(
            m_model, {m_nodes.begin() + static_cast<ptrdiff_t>(begin), m_nodes.begin() + static_cast<ptrdiff_t>(end)});
        const auto [inputs, stepped] = edgesOf(excerpt);
        const std::string onnx = serializeExcerpt(m_model, excerpt, inputs, stepped);
        const Data outputs = m_plan.program->placement.primary->runGraph(onnx, inputs);

        const auto program = std::make_shared<Program>(
            decodeModel(onnx), Placement{m_plan.program->placement.primary, m_plan.program->placement.fallback},
            Edits(), m_plan.program->workers);
        const Model& model = *program->model;
        DumpSample entries;
        auto pairs = std::make_shared<Pairs>();
        for (const auto& [id, output] : std::views::zip(model.main().outputs, outputs)) {
            if (output.isTensor())
                (*pairs)[id] = {entries.emplace_back(model[id].name(), LazyTensor(output.tensor())).name};
        }
        const auto analysis = std::make_shared<Analysis>(IdVector<ValueId, TensorDesc>(model.values.size()));
        Comparison comparison(program, inputs, 0, traceOf(entries, pairs, {}, program->workers),
                              std::make_shared<ComparisonRules>(analysis, pairs, nullptr, m_plan.request.tolerance));
        while (!comparison.finished()) {
            if (const auto origin = comparison.step().origin)
                return describeError(origin->expected.value, origin->result, {});
        }
        return std::nullopt;
    }

    const Plan& m_plan;
    const Model& m_model;
    const std::vector<NodeId>& m_nodes;
    const std::stop_token& m_stop;
};

} // namespace

std::optional<Finding> checkWholeGraph(const Plan& plan, const std::stop_token& stop)
{
    return within("running the whole graph", [&] { return Bisection(plan, stop).run(); });
}

} // namespace opscope
