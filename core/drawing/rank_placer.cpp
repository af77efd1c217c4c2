#include "core/drawing/rank_placer.h"

#include "core/system/formatted.h"

#include <graphviz/gvc.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>
#include <span>

extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library; // NOLINT(readability-identifier-naming)

namespace opscope {
namespace {

constexpr size_t mostVertices = 160;
constexpr size_t mostEdges = 600; // Beyond this even two ranks are too slow for dot, and stay in their own order.
constexpr double spacing = 18;
constexpr double pointsPerInch = 72;

std::string dotSource(const RankedGraph& graph)
{
    // Edges of length 1 leave dot no other ranking, as long as the graph is connected; `packRank` sees to the rest.
    std::string source = formatted("digraph {{ splines=none; nodesep={}; nslimit=4; mclimit=0.5; node [shape=box, "
                                   "fixedsize=true, label=\"\", height=0.1];\n",
                                   spacing / pointsPerInch);
    for (const auto& [index, vertex] : graph.vertices | std::views::enumerate)
        source += formatted("{} [width={:.2f}];\n", index, std::ceil(vertex.width / 8) * 8 / pointsPerInch);
    for (const RankedGraph::Edge& edge : graph.edges)
        source += formatted("{} -> {} [weight={}];\n", edge.from, edge.to, edge.weight);
    return source + "}";
}

std::vector<double> runDot(const std::string& source, size_t vertices)
{
    // Graphviz keeps its state in globals.
    static std::mutex mutex;
    static std::array<lt_symlist_t, 2> plugins{
        {{"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library}, {}}};
    const std::scoped_lock lock(mutex);
    static GVC_t* const context = gvContextPlugins(plugins.data(), 0);

    std::vector<double> xs(vertices);
    Agraph_t* graph = agmemread(source.c_str());
    if (gvLayout(context, graph, "dot") == 0) {
        for (Agnode_t* node = agfstnode(graph); node; node = agnxtnode(graph, node))
            xs[std::stoul(agnameof(node))] = ND_coord(node).x;
        gvFreeLayout(context, graph);
    }
    agclose(graph);
    return xs;
}

/// Pushes apart whatever overlaps, about the rank's middle.
void packRank(std::vector<size_t> rank, const RankedGraph& graph, std::vector<double>& xs)
{
    std::ranges::stable_sort(rank, {}, [&](size_t vertex) { return xs[vertex]; });
    const double lastBefore = xs[rank.back()];
    for (const auto [left, right] : rank | std::views::pairwise)
        xs[right] = std::max(xs[right],
                             xs[left] + (graph.vertices[left].width + graph.vertices[right].width) / 2 + spacing / 2);
    const double pushed = xs[rank.back()] - lastBefore;
    for (const size_t vertex : rank)
        xs[vertex] -= pushed / 2;
}

/// The last rank of the segment that starts at `first`.
size_t segmentEnd(const std::vector<std::vector<size_t>>& ranks, size_t first)
{
    size_t narrowest = first + 1;
    for (size_t last = first + 1, vertices = ranks[first].size(); last < ranks.size(); ++last) {
        vertices += ranks[last].size();
        if (vertices > mostVertices)
            return narrowest;
        if (ranks[last].size() <= 1)
            return last;
        if (ranks[last].size() <= ranks[narrowest].size() || vertices < mostVertices / 2)
            narrowest = last;
    }
    return ranks.size() - 1;
}

} // namespace

const std::vector<double>& RankPlacer::placeSegment(const RankedGraph& segment)
{
    const auto [placed, isNew] = m_placed.try_emplace(dotSource(segment));
    if (isNew)
        placed->second = segment.edges.size() > mostEdges || segment.vertices.size() > mostEdges
                             ? std::vector<double>(segment.vertices.size())
                             : runDot(placed->first, segment.vertices.size());
    return placed->second;
}

std::vector<double> RankPlacer::place(const RankedGraph& graph)
{
    std::vector<std::vector<size_t>> ranks;
    for (const auto& [index, vertex] : graph.vertices | std::views::enumerate) {
        ranks.resize(std::max<size_t>(ranks.size(), vertex.rank + 1));
        ranks[vertex.rank].push_back(index);
    }
    std::vector<std::vector<RankedGraph::Edge>> leaving(ranks.size());
    for (const RankedGraph::Edge& edge : graph.edges)
        leaving[graph.vertices[edge.from].rank].push_back(edge);

    std::vector<double> xs(graph.vertices.size());
    std::vector<size_t> local(graph.vertices.size());
    for (size_t first = 0, last = 0; first + 1 < ranks.size(); first = last) {
        last = segmentEnd(ranks, first);
        const auto members = std::span(ranks).subspan(first, last - first + 1);
        if (std::ranges::all_of(members, [](const auto& rank) { return rank.size() <= 1; }))
            continue;
        RankedGraph segment;
        for (const size_t vertex : members | std::views::join) {
            local[vertex] = segment.vertices.size();
            segment.vertices.push_back(graph.vertices[vertex]);
        }
        for (const RankedGraph::Edge& edge : std::span(leaving).subspan(first, last - first) | std::views::join)
            segment.edges.push_back({local[edge.from], local[edge.to], edge.weight});
        const std::vector<double>& placed = placeSegment(segment);

        // It hangs from what is placed already; the first segment stands on its own end instead.
        const std::vector<size_t>& anchors = ranks[first == 0 || ranks[first].empty() ? last : first];
        double shift = 0;
        for (const size_t vertex : anchors)
            shift += (xs[vertex] - placed[local[vertex]]) / static_cast<double>(anchors.size());
        for (const size_t vertex : members | std::views::drop(first == 0 ? 0 : 1) | std::views::join)
            xs[vertex] = placed[local[vertex]] + shift;
        if (ranks[last].size() == 1)
            xs[ranks[last][0]] = 0;
    }
    // The first vertex of all stands on the axis too, so that frames join by straight wires.
    for (size_t index = ranks.empty() ? 0 : ranks[0].size(); index-- > 0;)
        xs[ranks[0][index]] -= xs[ranks[0][0]];
    for (const std::vector<size_t>& rank : ranks) {
        if (rank.size() > 1)
            packRank(rank, graph, xs);
    }
    return xs;
}

} // namespace opscope
