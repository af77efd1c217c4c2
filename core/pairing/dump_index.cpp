#include "core/pairing/dump_index.h"

#include "core/tensor/convert.h"

#include <cmath>
#include <numbers>

namespace opscope {
namespace {

double meanAbsOf(const DumpIndex::Fingerprint& print)
{
    return print.statistics.meanAbs;
}

} // namespace

// By Markov's inequality, at most a sixteenth of the elements can be off by four times the root mean square.
double DumpIndex::Fingerprint::errorFrom(const Sample& ours, const Statistics& ourStatistics, double distance) const
{
    const bool rescales = isQuantized && statistics.deviation() > 0;
    const double scale = rescales ? ourStatistics.deviation() / statistics.deviation() : 1;
    const double shift = rescales ? ourStatistics.mean - scale * statistics.mean : 0;
    const double bound = 4 * distance * ourStatistics.rms;
    size_t farOff = 0;
    double sum = 0;
    for (const auto [a, b] : std::views::zip(ours, sample)) {
        const double error = std::abs(a - (scale * b + shift));
        farOff += error > bound ? 1 : 0;
        sum += std::isfinite(error) ? error : 0;
    }
    return 3 * farOff < sample.size() || (isQuantized && !rescales) ? sum : HUGE_VAL;
}

DumpIndex::Sample DumpIndex::sampleOf(const Tensor& tensor)
{
    Sample sample{};
    if (tensor.count() == 0 || !canConvert(tensor.dtype(), DType::Float32))
        return sample;
    const int64_t size = elementSize(tensor.dtype());
    NewTensor picked(tensor.dtype(), {std::ssize(sample)});
    for (int64_t index = 0; index < picked.count(); ++index) {
        // Multiples of the golden ratio spread evenly, and keep in step with no axis.
        const auto offset = static_cast<int64_t>(std::fmod((index + 1) * std::numbers::phi, 1) * tensor.count());
        std::ranges::copy(tensor.bytes().subspan(offset * size, size), &picked.writableBytes()[index * size]);
    }
    std::ranges::copy(toVector<float>(picked), sample.begin());
    return sample;
}

DumpIndex::DumpIndex(const DumpSample& entries, const std::vector<bool>& searchable, Workers workers)
    : m_entries(entries), m_workers(std::move(workers))
{
    for (size_t entry = 0; entry < entries.size(); ++entry) {
        if (searchable[entry])
            m_bySize[elementCount(storedShapeOf(entries[entry], {}))].entries.push_back(entry);
    }
}

void DumpIndex::readFingerprints(SizeClass& sized) const
{
    std::map<std::tuple<Shape, std::string, bool, bool>, size_t> firstByKind;
    for (const size_t index : sized.entries) {
        const DumpEntry& entry = m_entries[index];
        const auto kind =
            firstByKind.try_emplace({entry.tensor.shape(), entry.format, entry.isShapeless, entry.isRaw}, index).first;
        const Tensor tensor = entry.isRaw ? readRaw(entry, DType::Float32) : entry.tensor.read(m_workers);
        sized.prints.emplace_back(index, kind->second, statisticsOf(tensor, m_workers), sampleOf(tensor),
                                  isInteger(tensor.dtype()) && elementSize(tensor.dtype()) <= 2);
    }
    std::ranges::sort(sized.prints, {}, meanAbsOf);
    for (const Fingerprint& print : sized.prints) {
        if (print.isQuantized)
            sized.quantized.push_back(&print);
    }
}

std::vector<const DumpIndex::Fingerprint*> DumpIndex::near(const Tensor& tensor, const Statistics& statistics,
                                                           double distance)
{
    const auto found = m_bySize.find(tensor.count());
    if (found == m_bySize.end())
        return {};
    SizeClass& sized = found->second;
    if (sized.prints.empty())
        readFingerprints(sized);

    // No mean moves by more than the root mean square of the difference, and the extremes seldom by much more.
    const double slack = 1.5 * distance * statistics.rms;
    const bool takesQuantized = isFloat(tensor.dtype());
    auto prints = takesQuantized ? sized.quantized : std::vector<const Fingerprint*>();
    const auto end = std::ranges::upper_bound(sized.prints, statistics.meanAbs + slack, {}, meanAbsOf);
    for (auto print = std::ranges::lower_bound(sized.prints, statistics.meanAbs - slack, {}, meanAbsOf); print < end;
         ++print) {
        const Statistics& theirs = print->statistics;
        if (std::abs(theirs.rms - statistics.rms) <= slack && std::abs(theirs.mean - statistics.mean) <= slack &&
            std::max(std::abs(theirs.max - statistics.max), std::abs(theirs.min - statistics.min)) <=
                4 * distance * statistics.largest() + 4 * slack &&
            !(takesQuantized && print->isQuantized))
            prints.push_back(&*print);
    }
    return prints;
}

std::span<const size_t> DumpIndex::sizedLike(const Tensor& tensor) const
{
    const auto found = m_bySize.find(tensor.count());
    return found == m_bySize.end() ? std::span<const size_t>() : found->second.entries;
}

} // namespace opscope
