#pragma once

#include "ops/op_registry.h"

namespace opscope {

// One for each source file of kernels.
void registerActivations(OpRegistry& registry);
void registerArithmetic(OpRegistry& registry);
void registerCasts(OpRegistry& registry);
void registerConvolution(OpRegistry& registry);
void registerDetection(OpRegistry& registry);
void registerEinsum(OpRegistry& registry);
void registerGathering(OpRegistry& registry);
void registerLinear(OpRegistry& registry);
void registerLogic(OpRegistry& registry);
void registerNormalization(OpRegistry& registry);
void registerOptimizers(OpRegistry& registry);
void registerPooling(OpRegistry& registry);
void registerQuantization(OpRegistry& registry);
void registerRecurrent(OpRegistry& registry);
void registerReductions(OpRegistry& registry);
void registerResize(OpRegistry& registry);
void registerSampling(OpRegistry& registry);
void registerScattering(OpRegistry& registry);
void registerSearching(OpRegistry& registry);
void registerSequences(OpRegistry& registry);
void registerShapes(OpRegistry& registry);
void registerSignals(OpRegistry& registry);
void registerSlicing(OpRegistry& registry);
void registerSoftmax(OpRegistry& registry);
void registerUnaryMath(OpRegistry& registry);

} // namespace opscope
