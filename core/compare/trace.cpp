#include "core/compare/trace.h"

namespace opscope {
namespace {

class RunTrace final : public Trace {
public:
    RunTrace(Execution execution, std::shared_ptr<const Pairs> pairs)
        : m_execution(std::move(execution)), m_pairs(std::move(pairs))
    {
        auto uses = std::make_shared<std::unordered_map<ValueId, int>>();
        for (const Pair& pair : *m_pairs | std::views::values)
            ++(*uses)[pair.theirs];
        m_uses = std::move(uses);
    }

    std::unique_ptr<Trace> clone() const override { return std::make_unique<RunTrace>(*this); }

    std::optional<Counterpart> take(const Site& site, ValueId value, const Datum& like) override
    {
        const auto pair = m_pairs->find(value);
        if (pair == m_pairs->end())
            return std::nullopt;
        const Model& model = *m_execution.program().model;
        const Site wanted{model[pair->second.theirs].producer, site.iterations, site.sample};
        while (!m_execution.finished() && executionOrder(model, m_execution.site(), wanted) <= 0)
            step();
        const auto ready = m_ready.find({pair->second.theirs, site.iterations});
        if (ready == m_ready.end())
            return std::nullopt;
        Counterpart counterpart = ready->second.counterpart;
        if (--ready->second.usesLeft == 0)
            m_ready.erase(ready);
        Datum& theirs = counterpart.value;
        if (theirs.isTensor() && like.isTensor() &&
            (pair->second.layout != Layout::Plain || pair->second.how >= PairedBy::Value) &&
            fittingBlock(theirs.tensor().shape(), like.tensor().shape(), pair->second.layout))
            theirs = fromLayout(theirs.tensor(), pair->second.layout, like.tensor().shape());
        return counterpart;
    }

    int64_t liveBytes() const override
    {
        int64_t bytes = m_execution.liveBytes();
        for (const Ready& ready : m_ready | std::views::values)
            bytes += sizeInMemory(ready.counterpart.value);
        return bytes;
    }

private:
    struct Ready {
        Counterpart counterpart;
        int usesLeft;
    };

    void step()
    {
        const Node& node = m_execution.node();
        const Site site = m_execution.site();
        const Outcome outcome = within("in the reference", [&] { return m_execution.step(); });
        for (const auto& [output, datum] : std::views::zip(node.outputs, outcome.outputs)) {
            if (const auto uses = m_uses->find(output); uses != m_uses->end() && !outcome.record.isDeferred)
                m_ready[{output, site.iterations}] = {{datum, outcome.record.device, outcome.record.precision},
                                                      uses->second};
        }
    }

    Execution m_execution;
    std::shared_ptr<const Pairs> m_pairs;
    std::shared_ptr<const std::unordered_map<ValueId, int>> m_uses; ///< Several of ours may pair with one of theirs.
    std::map<std::pair<ValueId, std::vector<int64_t>>, Ready> m_ready;
};

} // namespace

std::string_view nameOf(PairedBy how)
{
    constexpr std::array names{"", "name", "similar name", "structure", "value", "later values", "position", "user"};
    return names[static_cast<size_t>(how)];
}

std::unique_ptr<Trace> traceOf(Execution execution, std::shared_ptr<const Pairs> pairs)
{
    return std::make_unique<RunTrace>(std::move(execution), std::move(pairs));
}

} // namespace opscope
