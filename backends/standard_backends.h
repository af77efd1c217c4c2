#pragma once

#include "core/execution/backend.h"

namespace opscope {

/// Every backend that opscope has. The first is the default.
std::shared_ptr<const BackendCatalog> standardBackends(const Workers& workers);

} // namespace opscope
