// 1. Rank the items, with those that only prepare a constant pulled down to their first use.
// 2. Give each value one trunk, however many read it. A trunk passes each rank as a thin vertex. Trunks that run far
//    or feed many ranks (masks, rotary tables, DenseNet's features) get a straight lane beside the graph instead.
// 3. Order the ranks and find the x values.
// 4. Route: wires are vertical beside boxes and bend only in the channels between ranks, so they cross no box.

#include "core/drawing/frame_layout.h"

#include <unordered_map>

namespace opscope {
namespace {

constexpr double channelHeight = 20;
constexpr double edgeChannelHeight = 10;
constexpr double bendHeight = 12;
constexpr double branchSpacing = 4;
constexpr double laneSpacing = 9;
constexpr double laneMargin = 16;
constexpr int longestTrunk = 24;
constexpr size_t mostRanksFed = 3;
constexpr size_t none = -1;

struct Net {
    struct Sink {
        size_t item;
        size_t port;
    };

    ValueId value;
    size_t source = none;
    size_t sourcePort = 0;
    std::vector<Sink> sinks;
    bool leaves = false;
    int firstRank = 0; ///< Of its source.
    int lastRank = 0;  ///< Of its last sink.
    std::optional<double> laneX;
    bool isLane = false;
    std::vector<size_t> trunk; ///< Its vertex in each rank from `firstRank` on.
};

class FramePlanner {
public:
    FramePlanner(std::vector<Item> items, const std::function<bool(ValueId)>& leaves)
        : m_items(std::move(items)), m_ranks(m_items.size())
    {
        std::unordered_map<ValueId, size_t> indices;
        const auto netOf = [&](ValueId value) -> Net& {
            const auto [found, isNew] = indices.emplace(value, m_nets.size());
            return isNew ? m_nets.emplace_back(value) : m_nets[found->second];
        };
        for (size_t item = 0; item < m_items.size(); ++item) {
            for (size_t port = 0; port < m_items[item].inputs.size(); ++port)
                netOf(m_items[item].inputs[port].value).sinks.push_back({item, port});
            for (size_t port = 0; port < m_items[item].outputs.size(); ++port) {
                Net& net = netOf(m_items[item].outputs[port].value);
                std::tie(net.source, net.sourcePort, net.leaves) = std::tuple(item, port, leaves(net.value));
            }
        }
        std::erase_if(m_nets, [](const Net& net) { return net.sinks.empty() && !net.leaves; });
    }

    FrameLayout plan(RankPlacer& placer)
    {
        rankItems();
        buildGraph();
        m_xs = placer.place(m_graph);
        placeLanes();
        placeRanks();
        spreadInputs();
        for (size_t item = 0; item < m_items.size(); ++item)
            m_layout.corners.push_back({leftOf(item), m_tops[m_ranks[item]]});
        for (const Net& net : m_nets)
            net.isLane ? routeLane(net) : routeTrunk(net);
        return std::move(m_layout);
    }

private:
    /// Rank 0 is the frame's top edge, and `m_exitRank` its bottom edge.
    void rankItems()
    {
        std::vector<std::vector<size_t>> readers(m_items.size());
        std::vector<int> sources(m_items.size());
        for (const Net& net : m_nets) {
            for (const Net::Sink& sink : net.sinks) {
                if (net.source != none) {
                    readers[net.source].push_back(sink.item);
                    ++sources[sink.item];
                }
            }
        }
        std::ranges::fill(m_ranks, 1);
        for (size_t item = 0; item < m_items.size(); ++item) {
            for (const size_t reader : readers[item])
                m_ranks[reader] = std::max(m_ranks[reader], m_ranks[item] + 1);
            m_exitRank = std::max(m_exitRank, m_ranks[item] + 1);
        }
        // Moving an item down to its first reader shortens at least as many wires as it lengthens.
        for (size_t item = m_items.size(); item-- > 0;) {
            if (!readers[item].empty() && sources[item] <= std::ssize(readers[item]) + 1)
                m_ranks[item] = std::ranges::min(readers[item] | std::views::transform(
                                                                     [&](size_t reader) { return m_ranks[reader]; })) -
                                1;
        }
    }

    void buildGraph()
    {
        for (const auto& [item, rank] : std::views::zip(m_items, m_ranks))
            m_graph.vertices.push_back({rank, 2 * std::max(item.axis, item.width - item.axis)});
        for (Net& net : m_nets) {
            std::ranges::stable_sort(net.sinks, {}, [&](const Net::Sink& sink) { return m_ranks[sink.item]; });
            net.firstRank = net.source == none ? 0 : m_ranks[net.source];
            net.lastRank = net.leaves ? m_exitRank : m_ranks[net.sinks.back().item];
            const size_t ranksFed =
                std::ranges::distance(net.sinks | std::views::chunk_by([&](const Net::Sink& a, const Net::Sink& b) {
                                          return m_ranks[a.item] == m_ranks[b.item];
                                      }));
            net.isLane = net.lastRank - net.firstRank > longestTrunk || ranksFed + (net.leaves ? 1 : 0) > mostRanksFed;
        }
        // Where some values have lanes, their like get them too, or the last of DenseNet's features would differ.
        const bool isDense = std::ranges::count(m_nets, true, &Net::isLane) > 2 && m_exitRank < 2 * std::ssize(m_nets);
        for (Net& net : m_nets) {
            net.isLane |=
                isDense && net.sinks.size() > 1 && net.lastRank == m_exitRank - 1 && net.lastRank - net.firstRank > 1;
            addTrunk(net);
        }
    }

