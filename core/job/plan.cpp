#include "core/job/plan.h"

#include "core/graph/model_file.h"
#include "core/pairing/apparent_precision.h"
#include "core/pairing/dump_trace.h"
#include "core/pairing/quantized_pairing.h"
#include "core/pairing/structure_pairing.h"
#include "core/pairing/value_pairing.h"
#include "core/system/cancellation.h"
#include "core/tensor/spool.h"

namespace opscope {
namespace {

/// Every tensor that a run makes outside loops, as if it had been dumped.
DumpSample recordRun(Execution execution, std::unordered_map<std::string, ValueId>& idsByName,
                     const std::stop_token& stop)
{
    DumpSample entries;
    Spool spool;
    const Model& model = *execution.program().model;
    while (!execution.finished()) {
        throwIfStopped(stop);
        const Node& node = execution.node();
        const bool isInLoop = !execution.site().iterations.empty();
        const Outcome outcome = within("in the reference", [&] { return execution.step(); });
        for (const auto& [id, datum] : std::views::zip(node.outputs, outcome.outputs)) {
            if (id != ValueId::None && datum.isTensor() && !isInLoop && idsByName.emplace(model[id].name(), id).second)
                entries.push_back({model[id].name(), spool.keep(datum.tensor())});
        }
    }
    return entries;
}

bool isOfBytes(const DumpEntry& entry)
{
    return !entry.isRaw && (entry.tensor.dtype() == DType::Int8 || entry.tensor.dtype() == DType::UInt8);
}

Placement exactPlacement(const Environment& environment)
{
    return {environment.backends->get(ownBackend),
            [backends = environment.backends] { return backends->get(trustedBackend); }};
}

class Planner {
public:
    Planner(const Request& request, ModelPtr model, std::shared_ptr<const Analysis> analysis,
            const Environment& environment, const std::stop_token& stop)
        : m_request(request),
          m_model(std::move(model)),
          m_environment(environment),
          m_stop(stop),
          m_plan{request, m_model},
          m_rules{.analysis = std::move(analysis), .pairs = std::make_shared<Pairs>(), .tolerance = request.tolerance}
    {}

    PlanPtr plan()
    {
        requireRunnable(*m_model);
        const std::string& reference = m_request.reference;
        const bool isBackend = m_environment.backends->has(reference);
        if (!m_request.dump.empty() && !isBackend && !reference.empty())
            throw Error(
                "a dump under test is held against the model itself, so the reference must be a backend, not {}",
                reference);
        if (!isBackend && !reference.empty() && !std::filesystem::exists(reference) && !reference.contains('.') &&
            !reference.contains('/'))
            m_environment.backends->get(reference); // Throws with the list of backends.

        if (!m_request.dump.empty())
            planDump(m_request.dump, Subject::Dump, reference.empty() ? trustedBackend : reference);
        else if (reference.empty())
            planOurs(Subject::Nothing, m_request.backend, nullptr);
        else if (isBackend)
            planBackend();
        else if (std::filesystem::path(reference).extension() == ".onnx")
            planModel();
        else
            planDump(reference, Subject::Model, m_request.backend);
        m_plan.rules = std::make_shared<ComparisonRules>(std::move(m_rules));
        return std::make_shared<Plan>(std::move(m_plan));
    }

private:
    BackendPtr bound(const std::string& name)
    {
        BackendPtr& backend = m_bound[name];
        if (!backend)
            backend = m_plan.bind(name, m_environment, &m_plan.notices);
        return backend;
    }

    Program programOn(ModelPtr model, const std::string& backend, bool allowsFallback)
    {
        Program program{std::move(model), {bound(backend)}, {}, m_environment.workers};
        // What even ONNX Runtime lacks, such as a newer opset, our own kernels may have.
        const std::string fallback = backend.starts_with(trustedBackend) ? ownBackend : trustedBackend;
        if (allowsFallback)
            program.placement.fallback = [backends = m_environment.backends, fallback] {
                return backends->get(fallback);
            };
        return program;
    }

    void planOurs(Subject subject, const std::string& backend, const Dump* dump)
    {
        m_plan.subject = subject;
        m_plan.inputs = gatherInputs(*m_model, m_request, dump);
        m_plan.notices = m_plan.inputs.notices;
        if (!m_rules.analysis && subject != Subject::Nothing)
            m_rules.analysis = analyze(*m_model, m_request.assumptions, m_environment);

        Program program = programOn(m_model, backend, m_request.allowsFallback);
        for (const Change& change : m_request.changes) {
            for (const auto& [node, edit] : change.edits)
                program.edits.insert_or_assign(node, edit);
            for (const auto& [node, name] : change.backends)
                program.placement.overrides[node] = bound(name);
        }
        m_plan.program = std::make_shared<Program>(std::move(program));
    }

