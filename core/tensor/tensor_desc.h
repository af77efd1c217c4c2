#pragma once

#include "core/tensor/datum.h"

#include <optional>

namespace opscope {

/// A size that is a number, a symbol such as "batch", or unknown.
struct Dim {
    int64_t size = -1;
    std::string symbol;

    bool isKnown() const { return size >= 0; }
    bool operator==(const Dim&) const = default;
};

/// What each axis means, a letter apiece, as in NCHW. With no letters it is ND: nothing is known.
struct Format {
    std::string axes;

    bool isKnown() const { return !axes.empty(); }
    std::string name() const { return isKnown() ? axes : "ND"; }
    /// The axis of the channels (of a weight, the output channels), if there is one.
    std::optional<int64_t> channelAxis() const;
    bool operator==(const Format&) const = default;
};

/// How a device holds the tensor, where that is not the logical shape in row-major order.
struct PhysicalLayout {
    std::string name;
    Shape shape;
};

/// real = scale * (stored - zeroPoint), with one pair for the tensor or one per index of `axis`.
struct Quantization {
    std::vector<double> scales;
    std::vector<int64_t> zeroPoints;
    int64_t axis = 0;
};

/// A sequence, optional or map around a tensor.
struct Container {
    DatumKind kind;
    DType key = DType::Undefined;
};

/// Everything known of a tensor but its elements.
struct TensorDesc {
    std::string name;
    DType dtype = DType::Undefined;
    std::optional<std::vector<Dim>> shape; ///< None if even the rank is unknown.
    Format format;
    std::optional<Quantization> quantization;
    std::vector<Container> containers; ///< Outermost first.

    bool isTensor() const { return containers.empty(); }
    std::optional<int64_t> rank() const;
    /// The shape, if every size is a number.
    std::optional<Shape> staticShape() const;
    /// "batchx3x?" with the default separator.
    std::string shapeText(std::string_view separator = "x") const;
    /// "float32", "sequence<float32>"
    std::string typeText() const;
};

/// The dtype and containers of a datum, with the shape if it is a plain tensor.
TensorDesc describe(const Datum& datum);
std::vector<Dim> toDims(const Shape& shape);
/// "float32 1x3x224x224"
std::string toString(const TensorDesc& desc);

} // namespace opscope
