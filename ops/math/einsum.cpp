// Operands are contracted two at a time, from the left, each pair as one batched matrix product.

#include "ops/families.h"
#include "ops/primitives/composed.h"

namespace opscope {
namespace {

/// A tensor with a letter for each axis. The axes of an ellipsis get the digits, counted from its end.
struct Term {
    Tensor tensor;
    std::string letters;

    int64_t sizeOf(char letter) const { return tensor.shape()[letters.find(letter)]; }
};

std::string spellOut(std::string letters, int64_t ellipsisAxes)
{
    const size_t ellipsis = letters.find("...");
    if (ellipsis == letters.npos)
        return letters;
    if (ellipsisAxes < 0 || ellipsisAxes > 10)
        throw Error("'{}' does not fit its operand", letters);
    return letters.replace(ellipsis, 3, std::string_view("9876543210").substr(10 - ellipsisAxes));
}

template <class Keep>
std::string lettersWhere(std::string_view letters, Keep keep)
{
    std::string kept;
    for (const char letter : letters) {
        if (keep(letter) && !kept.contains(letter))
            kept += letter;
    }
    return kept;
}

/// Gives the axes in the order of `wanted`, taking the diagonal of repeated letters and summing over the rest.
Tensor arrange(const Term& term, const std::string& wanted, const Device& device)
{
    const std::string order = lettersWhere(wanted + term.letters, [](char) { return true; });
    const Shape sourceStrides = stridesOf(term.tensor.shape());
    Shape shape;
    Shape strides(order.size());
    for (const char letter : order) {
        if (!term.letters.contains(letter))
            throw Error("the output's '{}' is in no operand", letter);
        shape.push_back(term.sizeOf(letter));
    }
    for (size_t axis = 0; axis < term.letters.size(); ++axis) {
        if (term.tensor.shape()[axis] != term.sizeOf(term.letters[axis]))
            throw Error("'{}' has two sizes", term.letters[axis]);
        strides[order.find(term.letters[axis])] += sourceStrides[axis];
    }
    const Tensor ordered = order == term.letters ? term.tensor : device.copy(term.tensor, {shape, strides});
    Shape summed = indicesBelow(ordered.rank());
    summed.erase(summed.begin(), summed.begin() + std::ssize(wanted));
    shape.resize(wanted.size());
    return reduce(ordered, summed, Binary::Add, device).reshaped(shape);
}

Term contract(const Term& a, const Term& b, const std::string& needed, const Device& device)
{
    const auto isShared = [&](char letter) { return a.letters.contains(letter) && b.letters.contains(letter); };
    const auto isOwn = [&](char letter) { return !isShared(letter) && needed.contains(letter); };
    const std::string batch =
        lettersWhere(a.letters, [&](char letter) { return isShared(letter) && needed.contains(letter); });
    const std::string summed =
        lettersWhere(a.letters, [&](char letter) { return isShared(letter) && !needed.contains(letter); });
    const std::string rows = lettersWhere(a.letters, isOwn);
    const std::string columns = lettersWhere(b.letters, isOwn);
    const auto sizes = [&](const std::string& letters) {
        Shape shape;
        for (const char letter : letters)
            shape.push_back(a.letters.contains(letter) && (a.sizeOf(letter) != 1 || !isShared(letter))
                                ? a.sizeOf(letter)
                                : b.sizeOf(letter));
        return shape;
    };
    const auto matrices = [&](const Term& term, const std::string& first, const std::string& second) {
        return broadcastTo(arrange(term, batch + first + second, device), sizes(batch + first + second), device)
            .reshaped({elementCount(sizes(batch)), elementCount(sizes(first)), elementCount(sizes(second))});
    };
    const Tensor product = matMul(matrices(a, rows, summed), matrices(b, summed, columns), device);
    return {product.reshaped(sizes(batch + rows + columns)), batch + rows + columns};
}

/// The ellipsis, then the letters that come once, in ASCII order.
std::string implicitOutput(const std::string& all)
{
    std::string output =
        lettersWhere(all, [&](char letter) { return std::isalpha(letter) && std::ranges::count(all, letter) == 1; });
    std::ranges::sort(output);
    return "..." + output;
}

Data einsum(const OpCall& call)
{
    std::string equation = call.attribute<std::string>("equation");
    std::erase(equation, ' ');
    const size_t arrow = equation.find("->");
    std::vector<Term> terms;
    std::string all;
    for (const auto part : std::string_view(equation).substr(0, arrow) | std::views::split(',')) {
        const Tensor& operand = call.input(terms.size());
        terms.push_back({operand, spellOut({part.begin(), part.end()}, operand.rank() + 3 - std::ssize(part))});
        requireRank(operand, "an operand", std::ssize(terms.back().letters), std::ssize(terms.back().letters));
        all += terms.back().letters;
    }
    if (terms.empty())
        terms.push_back({soleElement(call.input(0)), ""});
    const int64_t ellipsisAxes = std::ssize(lettersWhere(all, [](char letter) { return std::isdigit(letter); }));
    const std::string output =
        spellOut(arrow == equation.npos ? implicitOutput(all) : equation.substr(arrow + 2), ellipsisAxes);
    if (terms.size() != call.inputs.size() || lettersWhere(output, [](char) { return true; }) != output)
        throw Error("the equation '{}' does not fit {}", equation, counted(std::ssize(call.inputs), "input"));

    Term result = terms[0];
    for (size_t next = 1; next < terms.size(); ++next) {
        std::string needed = output;
        for (const Term& later : terms | std::views::drop(next + 1))
            needed += later.letters;
        result = contract(result, terms[next], needed, call.device);
    }
    return {arrange(result, output, call.device)};
}

} // namespace

void registerEinsum(OpRegistry& registry)
{
    registry.addPortable("Einsum", Computes::Reals, einsum);
}

} // namespace opscope
