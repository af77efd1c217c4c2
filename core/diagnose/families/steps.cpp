// A step that the conversion added or lost: a scale, a shift, a bias, a normalisation, a residual.

#include "core/diagnose/families/families.h"
#include "core/diagnose/solving.h"
#include "core/tensor/convert.h"

namespace opscope {
namespace {

/// So many channels can be solved for together, through any nodes. More must each be solved alone.
constexpr int64_t fewChannels = 4;

/// Where a lost step can be put back: on an input, or on the output.
struct Place {
    std::string name;
    const Tensor* tensor;
    std::function<Edit(const std::vector<Operation>&)> with;
    bool isWeight = false;
};

std::vector<Place> placesOf(const Suspect& suspect)
{
    std::vector<Place> places;
    if (suspect.output())
        places.push_back(
            {"its output", suspect.output(), [&](const auto& operations) { return suspect.withOutput(operations); }});
    for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
        if (suspect.input(slot) && suspect.input(slot)->count() > 1)
            places.push_back(
                {suspect.inputName(slot), suspect.input(slot),
                 [&, slot](const auto& operations) { return suspect.withInput(suspect.edit(), slot, operations); },
                 suspect.isWeight(slot)});
    }
    std::erase_if(places, [](const Place& place) { return !isFloat(place.tensor->dtype()); });
    return places;
}

struct Affine {
    bool scales;
    bool shifts;

    Numbers neutral(int64_t count) const
    {
        Numbers numbers(scales ? count : 0, 1);
        numbers.resize(numbers.size() + (shifts ? count : 0), 0);
        return numbers;
    }

    /// `shape` is that of the scales, and of the shifts.
    std::vector<Operation> operations(const Numbers& numbers, const Shape& shape, DType dtype) const
    {
        const int64_t count = elementCount(shape);
        std::vector<Operation> result;
        if (scales)
            result.push_back(
                {"Mul", {convert(Tensor::of(shape, Numbers(numbers.begin(), numbers.begin() + count)), dtype)}});
        if (shifts)
            result.push_back(
                {"Add", {convert(Tensor::of(shape, Numbers(numbers.end() - count, numbers.end())), dtype)}});
        return result;
    }

    Hypothesis words(const Place& place, const Numbers& numbers, std::string_view each) const
    {
        const auto list = [&](std::span<const double> part) {
            return part.size() == 1
                       ? plainNumber(part[0])
                       : formatted("[{}{}]", joined(part | std::views::take(fewChannels), ", ", plainNumber),
                                   std::ssize(part) > fewChannels ? ", …" : "");
        };
        const size_t count = numbers.size() / (scales && shifts ? 2 : 1);
        std::vector<std::string> changes;
        if (scales)
            changes.push_back("multiplied by " + list(std::span(numbers).first(count)));
        if (shifts)
            changes.push_back("shifted by " + list(std::span(numbers).last(count)));
        const std::string what = scales && shifts ? "normalisation" : scales ? "scale" : "shift";
        return {"lost step", formatted("a {}{} is missing", what, each),
                formatted("{} {}", place.name, joined(changes, " and "))};
    }
};

constexpr std::array affines{Affine{true, false}, Affine{false, true}, Affine{true, true}};

void solveChannels(const Suspect& suspect, const Place& place, int64_t axis, const Affine& affine)
{
    const Tensor& tensor = *place.tensor;
    const Tensor& result = suspect.inquiry().expected().value.tensor();
    const int64_t channels = tensor.shape()[axis];
    Shape shape(tensor.rank() - axis, 1);
    shape[0] = channels;
    const EditOf editOf = [&](const Numbers& numbers) {
        return place.with(affine.operations(numbers, shape, tensor.dtype()));
    };
    const int64_t resultAxis = axis == 1 ? 1 : result.rank() - 1;

    std::optional<Numbers> solved;
    if (channels <= fewChannels)
        solved = solve(suspect, {affine.neutral(channels)}, editOf);
    else if (result.rank() > 1 && result.shape()[resultAxis] == channels && place.tensor == suspect.output())
        solved = solvePerChannel(suspect, resultAxis, affine.neutral(channels), editOf);
    if (!solved)
        return;
    Hypothesis words = affine.words(place, *solved, " for each channel");
    if (channels == 3)
        words.hint =
            "This looks like preprocessing, (x - mean) / deviation, that one side does and the other does not.";
    suspect.propose(words, [&] { return editOf(*solved); });
}

} // namespace

void addedSteps(const Suspect& suspect)
{
    const Node& node = suspect.node();
    const Edit start = suspect.edit();
    for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
        if (!suspect.input(slot))
            continue;
        if (!suspect.isWeight(slot) && !node.is("Identity") && node.outputs.size() == 1)
            suspect.propose({"added step", "the other side has no such step",
                             formatted("{} passed straight on", suspect.inputName(slot))},
                            [&] { return suspect.edit().become("Identity", {start.core().operands[slot]}); });
        if (const auto* parameter = Schema::at(node.schema->inputs, slot); parameter && parameter->optional)
            suspect.propose({"added step", formatted("the other side has no {}", parameter->name), "it left out"},
                            [&] { return suspect.edit().feed(slot, {}); });
        if (!suspect.isWeight(slot) && suspect.output() && suspect.output()->shape() == suspect.input(slot)->shape())
            suspect.propose({"lost step", "a residual connection is missing",
                             formatted("{} added to its output", suspect.inputName(slot))},
                            [&] { return suspect.withOutput({{"Add", {start.core().operands[slot]}}}); });
    }
}

void lostScalars(const Suspect& suspect)
{
    for (const Affine& affine : affines) {
        for (const Place& place : placesOf(suspect)) {
            if (!suspect.inquiry().confirmed().empty())
                return;
            std::vector<Numbers> starts{affine.neutral(1)};
            if (!affine.shifts)
                starts.append_range(std::vector<Numbers>{{1.0 / 255}, {255}, {0.125}, {-1}});
            const EditOf editOf = [&](const Numbers& numbers) {
                return place.with(affine.operations(numbers, {}, place.tensor->dtype()));
            };
            if (const auto solved = solve(suspect, starts, editOf))
                suspect.propose(affine.words(place, *solved, ""), [&] { return editOf(*solved); });
        }
    }
}

void lostPerChannel(const Suspect& suspect)
{
    if (!suspect.inquiry().expected().value.isTensor())
        return;
    for (const Affine& affine : {affines[1], affines[0], affines[2]}) {
        for (const Place& place : placesOf(suspect)) {
            const int64_t rank = place.tensor->rank();
            for (int64_t axis = 1; axis < rank && !place.isWeight;
                 axis += std::max<int64_t>(rank - 2, 1)) { // First or last.
                if (place.tensor->shape()[axis] > 1 && suspect.inquiry().confirmed().empty())
                    solveChannels(suspect, place, axis, affine);
            }
        }
    }
}

} // namespace opscope
