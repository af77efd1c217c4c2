#include "core/pairing/dump_trace.h"

#include "core/tensor/convert.h"
#include "core/tensor/statistics.h"

#include <cmath>

namespace opscope {
namespace {

DType rawTypeOf(const DumpEntry& entry, const Datum& like)
{
    const int64_t bytes = entry.tensor.shape()[0];
    const int64_t count = like.isTensor() ? like.tensor().count() : 0;
    if (count == 0 || bytes % count != 0)
        return DType::Float32;
    if (bytes / count == elementSize(like.dtype()))
        return like.dtype();
    switch (bytes / count) {
    case 1: return DType::UInt8;
    case 2: return DType::Float16;
    case 8: return isFloat(like.dtype()) ? DType::Float64 : DType::Int64;
    default: return isFloat(like.dtype()) ? DType::Float32 : DType::Int32;
    }
}

/// By least squares where the two agree, else so that their means and deviations do.
Quantization fitQuantization(const Tensor& stored, const Tensor& real)
{
    const Statistics steps = statisticsOf(stored);
    const Statistics values = statisticsOf(real);
    if (steps.deviation() == 0 || values.deviation() == 0)
        return {{1}, {0}};
    double covariance = 0;
    for (const auto [step, value] : std::views::zip(toVector<double>(stored), toVector<double>(real)))
        covariance += std::isfinite(value) ? (step - steps.mean) * (value - values.mean) / stored.count() : 0;
    const double correlation = covariance / (steps.deviation() * values.deviation());
    const double scale = values.deviation() / steps.deviation() * (correlation > 0.9 ? correlation : 1);
    return {{scale}, {std::llround(steps.mean - values.mean / scale)}};
}

Tensor dequantize(const Tensor& stored, const Quantization& quantization)
{
    std::vector<float> values = toVector<float>(stored);
    for (float& value : values)
        value = static_cast<float>((value - quantization.zeroPoints[0]) * quantization.scales[0]);
    return Tensor::of(stored.shape(), values);
}

class DumpTrace final : public Trace {
public:
    DumpTrace(const DumpSample& entries, std::shared_ptr<const Pairs> pairs, Precision precision, Workers workers)
        : m_pairs(std::move(pairs)), m_precision(precision), m_workers(std::move(workers))
    {
        auto byKey = std::make_shared<std::unordered_map<std::string, DumpEntry>>();
        for (const DumpEntry& entry : entries)
            byKey->emplace(keyOf(entry), entry);
        m_entries = std::move(byKey);
    }

    std::unique_ptr<Trace> clone() const override { return std::make_unique<DumpTrace>(*this); }

    std::optional<Counterpart> take(const Site& site, ValueId value, const Datum& like) override
    {
        const auto found = m_pairs->find(value);
        const auto entry = found == m_pairs->end() ? m_entries->end() : m_entries->find(found->second.name);
        if (entry == m_entries->end() || !site.iterations.empty())
            return std::nullopt;
        Pair pair = found->second;
        Datum datum = readAs(entry->second, pair, like, m_workers);
        return Counterpart{
            std::move(datum), "dump", {m_precision.epsilon, m_precision.isQuantized || pair.quantization}};
    }

private:
    std::shared_ptr<const std::unordered_map<std::string, DumpEntry>> m_entries;
    std::shared_ptr<const Pairs> m_pairs;
    Precision m_precision;
    Workers m_workers;
};

} // namespace

std::string keyOf(const DumpEntry& entry)
{
    return entry.slot ? formatted("{}:{}", entry.name, *entry.slot) : entry.name;
}

Shape storedShapeOf(const DumpEntry& entry, const Datum& like)
{
    return entry.isRaw ? Shape{entry.tensor.shape()[0] / elementSize(rawTypeOf(entry, like))} : entry.tensor.shape();
}

Datum readAs(const DumpEntry& entry, Pair& pair, const Datum& like, const Workers& workers)
{
    if (!entry.container.isAbsent())
        return entry.container;
    Tensor tensor = entry.isRaw ? readRaw(entry, rawTypeOf(entry, like)) : entry.tensor.read(workers);
    const bool fits = like.isTensor() && fittingBlock(tensor.shape(), like.tensor().shape(), pair.layout);
    if (fits)
        tensor = fromLayout(tensor, pair.layout, like.tensor().shape(), workers);
    else if (pair.layout == Layout::ChannelLast && tensor.rank() >= 3)
        tensor = toLayout(tensor, Layout::ChannelFirst, 1, workers);

    if (!isFloat(like.dtype()) || !isInteger(tensor.dtype()) || tensor.dtype() == DType::Bool ||
        infoOf(tensor.dtype()).bits > 16)
        return tensor;
    if (!pair.quantization && fits)
        pair.quantization = fitQuantization(tensor, like.tensor());
    return pair.quantization ? dequantize(tensor, *pair.quantization) : tensor;
}

std::unique_ptr<Trace> traceOf(const DumpSample& entries, std::shared_ptr<const Pairs> pairs, Precision precision,
                               Workers workers)
{
    return std::make_unique<DumpTrace>(entries, std::move(pairs), precision, std::move(workers));
}

} // namespace opscope
