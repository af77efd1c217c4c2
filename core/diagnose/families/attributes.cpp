// Flags, enumerations and axes of any operator, with their choices read from ONNX's schemas.

#include "core/diagnose/families/families.h"
#include "core/semantics/mappings.h"
#include "core/tensor/convert.h"

#include <numeric>

namespace opscope {
namespace {

using Choices = std::vector<AttributeValue>;

/// The words that a schema's text puts in quotes or capitals, or lists, are the candidates for an enumeration.
/// The operator itself rejects those that are none.
Choices wordsIn(std::string_view doc)
{
    Choices words;
    const auto isWordLetter = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
    };
    for (const auto chunk :
         doc | std::views::chunk_by([&](char a, char b) { return isWordLetter(a) == isWordLetter(b); })) {
        const std::string word(chunk.begin(), chunk.end());
        const char before = chunk.begin() == doc.begin() ? ' ' : chunk.begin()[-1];
        const bool standsOut =
            std::string_view("\"'`").contains(before) || word.contains('_') || std::ranges::none_of(word, ::islower);
        if (isWordLetter(word[0]) && word.size() > 2 && standsOut &&
            !std::ranges::contains(words, AttributeValue(word)))
            words.emplace_back(word);
    }
    for (const char* plain : {"linear",  "bilinear", "nearest", "cubic",  "constant",   "reflect", "edge", "wrap",
                              "forward", "reverse",  "zeros",   "border", "reflection", "none",    "tanh", "add",
                              "mul",     "max",      "min",     "sum",    "mean",       "avg"}) {
        if (doc.contains(plain) && !std::ranges::contains(words, AttributeValue(plain)))
            words.emplace_back(plain);
    }
    return words;
}

std::vector<Shape> setsOfAxes(int64_t rank)
{
    std::vector<Shape> sets;
    for (int bits = 1; bits < 1 << std::min<int64_t>(rank, 5); ++bits)
        sets.emplace_back(std::from_range,
                          std::views::iota(int64_t{0}, rank) |
                              std::views::filter([bits](int64_t axis) { return (bits >> axis & 1) != 0; }));
    return sets;
}

Choices choicesFor(const Suspect& suspect, const Schema::AttributeSpec& spec)
{
    const AttributeValue* current = suspect.node().findAttribute(spec.name);
    const int64_t rank = suspect.input(0) ? suspect.input(0)->rank() : 0;
    Choices choices;
    if (spec.typeIndex == AttributeValue(std::string()).index() && spec.name != "equation" && spec.name != "auto_pad") {
        choices = wordsIn(spec.doc);
    } else if (spec.typeIndex == AttributeValue(int64_t{}).index() && spec.name != "to" &&
               !spec.name.ends_with("type")) {
        const int64_t now = suspect.node().attributeOr<int64_t>(spec.name, 0);
        if (spec.name.contains("axis")) {
            for (int64_t axis = 0; axis < rank; ++axis) {
                if (axis != (now < 0 ? now + rank : now) || !current)
                    choices.emplace_back(axis == rank - 1 && suspect.node().opset >= 11 ? -1 : axis);
            }
        } else if (now == 0 ||
                   (now == 1 && spec.name != "group" && spec.name != "p" && !spec.name.starts_with("num_"))) {
            choices = spec.name == "k" ? Choices{now - 1, now + 1} : Choices{1 - now};
        } else if (std::abs(now) < 1 << 20) {
            choices = {now - 1, now + 1, now / 2, now * 2, now - 2, now + 2, now / 4, now * 4, int64_t{1}};
        }
    } else if (spec.name == "perm" && rank <= 6) {
        Shape order(rank);
        std::ranges::iota(order, 0);
        do
            choices.emplace_back(order);
        while (std::ranges::next_permutation(order).found);
    } else if (spec.name == "axes") {
        choices.append_range(setsOfAxes(rank));
    }
    std::erase_if(choices, [&](const AttributeValue& choice) { return current && choice == *current; });
    return choices;
}

std::string statement(const Node& node, const std::string& name)
{
    const AttributeValue* value = node.findAttribute(name);
    return !value ? name + " is not set"
                  : formatted("{} is {}{}", name, toString(*value), node.sets(name) ? "" : ", by default");
}

Edit choosing(const Suspect& suspect, Edit edit, const std::string& name, const AttributeValue& choice)
{
    if (name == "training_mode") { // The running statistics are outputs only in training.
        const auto isUnread = [&](ValueId output) {
            return output == ValueId::None ||
                   (suspect.model()[output].readers.empty() && !suspect.model()[output].isGraphOutput);
        };
        if (choice != AttributeValue(int64_t{0}) ||
            !std::ranges::all_of(suspect.node().outputs | std::views::drop(1), isUnread))
            throw Error("its outputs cannot change");
        edit.core().node.outputs.resize(1);
    }
    return edit.set(name, choice);
}

} // namespace

