#pragma once

// A model that was quantized, or converted to 16-bit floats, differs from its original by design.

#include "core/compare/gap.h"

namespace opscope {

/// What a model's weights were narrowed to. A lone quantizer or Cast among wide weights is no design.
enum class Narrowing : uint8_t { None, Floats, Integers };

Narrowing narrowingOf(const Model& model);

/// Whether a node makes or reads quantized integers.
bool isQuantized(const Node& node);

/// The precision of a well quantized step: 20 dB of signal to noise.
constexpr Precision wellQuantized{.epsilon = 0.025, .isQuantized = true};

/// What the gap's own narrow numbers may cost its result. Nothing if it has none, or if they wipe out an operand.
std::optional<Precision> precisionLeftBy(const Gap& gap, Narrowing narrowing);

/// If a tensor is only dequantized, perhaps after being quantized, what it comes back as.
ValueId afterDequantizing(const Model& model, ValueId value);

} // namespace opscope