    /// `inputs` are the reference's own, by sample.
    void runAlongside(Pairs pairs, std::vector<Data> inputs)
    {
        m_rules.pairs = std::make_shared<Pairs>(std::move(pairs));
        m_plan.openTrace = [program = m_plan.referenceProgram, pairs = m_rules.pairs, inputs = std::move(inputs)](
                               int sample) { return traceOf(Execution(program, inputs[sample], sample), pairs); };
    }

    void planBackend()
    {
        planOurs(Subject::Backend, m_request.backend, nullptr);
        m_plan.referenceProgram = std::make_shared<Program>(programOn(m_model, m_request.reference, true));
        m_rules.theirModel = m_model;
        runAlongside(identityPairs(*m_model), m_plan.inputs.samples);
    }

    void planModel()
    {
        planOurs(Subject::Model, m_request.backend, nullptr);
        const ModelPtr theirs = m_rules.theirModel = loadModel(m_request.reference);
        m_plan.referenceProgram = std::make_shared<Program>(programOn(theirs, trustedBackend, true));
        std::vector<Data> inputs;
        inputs.reserve(m_plan.inputs.samples.size());
        for (const Data& sample : m_plan.inputs.samples)
            inputs.emplace_back(std::from_range,
                                correspondingInputs(*m_model, *theirs) |
                                    std::views::transform([&](size_t position) { return sample[position]; }));

        StructurePairing structure = pairByStructure(*m_model, *theirs);
        if (structure.isComplete && m_request.pairs.empty()) {
            pairOutputs(*m_model, *theirs, structure.pairs);
            runAlongside(std::move(structure.pairs), std::move(inputs));
            return;
        }
        // The graphs differ, so values decide, as they do for a dump.
        if (narrowingOf(*theirs) == Narrowing::None)
            m_rules.narrowing = narrowingOf(*m_model);
        else if (narrowingOf(*theirs) == Narrowing::Integers && narrowingOf(*m_model) == Narrowing::None)
            m_rules.theirPrecision = wellQuantized;
        noteNarrowing();
        std::unordered_map<std::string, ValueId> ids;
        DumpSample entries = recordRun(Execution(m_plan.referenceProgram, inputs[0]), ids, m_stop);
        if (m_rules.theirPrecision.isQuantized)
            std::erase_if(entries, [&](const DumpEntry& entry) {
                return !isFloat(entry.tensor.dtype()) ||
                       afterDequantizing(*theirs, ids.at(entry.name)) != ValueId::None;
            });
        Pairs pairs = pairWith({m_request.reference, {entries}, true}, m_rules.theirPrecision, &structure.pairs).pairs;
        for (auto& [value, pair] : pairs) {
            pair.theirs = ids.at(pair.name);
            if (const auto twin = structure.pairs.find(value);
                twin != structure.pairs.end() && twin->second.theirs == pair.theirs && pair.layout == Layout::Plain)
                pair.how = twin->second.how;
        }
        if (std::ranges::none_of(m_model->main().outputs,
                                 [&](ValueId id) { return m_request.pairs.contains((*m_model)[id].name()); }))
            pairOutputs(*m_model, *theirs, pairs);
        runAlongside(std::move(pairs), std::move(inputs));
    }

    void planDump(const std::filesystem::path& path, Subject subject, const std::string& backend)
    {
        const auto dump = std::make_shared<const Dump>(readDump(path, *m_model));
        if (dump->samples.empty() || dump->samples[0].empty())
            throw Error("{}: holds no tensors", path.string());
        planOurs(subject, backend, dump.get());
        if (dump->samples.size() != m_plan.inputs.samples.size())
            throw Error("{} holds {}, but the inputs have {}", path.string(),
                        counted(std::ssize(dump->samples), "sample"), m_plan.inputs.samples.size());

        const std::string side = subject == Subject::Dump ? "dump" : "reference";
        const Precision precision =
            within(path.string(), [&] { return apparentPrecision(dump->samples[0], m_plan.inputs.samples[0]); });
        if (precision.isQuantized || precision.epsilon > epsilonOf(DType::Float32))
            m_plan.notices.push_back(formatted("The {}'s values are {}, and are judged at that precision.", side,
                                               precision.isQuantized                           ? "quantized to 8 bits"
                                               : precision.epsilon > epsilonOf(DType::Float16) ? "bfloat16"
                                                                                               : "float16"));
        if (subject == Subject::Model && !precision.isQuantized && !std::ranges::any_of(dump->samples[0], isOfBytes))
            m_rules.narrowing = narrowingOf(*m_model);
        DumpPairing pairing = pairWith(*dump, precision, nullptr);
        if (m_rules.narrowing == Narrowing::Integers && isQuantizedAlike(*m_model, pairing)) {
            m_rules.narrowing = Narrowing::None;
            pairing = pairWith(*dump, precision, nullptr);
        }
        noteNarrowing();
        const auto isMoved = [](const Pair& pair) { return pair.layout != Layout::Plain; };
        if (const auto moved = std::ranges::find_if(pairing.pairs | std::views::values, isMoved);
            moved.base() != pairing.pairs.end())
            m_plan.notices.push_back(
                formatted("The {} is {}.", side,
                          nameOf(pairing.habit == Layout::ChannelLast ? *pairing.habit : (*moved).layout)));

        m_plan.theirNames.assign_range(dump->samples[0] | std::views::transform(keyOf));
        m_plan.unpaired = std::move(pairing.unpaired);
        m_rules.theirsIsUnderTest = subject == Subject::Dump;
        m_rules.pairs = std::make_shared<Pairs>(std::move(pairing.pairs));
        m_plan.openTrace = [dump, pairs = m_rules.pairs, precision, workers = m_environment.workers](int sample) {
            return traceOf(dump->samples[sample], pairs, precision, workers);
        };
    }

