#include "core/pairing/apparent_precision.h"

#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

namespace opscope {
namespace {

/// Fewer distinct values could fit a coarse type by chance.
constexpr int64_t fewestLevels = 16;

/// Some devices widen their results inexactly, so enough values that all lie very near the type's own count too.
bool wereHeldAs(DType narrow, const std::vector<float>& levels)
{
    std::vector<float> rounded = toVector<float>(convert(Tensor::of({std::ssize(levels)}, levels), narrow));
    const auto isNear = [&](float a, float b) { return std::abs(a - b) <= std::abs(a) * epsilonOf(narrow) / 16; };
    return std::ranges::equal(levels, rounded, isNear) &&
           std::ranges::unique(rounded).begin() - rounded.begin() >= fewestLevels;
}

/// In whatever layout.
bool isAmong(const Data& inputs, const Tensor& tensor)
{
    return std::ranges::any_of(inputs, [&](const Datum& input) {
        if (!input.isTensor() || input.tensor().count() != tensor.count())
            return false;
        const Statistics a = statisticsOf(input.tensor());
        const Statistics b = statisticsOf(tensor);
        return std::abs(a.mean - b.mean) + std::abs(a.rms - b.rms) <= 1e-6 * a.rms;
    });
}

} // namespace

std::optional<Precision> apparentPrecision(const Tensor& tensor)
{
    constexpr int64_t looked = 8192;
    const Tensor first =
        convert(Tensor(tensor.dtype(), {std::min(looked, tensor.count())}, tensor.storage()), DType::Float32);
    std::vector<float> levels = toVector<float>(first);
    std::erase_if(levels, [](float value) { return !std::isfinite(value); });
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    if (std::ssize(levels) < fewestLevels ||
        std::ranges::all_of(levels, [](float value) { return value == std::floor(value); }))
        return std::nullopt;

    const double step =
        std::ranges::min(levels | std::views::pairwise_transform([](float a, float b) { return b - a; }));
    const auto isOnGrid = [&](float value) { return std::abs(std::remainder((value - levels[0]) / step, 1)) < 0.05; };
    if ((levels.back() - levels.front()) / step < 255.5 && std::ranges::all_of(levels, isOnGrid) &&
        first.count() > 2 * std::ssize(levels))
        return Precision{.isQuantized = true};
    for (const DType narrow : {DType::BFloat16, DType::Float16}) {
        if (wereHeldAs(narrow, levels))
            return Precision{epsilonOf(narrow)};
    }
    return Precision{tensor.dtype() == DType::Float64 ? epsilonOf(DType::Float32) : 0};
}

Precision apparentPrecision(const DumpSample& entries, const Data& inputs)
{
    constexpr size_t looked = 7;
    std::vector<const DumpEntry*> floats;
    for (const DumpEntry& entry : entries) {
        if ((entry.isRaw && entry.tensor.shape()[0] % 4 == 0) || isFloat(entry.tensor.dtype()))
            floats.push_back(&entry);
    }
    std::vector<Precision> seen;
    for (const DumpEntry* entry : floats | std::views::stride(floats.size() / looked + 1)) {
        const Tensor tensor = entry->isRaw ? readRaw(*entry, DType::Float32) : entry->tensor.read();
        if (const auto precision = apparentPrecision(tensor); precision && !isAmong(inputs, tensor))
            seen.push_back(*precision);
    }
    // The finer of the middle two: a wrong guess at coarseness would hide faults.
    std::ranges::sort(seen, {},
                      [](const Precision& precision) { return std::pair(precision.isQuantized, precision.epsilon); });
    return seen.empty() ? Precision() : seen[(seen.size() - 1) / 2];
}

} // namespace opscope
