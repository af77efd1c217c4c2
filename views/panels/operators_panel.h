#pragma once

#include "core/execution/backend.h"
#include "views/common/rich_page.h"

namespace opscope {

/// The catalogue of operators, searchable by their names in ONNX and in the frameworks.
class OperatorsPanel : public QWidget {
    Q_OBJECT

public:
    explicit OperatorsPanel(std::shared_ptr<const BackendCatalog> backends, QWidget* parent = nullptr);
};

} // namespace opscope
