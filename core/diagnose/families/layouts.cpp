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
    return a.count() == b.count() && std::abs(x.rms - y.rms) + std::abs(x.meanAbs - y.meanAbs) + std::abs(x.mean - y.mean) <= 0.01 * y.rms;
}

void rearrangeInput(const Suspect& suspect, size_t slot, const Rearrangement& way)
{
    const Node& node = suspect.node();
    const bool transposes = way.operations.size() == 1 && way.operations[0].opType == "Transpose";
    if (onlyReshapes(node) && transposes && suspect.output() && way.shape == suspect.output()->shape()) {
        suspect.propose({"layout", "it reshapes where a Transpose was meant", "its input " + way.description + " instead",
                         "Reshape keeps the elements in their order; only Transpose moves axes."},
                        [&] { return suspect.edit().become("Transpose", {suspect.edit().core().operands[0]}, way.operations[0].attributes); });
    } else if (onlyReshapes(node) && transposes) {
        suspect.propose({"layout", "it flattens the axes in the wrong order", "its input " + way.description + " first", trapOf("Flatten", "axis")},
                        [&] { return suspect.withInput(suspect.edit(), slot, way.operations); });
    } else {
        suspect.propose({"layout", formatted("{} has its elements in the wrong order", suspect.inputName(slot)), "it " + way.description, way.hint},
                        [&] { return suspect.withInput(suspect.edit(), slot, way.operations); });
    }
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
                    rearrangeInput(suspect, slot, way);
            }
        }
    }
    // An output that only one node reads is tried as that node's input.
    if (!y || !mayBeOrderOnly || (!wanted && suspect.model()[suspect.model()[suspect.node().id].outputs[0]].readers.size() < 2))
        return;
    for (const Rearrangement& way : rearrangements(y->shape(), false)) {
        if (!isSettled() && (!wanted || way.shape == wanted->shape()))
            suspect.propose({"layout", "its output has the elements in the wrong order", "it " + way.description, way.hint}, [&] { return suspect.withOutput(way.operations); });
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
            suspect.propose({"layout", "its gates are in the wrong order", formatted("the gates of its weights taken in the order {}", joined(order)), trapOf(suspect.node().opType, "W")}, [&] {
                Edit edit = suspect.edit();
                for (size_t slot = 1; slot <= lastSlot; ++slot) {
                    if (!suspect.input(slot) || suspect.input(slot)->rank() < 2)
                        continue;
                    Shape blocks = order;
                    for (const int64_t gate : slot == 3 ? order : Shape()) // B holds the biases of W, then those of R.
                        blocks.push_back(gates + gate);
                    edit = suspect.withInput(edit, slot, {gathering(1, blockIndices(suspect.input(slot)->shape()[1], blocks))});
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
        signatures[slice] = {signatures[slice].first + (std::isfinite(value) ? value * (1 + place * 37 % 101) : 0), slice};
    }
    std::ranges::sort(signatures);
    return signatures;
}

} // namespace

void usualLayouts(const Suspect& suspect)
{
    const Node& node = suspect.node();
    if (node.is("LSTM") || node.is("GRU"))
        reorderGates(suspect);
    if (node.is("Transpose") && suspect.output()) {
        suspect.propose({"layout", "it transposes where a Reshape was meant", "a Reshape in its place"},
                        [&] { return suspect.edit().become("Reshape", {suspect.edit().core().operands[0], integersOf((suspect.wanted() ? suspect.wanted() : suspect.output())->shape())}); });
    }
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
    if (!y || !wanted || y->shape() != wanted->shape() || !canConvert(y->dtype(), DType::Float64) || !holdsSameValues(*y, *wanted))
        return;
    for (int64_t axis = 0; axis < y->rank(); ++axis) {
        // With slices of a few elements, some order would match by chance.
        if (y->shape()[axis] < 2 || y->count() < 8 * y->shape()[axis])
            continue;
        Shape indices(y->shape()[axis]);
        for (const auto [ours, theirs] : std::views::zip(sortedSignatures(*y, axis), sortedSignatures(*wanted, axis)))
            indices[theirs.second] = ours.second;
        suspect.propose({"layout", formatted("its output has the slices of axis {} in the wrong order", axis), "them taken in the order " + previewOf(integersOf(indices), 8)},
                        [&] { return suspect.withOutput({gathering(axis, indices)}); });
    }
}

} // namespace opscope
