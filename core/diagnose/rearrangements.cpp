#include "core/diagnose/rearrangements.h"

#include "core/tensor/layout.h"

#include <cmath>
#include <numeric>

namespace opscope {
namespace {

/// Where an order leaves the axes longer than 1. Orders that agree in this move the elements alike.
Shape effectOf(const Shape& shape, Shape order)
{
    std::erase_if(order, [&](int64_t axis) { return shape[axis] == 1; });
    return order;
}

std::vector<Shape> usualOrders(int64_t rank, bool isWeight)
{
    std::vector<Shape> orders;
    if (rank >= 3) {
        Shape channelLast = indicesBelow(rank);
        std::rotate(channelLast.begin() + 1, channelLast.begin() + 2, channelLast.end());
        Shape crossed = indicesBelow(rank); // A weight's inputs with its outputs, or heads with tokens.
        std::swap(crossed[1], crossed[isWeight ? 0 : 2]);
        orders = {channelLast, inverseOf(channelLast), crossed};
    }
    if (rank >= 3 && isWeight) { // HWIO
        Shape& order = orders.emplace_back(std::from_range, std::views::iota(int64_t{2}, rank));
        order.append_range(Shape{1, 0});
    }
    if (rank >= 2) {
        Shape& order = orders.emplace_back(indicesBelow(rank));
        std::swap(order.end()[-1], order.end()[-2]);
    }
    return orders;
}

class Catalogue {
public:
    Catalogue(const Shape& shape, bool isWeight) : m_shape(shape), m_rank(std::ssize(shape)), m_isWeight(isWeight) {}

    std::vector<Rearrangement> take() { return std::exchange(m_found, {}); }

    void addOrder(const Shape& order)
    {
        const Shape effect = effectOf(m_shape, order);
        if (std::ranges::is_sorted(effect) || !m_effects.insert(effect).second)
            return;
        const Shape moved = permuted(m_shape, order);
        const Operation transposing{"Transpose", {}, {{"perm", order}}};
        const std::string hint =
            m_isWeight && m_rank == 4 ? "TensorFlow stores convolution kernels as HWIO; ONNX and PyTorch as OIHW." : "";
        m_found.push_back({formatted("transposed by [{}]", joined(order)), {transposing}, moved});
        if (moved != m_shape) // Else these two are the same as a transpose.
            m_found.push_back({formatted("transposed by [{}] and reshaped back", joined(order)),
                               {transposing, reshaping(m_shape)},
                               m_shape,
                               hint});
        m_found.push_back(
            {formatted("read as a {} buffer, whose axes are in the order [{}],", toString(moved), joined(order)),
             {reshaping(moved), {"Transpose", {}, {{"perm", inverseOf(order)}}}},
             m_shape,
             hint});
    }

    void addFlip(const Shape& axes)
    {
        if (std::ranges::any_of(axes, [&](int64_t axis) { return m_shape[axis] < 2; }) || !m_flips.insert(axes).second)
            return;
        Rearrangement flip{
            formatted("flipped along {} {}", axes.size() == 1 ? "axis" : "axes", joined(axes)), {}, m_shape};
        for (const int64_t axis : axes)
            flip.operations.push_back(
                gathering(axis, {std::from_range, indicesBelow(m_shape[axis]) | std::views::reverse}));
        if (axes.size() == 1 && m_shape[axes[0]] == 3 && (axes[0] == 1 || (!m_isWeight && axes[0] == m_rank - 1)))
            flip.hint = "Three channels in reverse: one side expects BGR, as OpenCV gives it, and the other RGB.";
        m_found.push_back(std::move(flip));
    }

    void addUsual()
    {
        for (const Shape& order : usualOrders(m_rank, m_isWeight))
            addOrder(order);
        if (m_rank >= 3 && m_isWeight)
            addFlip({std::from_range, std::views::iota(int64_t{2}, m_rank)});
        for (int64_t axis = 0; axis < m_rank; ++axis) {
            if (m_shape[axis] == 3 && (axis < 2 || !m_isWeight))
                addFlip({axis});
        }
    }

    void addOthers()
    {
        for (const Shape& order : m_rank <= 5 ? otherOrders(m_rank) : std::vector<Shape>())
            addOrder(order);
        if (m_rank >= 2)
            addFlip({m_rank - 2, m_rank - 1});
        for (int64_t axis = 0; axis < m_rank; ++axis)
            addAlong(axis);
        for (const Layout layout : {Layout::NC1HWC0, Layout::FractalZ, Layout::FractalNZ})
            addBlocked(layout);
    }

private:
    Operation reshaping(Shape shape) const
    {
        if (!m_isWeight && shape[0] == m_shape[0])
            shape[0] = 0; // Leaves the batch size free.
        return {"Reshape", {integersOf(shape)}};
    }

