#pragma once

#include "core/tensor/tensor.h"

namespace opscope {

enum class DatumKind : uint8_t { Absent, Tensor, Sequence, Optional, Map };

/// What flows along an edge. Immutable and cheap to copy. An omitted optional input is Absent.
class Datum {
public:
    Datum() = default;
    Datum(Tensor tensor) : m_kind(DatumKind::Tensor), m_dtype(tensor.dtype()), m_tensor(std::move(tensor)) {}
    Datum(const NewTensor& tensor) : Datum(Tensor(tensor)) {}

    /// `dtype` is that of the tensors inside, which an empty container could not tell.
    static Datum sequence(DType dtype, std::vector<Datum> items);
    static Datum optional(DType dtype, const Datum& contentOrAbsent);
    static Datum map(Tensor keys, Tensor values);

    DatumKind kind() const { return m_kind; }
    bool isAbsent() const { return m_kind == DatumKind::Absent; }
    bool isTensor() const { return m_kind == DatumKind::Tensor; }
    DType dtype() const { return m_dtype; }

    /// Throws if this is not a tensor.
    const Tensor& tensor() const;
    /// A sequence's items, an optional's content, or a map's keys and values.
    std::span<const Datum> items() const;

    /// True if both are the very same data, not merely equal.
    bool isSame(const Datum& other) const;

private:
    Datum(DatumKind kind, DType dtype, std::vector<Datum> items);

    DatumKind m_kind = DatumKind::Absent;
    DType m_dtype = DType::Undefined;
    Tensor m_tensor;
    std::shared_ptr<const std::vector<Datum>> m_items;
};

using Data = std::vector<Datum>;

std::string_view nameOf(DatumKind kind);
/// "float32 1x3x224x224", "sequence of 3"
std::string toString(const Datum& datum);
int64_t sizeInMemory(const Datum& datum);
bool areSame(const Data& a, const Data& b);

} // namespace opscope
