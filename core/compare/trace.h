#pragma once

#include "core/compare/tolerance.h"
#include "core/execution/execution.h"
#include "core/tensor/layout.h"

namespace opscope {

enum class PairedBy : uint8_t { None, Name, SimilarName, Structure, Value, Consequence, Position, User };

/// "name", "value"…
std::string_view nameOf(PairedBy how);

/// Which tensor of the other side stands for one of ours, and why.
struct Pair {
    std::string name;
    PairedBy how = PairedBy::None;
    Layout layout = Layout::Plain;
    std::optional<Quantization> quantization; ///< Fitted, where a dump holds a float tensor as integers.
    std::vector<std::string> duplicates;      ///< Other names for the same values.
    ValueId theirs = ValueId::None;           ///< If the other side is a model.
};

using Pairs = std::unordered_map<ValueId, Pair>;

struct Counterpart {
    Datum value; ///< In our layout.
    std::string device;
    Precision precision;
};

/// The other side of a diff, on one sample: its tensors, asked for in our order of execution.
class Trace {
public:
    virtual ~Trace() = default;
    /// The copy goes on independently.
    virtual std::unique_ptr<Trace> clone() const = 0;
    /// Nothing if it has no such result. `like` is our own, if we have one: dumps may leave out dtype and shape.
    virtual std::optional<Counterpart> take(const Site& site, ValueId value, const Datum& like) = 0;
    virtual int64_t liveBytes() const { return 0; }
};

/// Runs a program alongside ours, only as far as it is asked to.
std::unique_ptr<Trace> traceOf(Execution execution, std::shared_ptr<const Pairs> pairs);

} // namespace opscope
