#include "core/drawing/graph_layout.h"
#include "tests/support/examples.h"

#include <QTest>

#include <random>

using namespace opscope;

class DrawingTest : public QObject {
    Q_OBJECT

    /// Nested modules with skips of any length, a mask that many read, a Split and an If.
    static ModelPtr randomModel(unsigned seed, int nodes, bool hasScopes)
    {
        std::mt19937 generator(seed);
        std::string text = "g (float[4] v0, float[4] mask, bool flag) => (y, v1) {\n";
        for (int index = 1; index <= nodes; ++index) {
            const auto earlier = [&](unsigned reach) {
                return formatted("v{}", std::max(0, index - 1 - static_cast<int>(generator() % reach)));
            };
            const std::string name =
                hasScopes ? formatted("/stage{}/block{}/n{}", index / 40, index / 8, index) : formatted("n{}", index);
            const std::array operations{formatted("Relu ({})", earlier(1)),
                                        formatted("Add ({}, {})", earlier(1), earlier(6)),
                                        formatted("Mul ({}, mask)", earlier(2)),
                                        formatted("Sum ({}, {}, {})", earlier(1), earlier(60), earlier(3)),
                                        formatted("Add ({0}, {0})", earlier(1))};
            text += formatted("[\"{}\"] v{} = {}\n", name, index, operations[generator() % operations.size()]);
        }
        return modelOf(text + formatted(R"(a, b = Split <num_outputs = 2> (v{})
            y = If (flag) <then_branch = t () => (p) {{ p = Add (a, b) }}, else_branch = e () => (q) {{ n = Neg (b)  q = Abs (n) }}> }})",
                                        nodes));
    }

    static bool overlap(const Rect& a, const Rect& b)
    {
        return a.x < b.right() - 0.01 && b.x < a.right() - 0.01 && a.y < b.bottom() - 0.01 && b.y < a.bottom() - 0.01;
    }
    static bool contains(const Rect& outer, const Rect& inner)
    {
        return outer.x <= inner.x && outer.y < inner.y && outer.right() >= inner.right() &&
               outer.bottom() >= inner.bottom();
    }
    static bool meet(const Point& a, const Point& b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) < 0.01; }

    /// Follows a value's wires down from one box's bottom edge, and counts those that end on another's top edge.
    static int wiresBetween(const Drawing& drawing, ValueId value, const Rect& from, const Rect& to)
    {
        std::vector<const Wire*> unreached;
        for (const Wire& wire : drawing.wires) {
            if (wire.value == value)
                unreached.push_back(&wire);
        }
        const auto isOnEdge = [](const Point& point, const Rect& rect, double y) {
            return std::abs(point.y - y) < 0.01 && point.x >= rect.x && point.x <= rect.right();
        };
        std::vector<Point> reached;
        int arrivals = 0;
        const auto joins = [&](const Wire* wire) {
            const Point& start = wire->points.front();
            if (!isOnEdge(start, from, from.bottom()) &&
                std::ranges::none_of(reached, [&](const Point& point) { return meet(point, start); }))
                return false;
            reached.append_range(wire->points);
            arrivals += wire->endsAtBox && isOnEdge(wire->points.back(), to, to.y) ? 1 : 0;
            return true;
        };
        while (std::erase_if(unreached, joins) > 0) {
        }
        return arrivals;
    }

private slots:
    void noBoxesOverlapAndNoEdgeIsLost_data()
    {
        QTest::addColumn<int>("seed");
        QTest::addColumn<int>("nodes");
        for (int seed = 0; seed < 8; ++seed)
            QTest::addRow("seed %d", seed) << seed << (seed < 6 ? 100 : 500);
    }

    void noBoxesOverlapAndNoEdgeIsLost()
    {
        QFETCH(int, seed);
        QFETCH(int, nodes);
        const ModelPtr model = randomModel(seed, nodes, seed % 2 == 0);
        const auto analysis = analyze(*model, {}, testEnvironment());
        const BlockTree tree(*model);
        Folding folding(tree.blocks.size());
        for (size_t block = 0; block < folding.size(); ++block)
            folding[static_cast<BlockId>(block)] = seed % 4 < 2 || block % 3 != 0;
        Typeface typeface;
        typeface.title.ascii.fill(7);
        typeface.small.ascii.fill(6);
        RankPlacer placer;
        const Drawing drawing = layOutGraph(Captions(*model, *analysis, tree, typeface), tree, folding, placer);

        for (const auto& [index, box] : drawing.boxes | std::views::enumerate) {
            for (const Box& later : drawing.boxes | std::views::drop(index + 1))
                QVERIFY(!overlap(box.rect, later.rect) ||
                        (box.kind == Box::Kind::Frame && contains(box.rect, later.rect)));
        }
        std::map<ValueId, size_t> sources;
        for (const auto& [unit, box] : std::views::zip(tree.units, drawing.boxOfUnit)) {
            for (const Unit::Read& read : unit.reads) {
                const int64_t wires = drawing.boxes[box].kind == Box::Kind::Folded
                                          ? 1
                                          : std::ranges::count(unit.reads, read.value, &Unit::Read::value);
                if (sources.at(read.value) != box)
                    QCOMPARE(wiresBetween(drawing, read.value, drawing.boxes[sources.at(read.value)].rect,
                                          drawing.boxes[box].rect),
                             wires);
            }
            for (const ValueId value : unit.writes)
                sources[value] = box;
        }
    }

    void foldsByScopeAndMarksRepeats()
    {
        const ModelPtr model = modelOf(R"(g (float[4] x) => (y) {
            ["/net/net.0/Neg"] a = Neg (x)  ["/net/net.0/act/Relu"] b = Relu (a)  ["/net/net.1/Neg"] c = Neg (b)  ["/net/net.1/act/Relu"] d = Relu (c)  ["/Abs"] y = Abs (d) })");
        const BlockTree tree(*model);
        const BlockId block = tree.blockOf(findNode(*model, "/net/net.1/act/Relu").id);
        QCOMPARE(tree.pathOf(block), "net.1");
        QCOMPARE(tree[block].nodeCount, 2);
        QCOMPARE(tree[block].repeats, 2);
    }
};

QTEST_GUILESS_MAIN(DrawingTest)
#include "drawing_test.moc"
