#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace opscope {

/// A graph in ranks, whose edges each go from one rank to the next.
struct RankedGraph {
    struct Vertex {
        int rank;
        double width;
    };
    struct Edge {
        size_t from;
        size_t to;
        int weight; ///< How much it matters that the edge is straight.
    };

    std::vector<Vertex> vertices;
    std::vector<Edge> edges;
};

/// Orders each rank and gives every vertex its x, with Graphviz's dot.
///
/// dot takes minutes on a whole network, so the graph is cut into segments wherever a rank has one vertex, and at its
/// narrowest rank when a segment grows too large. Networks repeat themselves, so each distinct segment is laid out
/// once. The vertices at the cuts all stand on x = 0, which keeps the stack from drifting sideways.
class RankPlacer {
public:
    /// The centre of each vertex.
    std::vector<double> place(const RankedGraph& graph);

private:
    const std::vector<double>& placeSegment(const RankedGraph& segment);

    std::unordered_map<std::string, std::vector<double>> m_placed;
};

} // namespace opscope
