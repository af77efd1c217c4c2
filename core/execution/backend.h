#pragma once

#include "core/execution/precision.h"
#include "core/execution/simulation.h"
#include "core/graph/model.h"
#include "core/system/error.h"

#include <expected>
#include <mutex>

namespace opscope {

/// Thrown by a backend that has no way to run a node, as opposed to a node that is wrong.
class Unsupported : public Error {
public:
    using Error::Error;
};

/// The device is missing, out of memory or broken. That says nothing of the model, so it is no Error, and the run
/// stops.
class DeviceFailure : public Failure {
public:
    using Failure::Failure;
};

/// How a step really ran. Views and reports see nothing else of a backend.
struct RunRecord {
    std::string device;         ///< A backend's name; "engine" for control flow; empty if nothing ran it.
    std::string fallbackReason; ///< Why the chosen backend did not, if it did not.
    double seconds = 0;
    Precision precision;
    bool isShapeArithmetic = false; ///< A device leaves that to the host by design, so it is no fallback.
    bool isDeferred = false;        ///< It runs within a later step, and its output is never made.
    /// The deferred nodes that ran within this step, and where.
    std::vector<std::pair<NodeId, std::string>> partners;
    std::shared_ptr<const Simulation> simulation;
};

struct Outcome {
    Data outputs;
    RunRecord record;
};

struct Call {
    const Node* node;
    Data inputs;
};

/// What a backend may need to know of a run before it starts.
struct Binding {
    ModelPtr model;
    SimulatorOptions options;
    /// Runs the model in full precision on each calibration input, showing every node's inputs.
    std::function<void(const std::function<void(const Call&)>&)> calibrate;
    std::vector<std::string>& notices;
};

/// Runs single nodes. Order, values and control flow belong to the engine. Any thread may call it.
class Backend {
public:
    virtual ~Backend() = default;

    /// As the user names it, such as "cpu:f64".
    virtual std::string name() const = 0;

    /// Why it cannot run the node, or nothing if it expects to. `run` may still refuse some inputs.
    virtual std::optional<std::string> whyNot(const Node& node) const = 0;

    /// The hardware that it found, if that is worth naming, or else what is missing. The first call may be slow.
    virtual std::expected<std::string, std::string> probe() const { return {}; }
    /// Whether it may compute more coarsely than the model's dtypes say.
    virtual bool isCoarse() const { return false; }
    /// Where a node should go that needs more precision.
    virtual std::string finer() const { return "cpu"; }
    /// The backend for this run, if that is not simply this one.
    virtual std::shared_ptr<const Backend> boundTo(const Binding& /*binding*/) const { return nullptr; }

    /// `inputs` are the node's, then its captures. Gives one Datum for each output.
    /// A record left blank means that the backend ran it itself, and the engine times the call.
    virtual Outcome run(const Model& model, const Node& node, const Data& inputs) const = 0;
    /// Reads a weight into the memory where this backend wants it.
    virtual Tensor load(const LazyTensor& weight, const Workers& workers) const { return weight.read(workers); }

    /// Whether the node should wait, and run together with whatever reads it.
    virtual bool defers(const Model& /*model*/, const Node& /*node*/) const { return false; }
    /// Gives the last call's outputs. An input that an earlier call makes is Absent.
    virtual Outcome runTogether(const Model& /*model*/, std::span<const Call> /*calls*/) const
    {
        throw Unsupported("{} runs single nodes only", name());
    }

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
        bool isSimulated = false;

        /// The description, with what the backend's probe found.
        std::string describe(const std::expected<std::string, std::string>& found) const;
    };

    explicit BackendCatalog(std::vector<Entry> entries) : m_entries(std::move(entries)) {}

    const std::vector<Entry>& entries() const { return m_entries; }
    bool has(std::string_view name) const;
    /// Throws, listing the names, if there is no such backend. Thread safe.
    BackendPtr get(const std::string& name) const;
    /// As `Backend::probe`, also for one that cannot even be made.
    std::expected<std::string, std::string> probe(const std::string& name) const;
    /// Also throws if the backend cannot run on this machine.
    BackendPtr getReady(const std::string& name) const;

private:
    std::vector<Entry> m_entries;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, BackendPtr> m_made;
};

} // namespace opscope
