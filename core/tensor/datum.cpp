#include "core/tensor/datum.h"

#include "core/system/error.h"

#include <array>

namespace opscope {

Datum::Datum(DatumKind kind, DType dtype, Data items)
    : m_kind(kind), m_dtype(dtype), m_items(std::make_shared<const Data>(std::move(items)))
{}

Datum Datum::sequence(DType dtype, Data items)
{
    return {DatumKind::Sequence, dtype, std::move(items)};
}

Datum Datum::optional(DType dtype, const Datum& contentOrAbsent)
{
    return {DatumKind::Optional, dtype, contentOrAbsent.isAbsent() ? Data{} : Data{contentOrAbsent}};
}

Datum Datum::map(Tensor keys, Tensor values)
{
    const DType dtype = values.dtype();
    return {DatumKind::Map, dtype, {std::move(keys), std::move(values)}};
}

const Tensor& Datum::tensor() const
{
    if (!isTensor())
        throw Error("expected a tensor, not {}", toString(*this));
    return m_tensor;
}

std::span<const Datum> Datum::items() const
{
    return m_items ? std::span(*m_items) : std::span<const Datum>();
}

bool Datum::isSame(const Datum& other) const
{
    return m_items == other.m_items && m_tensor.isSame(other.m_tensor);
}

std::string_view nameOf(DatumKind kind)
{
    constexpr std::array names{"nothing", "tensor", "sequence", "optional", "map"};
    return names[static_cast<size_t>(kind)];
}

std::string toString(const Datum& datum)
{
    switch (datum.kind()) {
    case DatumKind::Tensor: return formatted("{} {}", nameOf(datum.dtype()), toString(datum.tensor().shape()));
    case DatumKind::Sequence: return formatted("sequence of {}", datum.items().size());
    case DatumKind::Optional: return "optional " + toString(datum.items().empty() ? Datum() : datum.items()[0]);
    case DatumKind::Map: return formatted("map of {}", datum.items()[0].tensor().count());
    case DatumKind::Absent: break;
    }
    return "nothing";
}

int64_t sizeInMemory(const Datum& datum)
{
    if (datum.isTensor())
        return datum.tensor().count() * elementSize(datum.dtype());
    int64_t bytes = 0;
    for (const Datum& item : datum.items())
        bytes += sizeInMemory(item);
    return bytes;
}

bool areSame(const Data& a, const Data& b)
{
    return std::ranges::equal(a, b, &Datum::isSame);
}

} // namespace opscope
