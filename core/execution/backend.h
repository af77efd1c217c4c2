#pragma once

#include "core/graph/model.h"
#include "core/system/error.h"

#include <mutex>

namespace opscope {

/// Thrown by a backend that has no way to run a node, as opposed to a node that is wrong.
class Unsupported : public Error {
public:
    using Error::Error;
};

/// Runs single nodes. Order, values and control flow belong to the engine. Any thread may call it.
class Backend {
public:
    virtual ~Backend() = default;

    /// As the user names it, such as "cpu:f64".
    virtual std::string name() const = 0;

    /// Why it cannot run the node, or nothing if it expects to. `run` may still refuse some inputs.
    virtual std::optional<std::string> whyNot(const Node& node) const = 0;

    /// `inputs` are the node's, then its captures. Gives one Datum for each output.
    virtual Data run(const Model& model, const Node& node, const Data& inputs) const = 0;

    /// Whether a whole graph may run otherwise than its nodes do one by one.
    virtual bool rewritesGraphs() const { return false; }
    /// Runs a serialized model in one go. Only for a backend that rewrites graphs.
    virtual Data runGraph(const std::string& /*onnx*/, const Data& /*inputs*/) const
    {
        throw Unsupported("{} runs single nodes only", name());
    }
};

using BackendPtr = std::shared_ptr<const Backend>;

/// The backends that a program was built with. Each is made when first asked for.
class BackendCatalog {
public:
    struct Entry {
        std::string name;
        std::string description;
        std::function<BackendPtr()> make;
    };

    explicit BackendCatalog(std::vector<Entry> entries) : m_entries(std::move(entries)) {}

    const std::vector<Entry>& entries() const { return m_entries; }
    bool has(std::string_view name) const;
    /// Throws, listing the names, if there is no such backend. Thread safe.
    BackendPtr get(const std::string& name) const;

private:
    std::vector<Entry> m_entries;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, BackendPtr> m_made;
};

} // namespace opscope