void otherChoices(const Suspect& suspect)
{
    const Node& node = suspect.node();
    for (const Schema::AttributeSpec& spec : node.schema->attributes) {
        for (const AttributeValue& choice : choicesFor(suspect, spec)) {
            suspect.propose({"attribute", statement(node, spec.name), formatted("{}={}", spec.name, toString(choice)),
                             trapOf(node.opType, spec.name)},
                            [&] { return choosing(suspect, suspect.edit(), spec.name, choice); });
        }
    }
    // Newer opsets moved some attributes to inputs.
    for (size_t slot = 1; slot < std::min(suspect.inputCount(), node.schema->inputs.size()) && suspect.input(0);
         ++slot) {
        const std::string& name = node.schema->inputs[slot].name;
        if (!suspect.isWeight(slot) || (name != "axes" && name != "axis" && name != "training_mode"))
            continue;
        const Tensor& now = *suspect.input(slot);
        for (const Shape& axes :
             name == "training_mode" ? std::vector<Shape>{{0}} : setsOfAxes(suspect.input(0)->rank())) {
            suspect.propose({"attribute", formatted("{} is {}", name, previewOf(now, 8)),
                             formatted("{}={}", name, joined(axes)), trapOf(node.opType, name)},
                            [&] {
                                const Tensor choice = convert(integersOf(axes), now.dtype());
                                return suspect.edit().feed(slot, now.rank() == 0 ? choice.reshaped({}) : choice);
                            });
        }
    }
}

void pairsOfChoices(const Suspect& suspect)
{
    constexpr size_t mostPairs = 64;
    const Node& node = suspect.node();
    const auto& specs = node.schema->attributes;
    for (auto first = specs.begin(); first != specs.end(); ++first) {
        for (const auto& second : std::span(first + 1, specs.end())) {
            const Choices ofFirst = choicesFor(suspect, *first);
            const Choices ofSecond = choicesFor(suspect, second);
            if (ofFirst.size() * ofSecond.size() > mostPairs)
                continue;
            for (const auto& [a, b] : std::views::cartesian_product(ofFirst, ofSecond)) {
                suspect.propose({"attribute", statement(node, first->name) + " and " + statement(node, second.name),
                                 formatted("{}={} and {}={}", first->name, toString(a), second.name, toString(b)),
                                 trapOf(node.opType, first->name)},
                                [&] {
                                    return choosing(suspect, choosing(suspect, suspect.edit(), first->name, a),
                                                    second.name, b);
                                });
            }
        }
    }
}

void otherOpsetsMeaning(const Suspect& suspect)
{
    const Node& node = suspect.node();
    const Tensor* x = suspect.input(0);
    if (!x || x->rank() < 3 || !(node.is("Softmax") || node.is("LogSoftmax") || node.is("Hardmax")))
        return;
    const int64_t last = x->rank() - 1;
    for (int64_t axis = 1; axis < last; ++axis) {
        if (node.opset >= 13) {
            suspect.propose({"opset", "it works along one axis, as from opset 13 on",
                             formatted("all axes from {} on taken together, as before opset 13,", axis),
                             trapOf(node.opType, "axis")},
                            [&] {
                                Shape flat(axis, 0);
                                flat.push_back(-1);
                                Shape back = x->shape();
                                std::fill_n(back.begin(), axis, 0);
                                return suspect.edit()
                                    .set("axis", int64_t{-1})
                                    .before(0, "Reshape", {integersOf(flat)})
                                    .after("Reshape", {integersOf(back)});
                            });
        } else {
            suspect.propose({"opset", "it takes all axes from `axis` on together, as before opset 13",
                             formatted("axis {} alone", axis), trapOf(node.opType, "axis")},
                            [&] {
                                Shape order(x->rank());
                                std::ranges::iota(order, 0);
                                std::swap(order[axis], order[last]);
                                return suspect.edit()
                                    .set("axis", last)
                                    .before(0, "Transpose", {}, {{"perm", order}})
                                    .after("Transpose", {}, {{"perm", order}});
                            });
        }
    }
}

} // namespace opscope
