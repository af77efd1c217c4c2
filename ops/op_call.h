#pragma once

#include "core/execution/backend.h"
#include "core/tensor/convert.h"
#include "ops/host/host_device.h"

namespace opscope {

/// A kernel's view of one run of a node. The node has been checked against its schema; shapes and values have not.
struct OpCall {
    const Node& node;
    const Data& inputs;
    const Device& device;
    const Workers& workers; ///< For the loops of a kernel that runs only on the host.

    bool has(size_t slot) const { return slot < inputs.size() && !inputs[slot].isAbsent(); }
    bool wants(size_t output) const { return output < node.outputs.size() && node.outputs[output] != ValueId::None; }
    /// Throws if it is missing or not a tensor.
    const Tensor& input(size_t slot) const;
    /// An input in the dtype of the first, with exactly `count` elements.
    Tensor parameter(size_t slot, int64_t count) const;
    std::vector<Tensor> allInputs() const;
    /// For the odd case of a portable kernel that needs more than the primitives. Throws Unsupported on a device.
    void requireHost(std::string_view feature) const;

    template <class T>
    const T& attribute(std::string_view name) const
    {
        return node.attribute<T>(name);
    }
    int64_t integer(std::string_view name, int64_t otherwise = 0) const { return node.attributeOr(name, otherwise); }
    bool flag(std::string_view name) const { return integer(name) != 0; }
    /// A string attribute, or the first choice if there is none. Throws if it is none of the choices.
    std::string_view choice(std::string_view name, std::initializer_list<std::string_view> choices) const;
    /// The attribute `axis`, counted from the front of a tensor of this rank.
    int64_t axis(int64_t rank) const { return normalizeAxis(integer("axis"), rank); }

    /// A list that older opsets hold in an attribute and newer ones in an input; nothing if neither is given.
    std::optional<Shape> integers(std::string_view attributeName, size_t slot) const;
    /// The same for a number.
    double number(std::string_view attributeName, size_t slot, double otherwise) const;
};

/// Counted from the front. Throws if one is out of range or comes twice.
Shape normalizeAxes(Shape axes, int64_t rank);
void requireRank(const Tensor& tensor, std::string_view name, int64_t least, int64_t most = 64);
void requireShape(const Tensor& tensor, std::string_view name, const Shape& shape);
/// Kernels loop over an empty tensor's other axes, which no limit on memory holds back.
void requireModestIfEmpty(const Shape& shape);
/// As float, double or int64_t, whichever holds it. Other things than numbers are left alone.
Tensor widened(const Tensor& tensor, const Device& device);
/// `value` in every element.
Tensor filled(DType dtype, const Shape& shape, double value);

/// Calls `compute` with a zero of float or double, whichever the dtype is.
template <class Compute>
auto withFloatType(DType dtype, Compute compute)
{
    if (dtype != DType::Float32 && dtype != DType::Float64)
        throw Unsupported("no kernel for {}", nameOf(dtype));
    return dtype == DType::Float32 ? compute(float{}) : compute(double{});
}

/// The same, with int64_t as well.
template <class Compute>
auto withRealType(DType dtype, Compute compute)
{
    return dtype == DType::Int64 ? compute(int64_t{}) : withFloatType(dtype, compute);
}

} // namespace opscope
