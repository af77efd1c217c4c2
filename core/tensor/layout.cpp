#include "core/tensor/layout.h"

#include "core/system/error.h"
#include "core/tensor/rearrange.h"

#include <numeric>

namespace opscope {
namespace {

constexpr int64_t fractalRows = 16;

/// Every layout is: pad some axes, split them into blocks, reorder the axes, and merge some again.
struct Recipe {
    Shape padded;
    Shape split;
    Shape order;
    Shape stored;
};

std::optional<Recipe> recipeFor(const Shape& s, Layout layout, int64_t c0)
{
    Shape order(s.size());
    std::ranges::iota(order, 0);
    if (layout == Layout::Plain)
        return Recipe{s, s, order, s};
    if ((layout == Layout::ChannelLast || layout == Layout::ChannelFirst) && s.size() >= 3) {
        std::rotate(order.begin() + 1, layout == Layout::ChannelLast ? order.begin() + 2 : order.end() - 1,
                    order.end());
        return Recipe{s, s, order, permuted(s, order)};
    }
    if (layout == Layout::NC1HWC0 && s.size() == 4) {
        const int64_t c1 = ceilDivide(s[1], c0);
        return Recipe{
            {s[0], c1 * c0, s[2], s[3]}, {s[0], c1, c0, s[2], s[3]}, {0, 1, 3, 4, 2}, {s[0], c1, s[2], s[3], c0}};
    }
    if (layout == Layout::FractalZ && s.size() == 4) {
        const int64_t n1 = ceilDivide(s[0], fractalRows);
        const int64_t c1 = ceilDivide(s[1], c0);
        return Recipe{{n1 * fractalRows, c1 * c0, s[2], s[3]},
                      {n1 * fractalRows, c1, c0, s[2], s[3]},
                      {1, 3, 4, 0, 2},
                      {c1 * s[2] * s[3], n1, fractalRows, c0}};
    }
    if (layout == Layout::FractalNZ && s.size() >= 2) {
        const Shape batch(s.begin(), s.end() - 2);
        const int64_t m1 = ceilDivide(s.end()[-2], fractalRows);
        const int64_t n1 = ceilDivide(s.back(), c0);
        Recipe recipe{batch, {elementCount(batch), m1 * fractalRows, n1, c0}, {0, 2, 1, 3}, batch};
        recipe.padded.append_range(Shape{m1 * fractalRows, n1 * c0});
        recipe.stored.append_range(Shape{n1, m1, fractalRows, c0});
        return recipe;
    }
    return std::nullopt;
}

Shape withoutOnes(Shape shape)
{
    std::erase(shape, 1);
    return shape;
}

} // namespace

std::string nameOf(Layout layout, int64_t rank)
{
    const std::string spatial = rank == 3 ? "L" : rank == 5 ? "DHW" : "HW";
    switch (layout) {
    case Layout::ChannelLast: return "N" + spatial + "C";
    case Layout::ChannelFirst: return "NC" + spatial;
    case Layout::NC1HWC0: return "NC1HWC0";
    case Layout::FractalZ: return "FRACTAL_Z";
    case Layout::FractalNZ: return "FRACTAL_NZ";
    case Layout::Plain: break;
    }
    return "plain";
}

std::optional<Layout> layoutNamed(std::string_view name)
{
    using enum Layout;
    for (const Layout layout : {Plain, ChannelLast, ChannelFirst, NC1HWC0, FractalZ, FractalNZ}) {
        for (const int64_t rank : {3, 4, 5}) {
            if (nameOf(layout, rank) == name)
                return layout;
        }
    }
    return name == "NC1HWC2" ? std::optional(NC1HWC0) : std::nullopt;
}

std::optional<Shape> storedShape(const Shape& logical, Layout layout, int64_t block)
{
    return recipeFor(logical, layout, block).transform([](const Recipe& recipe) { return recipe.stored; });
}

std::optional<int64_t> fittingBlock(const Shape& stored, const Shape& logical, Layout layout)
{
    for (const int64_t block : {stored.size() > 1 ? std::max<int64_t>(stored.back(), 1) : 16, 8L, 32L, 4L}) {
        const auto shape = storedShape(logical, layout, block);
        if (shape && (stored.size() == 1          ? elementCount(*shape) == stored[0]
                      : layout >= Layout::NC1HWC0 ? *shape == stored
                                                  : withoutOnes(*shape) == withoutOnes(stored)))
            return block;
        if (stored.size() != 1 || layout < Layout::NC1HWC0)
            break;
    }
    return std::nullopt;
}

Tensor toLayout(const Tensor& logical, Layout layout, int64_t block, const Workers& workers)
{
    const auto recipe = recipeFor(logical.shape(), layout, block);
    if (!recipe)
        throw Error("a tensor of shape {} cannot be held as {}", toString(logical.shape()), nameOf(layout));
    Tensor padded = logical;
    for (int64_t axis = 0; axis < logical.rank(); ++axis) {
        Shape filling = padded.shape();
        filling[axis] = recipe->padded[axis] - filling[axis];
        if (filling[axis] > 0)
            padded = concatenate(std::array{padded, zeros(logical.dtype(), filling)}, axis, workers);
    }
    return transpose(padded.reshaped(recipe->split), recipe->order, workers).reshaped(recipe->stored);
}

Tensor fromLayout(const Tensor& stored, Layout layout, const Shape& logical, const Workers& workers)
{
    const auto block = fittingBlock(stored.shape(), logical, layout);
    if (!block)
        throw Error("{} is not {} held as {}", toString(stored.shape()), toString(logical), nameOf(layout));
    if (layout == Layout::Plain)
        return stored.reshaped(logical);
    const Recipe recipe = *recipeFor(logical, layout, *block);
    const Tensor padded =
        transpose(stored.reshaped(permuted(recipe.split, recipe.order)), inverseOf(recipe.order), workers);
    return recipe.padded == logical ? padded.reshaped(logical)
                                    : copyStrided(padded, {logical, stridesOf(recipe.padded)}, workers);
}

} // namespace opscope
