#pragma once

#include "core/graph/analysis.h"

#include <stop_token>

namespace opscope {

/// What is wrong or suspicious in a model's structure, errors first. It needs no reference and reads no large weight.
std::vector<Problem> structuralProblems(const Model& model, const Analysis& analysis);

/// NaN in any weight, and inf in a learned one. It reads them all, one at a time.
std::vector<Problem> weightProblems(const Model& model, const Workers& workers, const std::stop_token& stop = {});

} // namespace opscope
