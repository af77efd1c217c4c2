// Numbers in attributes and in small constants.

#include "core/diagnose/families/families.h"
#include "core/diagnose/solving.h"
#include "core/semantics/mappings.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

constexpr int64_t mostSolved = 6;
constexpr int64_t longestList = 8;

/// An epsilon may be off by many powers of ten, which is further than Gauss-Newton sees.
std::vector<Numbers> startsFor(double now)
{
    std::vector<Numbers> starts{{now}};
    if (now >= 0 && now <= 1e-2)
        starts.append_range(
            std::vector<Numbers>{{1e-12}, {1e-8}, {1e-7}, {1e-6}, {1e-5}, {1e-4}, {1e-3}, {1e-2}, {0.1}});
    starts.append_range(std::vector<Numbers>{{1}, {-now}, {now / 8}, {now * 8}, {now == 0 ? 0.5 : 1 / now}});
    return starts;
}

std::string listOf(const Numbers& numbers)
{
    return numbers.size() == 1 ? plainNumber(numbers[0]) : "[" + joined(numbers, ", ", plainNumber) + "]";
}

void solveAttributes(const Suspect& suspect, const std::vector<std::string>& names)
{
    const Node& node = suspect.node();
    Numbers now;
    for (const std::string& name : names)
        now.push_back(node.attributeOr(name, 0.0F));
    const EditOf editOf = [&](const Numbers& numbers) {
        Edit edit = suspect.edit();
        for (const auto [name, number] : std::views::zip(names, numbers))
            edit.set(name, static_cast<float>(number));
        return edit;
    };
    const auto solved = solve(suspect, names.size() == 1 ? startsFor(now[0]) : std::vector<Numbers>{now}, editOf);
    if (!solved)
        return;
    const auto listing = [&](std::string_view link, const Numbers& numbers) {
        return joined(std::views::zip(names, numbers), " and ", [&](const auto& item) {
            return formatted("{}{}{}", std::get<0>(item), link, plainNumber(std::get<1>(item)));
        });
    };
    suspect.propose({"attribute", listing(" is ", now) + (node.sets(names[0]) ? "" : ", by default"),
                     listing("=", *solved), trapOf(node.opType, names[0])},
                    [&] { return editOf(*solved); });
}

std::vector<Shape> variationsOf(const Shape& list)
{
    std::vector<Shape> variations;
    for (size_t i = 0; i < list.size(); ++i) {
        for (const int64_t change : {-1, 1}) {
            if (std::abs(list[i] / 2) < 1 << 30)
                variations.emplace_back(list)[i] += change;
        }
        variations.emplace_back(list)[i] = list[i] == INT64_MIN ? 0 : -list[i];
        for (size_t j = 0; j < i; ++j) {
            Shape& swapped = variations.emplace_back(list);
            std::swap(swapped[i], swapped[j]);
        }
    }
    // Pads may be listed in another framework's order: ends first, or the two ends of each axis together.
    if (list.size() >= 4 && list.size() % 2 == 0) {
        std::ranges::reverse(variations.emplace_back(list));
        Shape& halves = variations.emplace_back(list);
        std::rotate(halves.begin(), halves.begin() + std::ssize(list) / 2, halves.end());
        Shape& mirrored = variations.emplace_back(list);
        std::swap(mirrored.end()[-1], mirrored.end()[-2]);
        std::swap(mirrored[list.size() / 2 - 1], mirrored[list.size() / 2 - 2]);
    }
    std::ranges::sort(variations);
    variations.erase(std::ranges::unique(variations).begin(), variations.end());
    std::erase(variations, list);
    return variations;
}

} // namespace

void solvedAttributes(const Suspect& suspect)
{
    std::vector<std::string> names;
    for (const Schema::AttributeSpec& spec : suspect.node().schema->attributes) {
        if (spec.typeIndex == AttributeValue(0.0F).index() && spec.name != "momentum" &&
            suspect.node().findAttribute(spec.name))
            names.push_back(spec.name);
    }
    for (const std::string& name : names)
        solveAttributes(suspect, {name});
    if (names.size() > 1 && suspect.inquiry().confirmed().empty())
        solveAttributes(suspect, names);
}

void solvedConstants(const Suspect& suspect)
{
    for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
        const Tensor* constant = suspect.input(slot);
        if (!suspect.isWeight(slot) || !isFloat(constant->dtype()) || constant->count() == 0 ||
            constant->count() > mostSolved)
            continue;
        const Numbers now = toVector<double>(*constant);
        const EditOf editOf = [&](const Numbers& numbers) {
            return suspect.edit().feed(slot, convert(Tensor::of(constant->shape(), numbers), constant->dtype()));
        };
        if (const auto solved = solve(suspect, now.size() == 1 ? startsFor(now[0]) : std::vector<Numbers>{now}, editOf))
            suspect.propose({"constant", formatted("{} is {}", suspect.inputName(slot), listOf(now)), listOf(*solved)},
                            [&] { return editOf(*solved); });
    }
}

void nearbyIntegers(const Suspect& suspect)
{
    const Node& node = suspect.node();
    for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
        const Tensor* constant = suspect.input(slot);
        if (!suspect.isWeight(slot) || !isInteger(constant->dtype()) || constant->count() > longestList)
            continue;
        for (const Shape& list : variationsOf(toVector<int64_t>(*constant))) {
            const Tensor changed = Tensor::of(constant->shape(), list);
            suspect.propose({"constant",
                             formatted("{} is {}", suspect.inputName(slot), previewOf(*constant, longestList)),
                             previewOf(changed, longestList)},
                            [&] { return suspect.edit().feed(slot, convert(changed, constant->dtype())); });
        }
    }
    for (const Attribute& attribute : node.attributes) {
        const auto* now = std::get_if<Shape>(&attribute.value);
        if (!now || std::ssize(*now) > longestList || attribute.name == "perm" || node.schema->attribute("strides"))
            continue;
        for (const Shape& list : variationsOf(*now)) {
            suspect.propose({"attribute", formatted("{} is [{}]", attribute.name, joined(*now)),
                             formatted("{}=[{}]", attribute.name, joined(list))},
                            [&] { return suspect.edit().set(attribute.name, list); });
        }
    }
    // A slice that is off by some places has both of its ends wrong.
    if (node.is("Slice") && suspect.isWeight(1) && suspect.isWeight(2) && suspect.input(1)->count() == 1 &&
        suspect.input(2)->count() == 1 && suspect.output()) {
        const int64_t start = toScalar<int64_t>(*suspect.input(1));
        const int64_t length = std::clamp<int64_t>(toScalar<int64_t>(*suspect.input(2)), -(1L << 40), 1L << 40) -
                               std::clamp<int64_t>(start, -(1L << 40), 1L << 40);
        for (const int64_t shift : {-1L, 1L, -length, length, -2 * length, 2 * length}) {
            suspect.propose(
                {"constant", formatted("it starts at {}", start), formatted("both ends moved by {}", shift)}, [&] {
                    const auto moved = [&](size_t slot) {
                        return std::vector<Operation>{
                            {"Add", {numberLike(*suspect.input(slot), static_cast<double>(shift))}}};
                    };
                    return suspect.withInput(suspect.withInput(suspect.edit(), 1, moved(1)), 2, moved(2));
                });
        }
    }
}

} // namespace opscope