    void addGather(int64_t axis, const Shape& indices, const std::string& description, const std::string& hint = {})
    {
        if (!std::ranges::is_sorted(indices) && m_gathers.insert({axis, indices}).second)
            m_found.push_back(
                {formatted("{} along axis {}", description, axis), {gathering(axis, indices)}, m_shape, hint});
    }

    void addAlong(int64_t axis)
    {
        const int64_t size = m_shape[axis];
        if (size < 2)
            return;
        addFlip({axis});
        for (const int64_t blocks : {2, 3, 4}) {
            for (const Shape& order :
                 size % blocks == 0 && (blocks < 4 || m_isWeight) ? otherOrders(blocks) : std::vector<Shape>())
                addGather(axis, blockIndices(size, order), formatted("put in the block order {}", joined(order)));
        }
        // As a channel shuffle, interleaved halves, or a flatten in another order would leave it.
        for (int64_t rows = 2; rows < size; ++rows) {
            const bool mayFollowFlatten =
                m_isWeight && m_rank == 2 && std::min(rows, size / rows) > 2 && isSquare(rows, size);
            if (size % rows != 0 || (std::min(rows, size / rows) > 4 && !mayFollowFlatten))
                continue;
            Shape indices(size);
            for (int64_t i = 0; i < size; ++i)
                indices[i] = i % rows * (size / rows) + i / rows;
            addGather(
                axis, indices, formatted("regrouped from {0}x{1} to {1}x{0}", rows, size / rows),
                mayFollowFlatten
                    ? "Flattening NHWC, as Keras does, and flattening NCHW order a dense layer's weights differently."
                    : "");
        }
        for (const int64_t shift : {int64_t{1}, size - 1}) {
            Shape indices = indicesBelow(size);
            std::ranges::rotate(indices, indices.begin() + shift);
            addGather(axis, indices, shift == 1 ? "rolled back by one" : "rolled on by one");
        }
    }

    /// Whether one of the two factors could be the area of a feature map.
    static bool isSquare(int64_t rows, int64_t size)
    {
        return std::ranges::any_of(std::array{rows, size / rows}, [](int64_t area) {
            return std::pow(std::round(std::sqrt(area)), 2) == area && area <= 256;
        });
    }

    void addBlocked(Layout layout)
    {
        const auto stored = storedShape(m_shape, layout);
        if (!m_isWeight || !stored || elementCount(*stored) != elementCount(m_shape))
            return;
        const Tensor offsets = Tensor::of(*stored, indicesBelow(elementCount(m_shape)));
        m_found.push_back({"read as " + nameOf(layout),
                           {{"Reshape", {integersOf({-1})}}, {"Gather", {fromLayout(offsets, layout, m_shape)}}},
                           m_shape});
    }

    const Shape& m_shape;
    int64_t m_rank;
    bool m_isWeight;
    std::vector<Rearrangement> m_found;
    std::set<Shape> m_effects;
    std::set<Shape> m_flips;
    std::set<std::pair<int64_t, Shape>> m_gathers;
};

} // namespace

std::vector<Rearrangement> usualRearrangements(const Shape& shape, bool isWeight)
{
    Catalogue catalogue(shape, isWeight);
    catalogue.addUsual();
    return catalogue.take();
}

std::vector<Rearrangement> otherRearrangements(const Shape& shape, bool isWeight)
{
    Catalogue catalogue(shape, isWeight);
    catalogue.addUsual();
    catalogue.take();
    catalogue.addOthers();
    return catalogue.take();
}

std::vector<Rearrangement> transpositions(const Shape& shape)
{
    Catalogue catalogue(shape, false);
    for (const Shape& order : otherOrders(std::ssize(shape)))
        catalogue.addOrder(order);
    std::vector<Rearrangement> ways = catalogue.take();
    std::erase_if(ways, [](const Rearrangement& way) { return way.operations.size() > 1; });
    return ways;
}

Operation gathering(int64_t axis, const Shape& indices)
{
    return {"Gather", {integersOf(indices)}, {{"axis", axis}}};
}

Shape blockIndices(int64_t size, const Shape& order)
{
    const int64_t length = size / std::ssize(order);
    Shape indices;
    for (const int64_t block : order)
        indices.append_range(std::views::iota(block * length, (block + 1) * length));
    return indices;
}

std::vector<Shape> otherOrders(int64_t count)
{
    std::vector<Shape> orders;
    for (Shape order = indicesBelow(count); std::ranges::next_permutation(order).found;)
        orders.push_back(order);
    return orders;
}

} // namespace opscope