    void noteNarrowing()
    {
        if (m_rules.narrowing == Narrowing::Integers || m_rules.theirPrecision.isQuantized)
            m_plan.notices.push_back(formatted(
                "Only the {} is quantized, so a quantized step may lose 10% before it is a finding, or 20% in 4 bits.",
                m_rules.theirPrecision.isQuantized ? "reference" : "model"));
    }

    DumpPairing pairWith(const Dump& dump, Precision precision, const Pairs* byStructure) const
    {
        const DumpSample& entries = dump.samples[0];
        Hints hints = hintsFromNames(*m_model, entries, m_request.pairs);
        // Exporters number their tensors, so between two exports a name is only as good as the structure around it.
        if (byStructure && std::ranges::any_of(*byStructure | std::views::values,
                                               [](const Pair& pair) { return pair.how != PairedBy::Name; })) {
            for (auto& [value, hint] : hints) {
                if (hint)
                    hint->isTrusted = hint->how == PairedBy::User;
            }
        }
        if (m_rules.narrowing == Narrowing::Integers) {
            precision = wellQuantized;
            deferPastQuantizers(*m_model, *m_rules.analysis, hints);
        }
        // Which tensor is which is a matter of the model, and coarse arithmetic would blur it.
        const ProgramPtr exact =
            m_plan.program->placement.primary->isCoarse() ? m_plan.exactProgram(m_environment) : m_plan.program;
        DumpPairing pairing = pairByValue(exact, *m_rules.analysis, m_plan.inputs.samples[0], entries, hints, precision,
                                          dump.isInExecutionOrder, m_stop);
        if (pairing.pairs.empty()) {
            runToEnd(m_plan.program, m_plan.inputs.samples[0]); // If the model cannot run, that is the thing to say.
            throw Error("{}: none of its {} pairs with a layer of {}, by name or by value. It may come from another "
                        "model or other inputs",
                        dump.path.string(), counted(std::ssize(entries), "tensor"), m_model->path.string());
        }
        return pairing;
    }

    const Request& m_request;
    ModelPtr m_model;
    const Environment& m_environment;
    const std::stop_token& m_stop;
    Plan m_plan;
    ComparisonRules m_rules;
    std::map<std::string, BackendPtr> m_bound;
};

} // namespace

Comparison Plan::start(int sample) const
{
    return {program, inputs.samples[sample], sample, openTrace ? openTrace(sample) : nullptr, rules};
}

BackendPtr Plan::bind(const std::string& backend, const Environment& environment, std::vector<std::string>* said) const
{
    const auto calibrate = [&](const std::function<void(const Call&)>& observe) {
        const auto exact = std::make_shared<Program>(source, exactPlacement(environment), Edits(), environment.workers);
        forEachCalibrationSample(*source, request, inputs, [&](const Data& sample) {
            for (Execution run(exact, sample); !run.finished();) {
                const Call call{&run.node(), run.inputs()};
                observe(call);
                run.commit(run.evaluate(call.inputs).outputs);
            }
        });
    };
    std::vector<std::string> unheard;
    const BackendPtr general = environment.backends->getReady(backend);
    const BackendPtr particular = general->boundTo({source, request.simulator, calibrate, said ? *said : unheard});
    return particular ? particular : general;
}

ProgramPtr Plan::exactProgram(const Environment& environment) const
{
    return std::make_shared<Program>(source, exactPlacement(environment), program->edits, environment.workers);
}

std::string Plan::sideUnderTest() const
{
    return subject == Subject::Dump ? request.dump.string() : request.backend;
}

std::string Plan::referenceSide() const
{
    return subject == Subject::Dump ? program->placement.primary->name() : request.reference;
}

std::shared_ptr<const Analysis> analyze(const Model& model, const Assumptions& assumptions,
                                        const Environment& environment)
{
    const BackendPtr folding = environment.backends->get(ownBackend);
    return std::make_shared<Analysis>(analyze(model, folderOn(folding, model), assumptions));
}

PlanPtr prepare(const Request& request, ModelPtr model, std::shared_ptr<const Analysis> analysis,
                const Environment& environment, const std::stop_token& stop)
{
    return Planner(request, std::move(model), std::move(analysis), environment, stop).plan();
}

} // namespace opscope
