#include "core/execution/execution.h"

namespace opscope {

Execution::Execution(ProgramPtr program, const Data& modelInputs, int sample)
    : m_program(std::move(program)), m_sample(sample), m_frames{{GraphId::Main}}
{
    requireRunnable(model());
    if (modelInputs.size() != model().main().inputs.size())
        throw Error("{} takes {}, but is given {}", model().path.string(),
                    counted(std::ssize(model().main().inputs), "input"), modelInputs.size());
    bind(model().main().inputs, modelInputs);
    advance();
}

const Node& Execution::node() const
{
    return model()[model()[m_frames.back().graph].nodes[m_frames.back().position]];
}

Site Execution::site() const
{
    Site site{.node = node().id, .sample = m_sample};
    for (size_t depth = 1; depth < m_frames.size(); ++depth) {
        if (iterates(model()[model()[m_frames[depth].graph].owner]))
            site.iterations.push_back(m_frames[depth - 1].flow->iteration());
    }
    return site;
}

Datum Execution::read(ValueId id) const
{
    if (id == ValueId::None)
        return {};
    const Value& value = model()[id];
    if (!value.weight) {
        const auto live = m_values.find(id);
        return live == m_values.end() ? Datum() : live->second;
    }
    Tensor weight = within(model().path.native(),
                           [&] { return m_program->placement.primary->load(*value.weight, m_program->workers); });
    constexpr int64_t mostPinned = 1L << 30;
    if (m_runningLoops > 0 && m_pinnedBytes < mostPinned && m_pinnedWeights.emplace(id, weight).second)
        m_pinnedBytes += sizeInMemory(weight);
    return weight;
}

Data Execution::read(const std::vector<ValueId>& values) const
{
    Data data;
    data.reserve(values.size());
    for (const ValueId value : values)
        data.push_back(read(value));
    return data;
}

Data Execution::inputs() const
{
    Data inputs = read(node().inputs);
    if (!m_frames.back().flow)
        inputs.append_range(read(node().captures));
    return inputs;
}

Outcome Execution::evaluate(const Data& inputs) const
{
    try {
        if (const auto& flow = m_frames.back().flow)
            return {flow->outputs(), {.device = "engine"}};
        return m_program->run(node(), inputs);
    } catch (Failure& failure) {
        failure.reword(formatted("{}: {}", describe(model(), site()), failure.what()));
        throw;
    } catch (const std::bad_alloc&) {
        throw DeviceFailure("{}: there is not enough memory", describe(model(), site()));
    } catch (const std::exception& failure) {
        throw Error("{}: {}", describe(model(), site()), failure.what());
    }
}

void Execution::bind(const std::vector<ValueId>& values, const Data& data)
{
    for (size_t slot = 0; slot < values.size(); ++slot) {
        const ValueId id = values[slot];
        if (id != ValueId::None && (model()[id].lastReader != NodeId::None || model()[id].isGraphOutput))
            m_values[id] = data.at(slot);
    }
}

void Execution::commit(const Data& outputs)
{
    const Node& done = node();
    bind(done.outputs, outputs);
    done.forEachRead([&](ValueId id) {
        if (model()[id].lastReader == done.id && !model()[id].isGraphOutput)
            m_values.erase(id);
    });
    Frame& frame = m_frames.back();
    if (frame.flow && iterates(done) && --m_runningLoops == 0) {
        m_pinnedWeights.clear();
        m_pinnedBytes = 0;
    }
    frame.flow.reset();
    ++frame.position;
    advance();
}

Outcome Execution::step()
{
    Outcome outcome = evaluate(inputs());
    commit(outcome.outputs);
    return outcome;
}

void Execution::leaveBody()
{
    const Graph& body = model()[m_frames.back().graph];
    Data outputs = read(body.outputs);
    for (const ValueId output : body.outputs) {
        if (model()[output].graph == body.id)
            m_values.erase(output);
    }
    m_frames.pop_back();
    within(node().title(), [&] { m_frames.back().flow->finishBody(std::move(outputs)); });
}

/// Enters and leaves bodies until a step is due.
void Execution::advance()
{
    while (!finished()) {
        if (m_frames.back().position == model()[m_frames.back().graph].nodes.size()) {
            leaveBody();
            continue;
        }
        const Node& due = node();
        if (due.bodies.empty() || !ControlFlow::handles(due) || m_program->edits.contains(due.id))
            return;
        const auto repeatsOfBody = [&] {
            return m_frames.back().repeats * static_cast<double>(m_frames.back().flow->certainIterations());
        };
        const auto entry = within(due.title(), [&] {
            auto& flow = m_frames.back().flow;
            if (!flow) {
                flow.emplace(model(), due, read(due.inputs));
                m_runningLoops += iterates(due) ? 1 : 0;
                if (repeatsOfBody() > ControlFlow::mostIterations)
                    throw Error("its body would run {} times, and the limit is {}",
                                flow->certainIterations() == INT64_MAX ? "endlessly many"
                                                                       : withMagnitude(repeatsOfBody()),
                                withSeparators(ControlFlow::mostIterations));
            }
            return flow->next();
        });
        if (!entry)
            return;
        bind(model()[entry->body].inputs, entry->inputs);
        m_frames.push_back({.graph = entry->body, .repeats = repeatsOfBody()});
    }
}

Data Execution::outputs() const
{
    return read(model().main().outputs);
}

int64_t Execution::liveBytes() const
{
    int64_t bytes = 0;
    for (const auto& [id, datum] : m_values)
        bytes += sizeInMemory(datum);
    return bytes;
}

Data runToEnd(ProgramPtr program, const Data& modelInputs)
{
    Execution execution(std::move(program), modelInputs);
    while (!execution.finished())
        execution.step();
    return execution.outputs();
}

} // namespace opscope
