#pragma once

// For a quantized model beside its float original.

#include "core/pairing/value_pairing.h"

namespace opscope {

/// Pairs a tensor only once it has been dequantized. Quantizers drop a Relu or Clip whose work the
/// saturation does, and give its name to the tensor before it.
void deferPastQuantizers(const Model& model, const Analysis& analysis, Hints& hints);

/// Whether the other side quantizes too: most tensors that came through a quantizer equal theirs exactly.
bool isQuantizedAlike(const Model& model, const DumpPairing& pairing);

} // namespace opscope
