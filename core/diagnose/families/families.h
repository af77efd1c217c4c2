#pragma once

#include "core/diagnose/suspect.h"

namespace opscope {

/// Proposes every hypothesis of one kind that could apply to a node.
using Family = void (*)(const Suspect&);

// attributes.cpp
void otherChoices(const Suspect& suspect);
void pairsOfChoices(const Suspect& suspect);
void otherOpsetsMeaning(const Suspect& suspect);
// constants.cpp
void solvedAttributes(const Suspect& suspect);
void solvedConstants(const Suspect& suspect);
void nearbyIntegers(const Suspect& suspect);
// window_geometry.cpp
void otherWindows(const Suspect& suspect);
// operands.cpp
void swappedOperands(const Suspect& suspect);
void otherBroadcasts(const Suspect& suspect);
// look_alikes.cpp
void lookAlikes(const Suspect& suspect);
void lostActivations(const Suspect& suspect);
// layouts.cpp
void reshapesAndTransposes(const Suspect& suspect);
void usualLayouts(const Suspect& suspect);
void anyLayouts(const Suspect& suspect);
void permutedChannels(const Suspect& suspect);
// steps.cpp
void addedSteps(const Suspect& suspect);
void lostScalars(const Suspect& suspect);
void lostPerChannel(const Suspect& suspect);
// narrow_types.cpp
void narrowedNumbers(const Suspect& suspect);
// quantizers.cpp
void otherQuantizers(const Suspect& suspect);
void nothingQuantized(const Suspect& suspect);
// twin.cpp
void twinsOperation(const Suspect& suspect);

} // namespace opscope
