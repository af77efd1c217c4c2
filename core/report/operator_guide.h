#pragma once

#include "core/execution/backend.h"
#include "core/semantics/mappings.h"

namespace opscope {

/// What the catalogue knows of one operator.
struct OperatorGuide {
    std::string opType;
    std::string category;
    bool isComposed = false; ///< ONNX defines it in terms of other operators.
    std::string summary;     ///< The first paragraph of its documentation.
    const Mapping* mapping = nullptr;
    std::vector<Trap> traps;
    std::vector<std::string> backends; ///< Those that have it, by their own word.
};

/// The operators whose ONNX or framework name holds `query`, in any case. An exact ONNX name finds only itself.
std::vector<OperatorGuide> findOperators(std::string_view query, const BackendCatalog& backends);

/// Its class, backends, framework names and traps, each with a heading.
std::vector<std::pair<std::string, std::string>> factsOf(const OperatorGuide& guide);

/// One in full, or several as a table.
std::string textGuide(const std::vector<OperatorGuide>& guides);

/// Each reason for which a backend cannot run nodes of this model, with those nodes.
std::map<std::string, std::vector<NodeId>> unsupportedNodes(const Model& model, const Backend& backend);

} // namespace opscope