    /// A lane's first step is an ordinary edge, if it has a reader in the next rank.
    void addTrunk(Net& net)
    {
        const auto addVertex = [&](int rank) {
            m_graph.vertices.push_back({rank, 2});
            return m_graph.vertices.size() - 1;
        };
        if (net.isLane && net.source == none)
            return;
        net.trunk = {net.source == none ? addVertex(0) : net.source};
        for (int rank = net.firstRank + 1; !net.isLane && rank < net.lastRank + (net.leaves ? 1 : 0); ++rank) {
            const size_t vertex = addVertex(rank);
            const bool isBetweenThin = net.trunk.back() >= m_items.size();
            m_graph.edges.push_back({net.trunk.back(), vertex,
                                     net.lastRank - net.firstRank == 1 ? 4
                                     : isBetweenThin                   ? 16
                                                                       : 1});
            net.trunk.push_back(vertex);
        }
        for (const Net::Sink& sink : net.sinks) {
            if (const size_t step = m_ranks[sink.item] - net.firstRank - 1; step < net.trunk.size())
                m_graph.edges.push_back({net.trunk[step], sink.item, step == 0 ? 4 : 1});
        }
    }

    double leftOf(size_t item) const { return m_xs[item] - m_items[item].axis; }

    void placeLanes()
    {
        double left = 0;
        double right = 0;
        for (size_t vertex = 0; vertex < m_xs.size(); ++vertex) {
            left = std::min(left, vertex < m_items.size() ? leftOf(vertex) : m_xs[vertex]);
            right = std::max(right, vertex < m_items.size() ? leftOf(vertex) + m_items[vertex].width : m_xs[vertex]);
        }
        // The latest to start is innermost, so that joining a lane crosses no other.
        std::vector<int> takenFrom;
        for (Net& net : m_nets | std::views::reverse | std::views::filter(&Net::isLane)) {
            const size_t lane =
                std::ranges::find_if(takenFrom, [&](int rank) { return rank > net.lastRank; }) - takenFrom.begin();
            takenFrom.resize(std::max(takenFrom.size(), lane + 1));
            takenFrom[lane] = net.firstRank;
            net.laneX = right - left + laneMargin + laneSpacing * static_cast<double>(lane);
        }
        for (double& x : m_xs)
            x -= left;
        m_layout.whole.axis = -left;
        m_layout.whole.width =
            right - left +
            (takenFrom.empty() ? 0 : laneMargin + laneSpacing * static_cast<double>(takenFrom.size() - 1));
    }

    bool branchesFromLane(const Net& net, const Net::Sink& sink) const
    {
        return net.isLane && (net.source == none || m_ranks[sink.item] > net.firstRank + 1);
    }

    void placeRanks()
    {
        std::vector<double> heights(m_exitRank + 1);
        std::vector<double> channels(m_exitRank + 1, channelHeight); // Above each rank.
        channels[1] = channels[m_exitRank] = edgeChannelHeight;
        for (const auto& [item, rank] : std::views::zip(m_items, m_ranks))
            heights[rank] = std::max(heights[rank], item.height);
        for (const RankedGraph::Edge& edge : m_graph.edges) {
            double& channel = channels[m_graph.vertices[edge.to].rank];
            channel =
                std::max(channel, std::min(edgeChannelHeight + std::abs(m_xs[edge.from] - m_xs[edge.to]) / 5, 44.0));
        }
        m_branches.resize(m_exitRank + 1);
        for (const Net& net : m_nets) {
            for (const Net::Sink& sink : net.sinks)
                m_branches[m_ranks[sink.item]] += branchesFromLane(net, sink) ? 1 : 0;
        }
        m_tops.resize(m_exitRank + 1);
        m_bottoms.resize(m_exitRank + 1);
        for (int rank = 1; rank <= m_exitRank; ++rank) {
            m_tops[rank] = m_bottoms[rank - 1] + channels[rank] +
                           (m_branches[rank] > 0 ? bendHeight + branchSpacing * m_branches[rank] : 0);
            m_bottoms[rank] = m_tops[rank] + heights[rank];
        }
        m_layout.whole.height = m_tops[m_exitRank];
    }

    /// Where a net is as it leaves a rank.
    double xAt(const Net& net, int rank) const
    {
        if (rank == net.firstRank && net.source != none)
            return leftOf(net.source) + m_items[net.source].outputs[net.sourcePort].x;
        return net.isLane ? *net.laneX : m_xs[net.trunk[rank - net.firstRank]];
    }

