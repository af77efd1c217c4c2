// The right values in the wrong order: in an input, a weight or the output.

#include "core/diagnose/families/families.h"
#include "core/diagnose/rearrangements.h"
#include "core/semantics/mappings.h"
#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

#include <cmath>

namespace opscope {
namespace {

using Rearrangements = std::vector<Rearrangement> (*)(const Shape&, bool);

bool onlyReshapes(const Node& node)
{
    return node.is("Reshape") || node.is("Flatten");
}

bool holdsSameValues(const Tensor& a, const Tensor& b)
{
    const Statistics x = statisticsOf(a);
    const Statistics y = statisticsOf(b);
    return a.count() == b.count() &&
           std::abs(x.rms - y.rms) + std::abs(x.meanAbs - y.meanAbs) + std::abs(x.mean - y.mean) <= 0.01 * y.rms;
}

void rearrange(const Suspect& suspect, Rearrangements rearrangements)
{
    const auto isSettled = [&] { return !suspect.inquiry().confirmed().empty(); };
    const Tensor* y = suspect.output();
    const Tensor* wanted = suspect.wanted();
    // An operator that only moves elements cannot mend values that differ.
    const bool mayBeOrderOnly = !y || !wanted || holdsSameValues(*y, *wanted);
    if (!mayBeOrderOnly && (onlyReshapes(suspect.node()) || suspect.node().is("Transpose")))
        return;

    for (const bool ofWeights : {true, false}) {
        for (size_t slot = 0; slot < suspect.inputCount(); ++slot) {
            const Tensor* x = suspect.input(slot);
            if (!x || x->count() < 2 || x->dtype() == DType::Int64 || suspect.isWeight(slot) != ofWeights)
                continue;
            for (const Rearrangement& way : rearrangements(x->shape(), ofWeights)) {
                if (!isSettled())
                    suspect.propose({"layout",
                                     formatted("{} has its elements in the wrong order", suspect.inputName(slot)),
                                     "it " + way.description, way.hint},
                                    [&] { return suspect.withInput(suspect.edit(), slot, way.operations); });
            }
        }
    }
    // An output that only one node reads is tried as that node's input.
    if (!y || !mayBeOrderOnly ||
        (!wanted && suspect.model()[suspect.model()[suspect.node().id].outputs[0]].readers.size() < 2))
        return;
    for (const Rearrangement& way : rearrangements(y->shape(), false)) {
        if (!isSettled() && (!wanted || way.shape == wanted->shape()))
            suspect.propose(
                {"layout", "its output has the elements in the wrong order", "it " + way.description, way.hint},
                [&] { return suspect.withOutput(way.operations); });
    }
}

/// Frameworks order a recurrent cell's gates differently, and in all of its weights alike.
void reorderGates(const Suspect& suspect)
{
    const int64_t gates = suspect.node().is("LSTM") ? 4 : 3;
    for (const Shape& order : otherOrders(gates)) {
        for (const size_t lastSlot : {3, 2}) {
            if (lastSlot == 2 && !suspect.input(3))
                continue;
            suspect.propose({"layout", "its gates are in the wrong order",
                             formatted("the gates of its weights taken in the order {}", joined(order)),
                             trapOf(suspect.node().opType, "W")},
                            [&] {
                                Edit edit = suspect.edit();
                                for (size_t slot = 1; slot <= lastSlot; ++slot) {
                                    if (!suspect.input(slot) || suspect.input(slot)->rank() < 2)
                                        continue;
                                    Shape blocks = order;
                                    for (const int64_t gate :
                                         slot == 3 ? order : Shape()) // B holds the biases of W, then those of R.
                                        blocks.push_back(gates + gate);
                                    edit = suspect.withInput(
                                        edit, slot,
                                        {gathering(1, blockIndices(suspect.input(slot)->shape()[1], blocks))});
                                }
                                return edit;
                            });
        }
    }
}

/// One number for each slice along an axis, which depends on where its elements lie.
std::vector<std::pair<double, int64_t>> sortedSignatures(const Tensor& tensor, int64_t axis)
{
    const AxisSplit split = splitAt(tensor.shape(), axis);
    std::vector<std::pair<double, int64_t>> signatures(split.size);
    for (const auto [offset, value] : toVector<double>(tensor) | std::views::enumerate) {
        const int64_t slice = offset / split.inner % split.size;
        const int64_t place = offset / split.inner / split.size * split.inner + offset % split.inner;
        signatures[slice] = {signatures[slice].first + (std::isfinite(value) ? value * (1 + place * 37 % 101) : 0),
                             slice};
    }
    std::ranges::sort(signatures);
    return signatures;
}

} // namespace

void reshapesAndTransposes(const Suspect& suspect)
{
    const Tensor* x = suspect.input(0);
    const Tensor* y = suspect.wanted() ? suspect.wanted() : suspect.output();
    if (!x || !y)
        return;
    const Edit::Operand source = suspect.edit().core().operands[0];
    if (suspect.node().is("Transpose"))
        suspect.propose({"layout", "it transposes where a Reshape was meant", "a Reshape in its place"},
                        [&] { return suspect.edit().become("Reshape", {source, integersOf(y->shape())}); });
    if (!onlyReshapes(suspect.node()) || x->rank() > 6 || (suspect.wanted() && !holdsSameValues(*x, *y)))
        return;
    for (const Rearrangement& way : transpositions(x->shape())) {
        if (way.shape == y->shape())
            suspect.propose({"layout", "it reshapes where a Transpose was meant",
                             "its input " + way.description + " instead",
                             "Reshape keeps the elements in their order; only Transpose moves axes."},
                            [&] { return suspect.edit().become("Transpose", {source}, way.operations[0].attributes); });
        else if (x->rank() <= 4 || suspect.wanted())
            suspect.propose({"layout", "it merges the axes in the wrong order",
                             "its input " + way.description + " first", trapOf("Flatten", "axis")},
                            [&] { return suspect.withInput(suspect.edit(), 0, way.operations); });
    }
}

void usualLayouts(const Suspect& suspect)
{
    if (suspect.node().is("LSTM") || suspect.node().is("GRU"))
        reorderGates(suspect);
    rearrange(suspect, usualRearrangements);
}

void anyLayouts(const Suspect& suspect)
{
    rearrange(suspect, otherRearrangements);
}

void permutedChannels(const Suspect& suspect)
{
    const Tensor* y = suspect.output();
    const Tensor* wanted = suspect.wanted();
    if (!y || !wanted || y->shape() != wanted->shape() || !canConvert(y->dtype(), DType::Float64) ||
        !holdsSameValues(*y, *wanted))
        return;
    for (int64_t axis = 0; axis < y->rank(); ++axis) {
        // With slices of a few elements, some order would match by chance.
        if (y->shape()[axis] < 2 || y->count() < 8 * y->shape()[axis])
            continue;
        Shape indices(y->shape()[axis]);
        for (const auto [ours, theirs] : std::views::zip(sortedSignatures(*y, axis), sortedSignatures(*wanted, axis)))
            indices[theirs.second] = ours.second;
        suspect.propose({"layout", formatted("its output has the slices of axis {} in the wrong order", axis),
                         "them taken in the order " + previewOf(integersOf(indices), 8)},
                        [&] { return suspect.withOutput({gathering(axis, indices)}); });
    }
}

} // namespace opscope