    void spreadInputs()
    {
        std::vector<std::vector<std::pair<double, size_t>>> sources(m_items.size());
        for (const Net& net : m_nets) {
            for (const Net::Sink& sink : net.sinks)
                sources[sink.item].emplace_back(xAt(net, m_ranks[sink.item] - 1), sink.port);
        }
        for (size_t index = 0; index < m_items.size(); ++index) {
            Item& item = m_items[index];
            if (!item.isBox || item.inputs.empty())
                continue;
            // The input that comes most nearly straight down stays on the axis, if the others fit beside it.
            std::ranges::sort(sources[index]);
            const auto count = static_cast<double>(item.inputs.size());
            const double pitch = std::min(20.0, (item.right - item.left) / count);
            const auto straightest =
                std::ranges::min_element(sources[index], {},
                                         [&](const auto& source) { return std::abs(source.first - m_xs[index]); }) -
                sources[index].begin();
            double x = std::max(item.left + pitch / 2, std::min(item.axis - pitch * static_cast<double>(straightest),
                                                                item.right - pitch * (count - 0.5)));
            for (const auto& [source, port] : sources[index])
                item.inputs[port].x = std::exchange(x, x + pitch);
        }
    }

    Point startOf(const Net& net)
    {
        const double x = xAt(net, net.firstRank);
        if (net.source == none)
            m_layout.whole.inputs.push_back({net.value, x});
        return {x, net.source == none ? 0 : m_tops[net.firstRank] + m_items[net.source].height};
    }

    void addWire(const Net& net, std::vector<Point> points, const Net::Sink* sink = nullptr)
    {
        Wire wire{net.value, std::move(points)};
        if (sink) {
            const Item& item = m_items[sink->item];
            const double x = leftOf(sink->item) + item.inputs[sink->port].x;
            const double top = m_tops[m_ranks[sink->item]];
            if (branchesFromLane(net, *sink))
                wire.points.push_back({x, wire.points.back().y + bendHeight});
            else if (item.isBox)
                wire.points.push_back({x, top - 5}); // Room for the arrowhead.
            wire.points.push_back({x, top});
            wire.endsAtBox = item.isBox;
            wire.slot = item.inputs[sink->port].slot;
        }
        m_layout.wires.push_back(std::move(wire));
    }

    void routeTrunk(const Net& net)
    {
        std::vector<Point> points{startOf(net)};
        for (int rank = net.firstRank; rank < net.firstRank + std::ssize(net.trunk); ++rank) {
            if (rank > net.firstRank)
                points.push_back({xAt(net, rank), m_tops[rank]});
            points.push_back({xAt(net, rank), m_bottoms[rank]});
        }
        if (net.leaves)
            m_layout.whole.outputs.push_back({net.value, points.back().x});
        for (const Net::Sink& sink : net.sinks) {
            const int above = m_ranks[sink.item] - 1;
            const bool endsTrunk = &sink == &net.sinks.back() && !net.leaves;
            addWire(net, endsTrunk ? points : std::vector<Point>{{xAt(net, above), m_bottoms[above]}}, &sink);
        }
        if (net.leaves)
            addWire(net, std::move(points));
    }

    void routeLane(const Net& net)
    {
        std::vector<Point> points{startOf(net)};
        if (net.source != none) {
            points.push_back({points[0].x, m_bottoms[net.firstRank]});
            points.push_back({*net.laneX, m_bottoms[net.firstRank] + edgeChannelHeight});
        }
        for (const Net::Sink& sink : net.sinks) {
            if (!branchesFromLane(net, sink)) {
                addWire(net, {points[1]}, &sink);
                continue;
            }
            // Outer lanes come first and turn in lowest, so that the branches nest.
            const int rank = m_ranks[sink.item];
            const double lowest = m_tops[rank] - bendHeight - 6;
            points.push_back({*net.laneX, lowest - branchSpacing * m_branchesRouted[rank]++});
            addWire(net, {points.back()}, &sink);
        }
        if (net.leaves) {
            points.push_back({*net.laneX, m_tops[m_exitRank]});
            m_layout.whole.outputs.push_back({net.value, *net.laneX});
        }
        std::ranges::stable_sort(points, {}, &Point::y);
        addWire(net, std::move(points));
    }

    std::vector<Item> m_items;
    std::vector<int> m_ranks;
    int m_exitRank = 1;
    std::vector<Net> m_nets;
    RankedGraph m_graph; ///< The items, then the trunks' vertices.
    std::vector<double> m_xs;
    std::vector<double> m_tops;
    std::vector<double> m_bottoms;
    std::vector<int> m_branches;
    std::unordered_map<int, int> m_branchesRouted;
    FrameLayout m_layout;
};

} // namespace

FrameLayout layOutFrame(std::vector<Item> items, const std::function<bool(ValueId)>& leaves, RankPlacer& placer)
{
    return FramePlanner(std::move(items), leaves).plan(placer);
}

} // namespace opscope
