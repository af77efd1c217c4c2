#include "backends/ort/provider_backend.h"

#include "backends/ort/session.h"
#include "core/graph/excerpt.h"
#include "core/graph/one_node.h"
#include "core/pairing/apparent_precision.h"
#include "core/tensor/convert.h"

#include <random>
#include <set>

namespace opscope {
namespace {

using Options = std::unordered_map<std::string, std::string>;

constexpr size_t mostSessionsKept = 32;
constexpr int64_t longestShape = 8;

struct Provider {
    std::string name;
    std::string hardware;
    std::function<void(Ort::SessionOptions&)> append;
};

bool isDequantizer(const Model& model, ValueId value)
{
    return value != ValueId::None && model[value].producer != NodeId::None &&
           model[model[value].producer].is("DequantizeLinear");
}

/// Providers compile for fixed sizes and constant weights, so each step is a model of its own.
class ProviderBackend final : public Backend {
public:
    ProviderBackend(std::shared_ptr<const Runtime> runtime, Provider provider)
        : m_runtime(std::move(runtime)), m_provider(std::move(provider))
    {}

    std::string name() const override { return m_provider.name; }
    std::expected<std::string, std::string> probe() const override { return m_provider.hardware; }
    bool isCoarse() const override { return true; }
    BackendPtr boundTo(const Binding& /*binding*/) const override
    {
        return std::make_shared<ProviderBackend>(m_runtime, m_provider);
    }
    std::optional<std::string> whyNot(const Node& /*node*/) const override { return std::nullopt; }

    /// A provider runs an operator in integers only if it sees the DequantizeLinear and QuantizeLinear around it.
    bool defers(const Model& model, const Node& node) const override
    {
        if (node.is("DequantizeLinear"))
            return true;
        const auto isQuantizer = [&](NodeId reader) { return model[reader].is("QuantizeLinear"); };
        return !node.is("QuantizeLinear") && !node.inputs.empty() && isDequantizer(model, node.inputs[0]) &&
               node.outputs.size() == 1 && node.outputs[0] != ValueId::None &&
               std::ranges::all_of(model[node.outputs[0]].readers, isQuantizer);
    }

    Outcome run(const Model& model, const Node& node, const Data& inputs) const override
    {
        return runTogether(model, std::array{Call{&node, inputs}});
    }

    Outcome runTogether(const Model& model, std::span<const Call> calls) const override
    {
        const Node& last = *calls.back().node;
        if (&last != &model[last.id] || !last.bodies.empty())
            throw Unsupported("a provider takes only the model's own plain nodes");
        Excerpt excerpt(
            model, {std::from_range, calls | std::views::transform([](const Call& call) { return call.node->id; })});
        excerpt.outputs.assign_range(last.outputs |
                                     std::views::filter([](ValueId output) { return output != ValueId::None; }));
        std::map<ValueId, Datum> given;
        for (const auto& [node, inputs] : calls)
            given.insert_range(std::views::zip(node->inputs, inputs));

        // Sizes that the model computes are constants to the provider, so that every shape is fixed.
        std::string key =
            joined(excerpt.nodes, " ", [](NodeId node) { return std::to_string(std::to_underlying(node)); });
        Data fed;
        for (const ValueId input : std::exchange(excerpt.inputs, {})) {
            const Datum& datum = given[input];
            key += " " + toString(datum);
            if (!fed.empty() && datum.isTensor() && datum.dtype() == DType::Int64 &&
                datum.tensor().count() <= longestShape) {
                excerpt.constants[input] = datum.tensor();
                key += previewOf(datum.tensor(), longestShape);
            } else {
                excerpt.inputs.push_back(input);
                fed.push_back(datum);
            }
        }
        const std::shared_ptr<Session> session = sessionFor(key, [&] {
            // Some providers keep compiled graphs on disk, by name.
            excerpt.name = formatted("step_{:x}{:x}", std::random_device()(), std::random_device()());
            return serializeExcerpt(model, excerpt, fed, Data(excerpt.outputs.size()));
        });
        const auto start = std::chrono::steady_clock::now();
        const Data outputs = spreadOverSlots(last, session->run(fed));
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        return {outputs,
                {.seconds = taken.count(),
                 .precision = calls.size() > 1 ? Precision{.isQuantized = true} : precisionOf(outputs)}};
    }

private:
    /// No provider says what it computed in, but its results show it. If these are too few, the last ones stand.
    Precision precisionOf(const Data& outputs) const
    {
        const bool isOfFloats = !outputs.empty() && outputs[0].isTensor() && isFloat(outputs[0].dtype());
        const std::scoped_lock lock(m_mutex);
        if (const auto seen = isOfFloats ? apparentPrecision(outputs[0].tensor()) : std::nullopt;
            seen && !seen->isQuantized)
            m_precision = seen->epsilon == Precision::ofFloat16().epsilon ? Precision::ofFloat16() : *seen;
        return m_precision;
    }

    std::shared_ptr<Session> sessionFor(const std::string& key, const std::function<std::string()>& serialize) const
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto kept = m_sessions.find(key); kept != m_sessions.end())
            return kept->second;
        if (m_sessions.size() >= mostSessionsKept)
            m_sessions.clear();
        Ort::SessionOptions options = m_runtime->options();
        // Otherwise the runtime would quietly run on the processor whatever the provider declines.
        options.AddConfigEntry("session.disable_cpu_ep_fallback", "1");
        try {
            m_provider.append(options);
        } catch (const Ort::Exception& failure) {
            throw DeviceFailure("{} does not start: {}", name(), failure.what());
        }
        auto session = std::make_shared<Session>(*m_runtime, serialize(), options);
        return m_sessions[key] = std::move(session);
    }

    std::shared_ptr<const Runtime> m_runtime;
    Provider m_provider;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, std::shared_ptr<Session>> m_sessions;
    mutable Precision m_precision;
};

std::string backendNameOf(const std::string& provider)
{
    return "ort:" + provider.substr(0, provider.find("ExecutionProvider"));
}

/// Some providers that are built into a runtime have calls and option types of their own.
template <class Typed>
void appendTyped(Ort::SessionOptions& session, const Options& options, OrtStatus* (*create)(Typed**),
                 OrtStatus* (*update)(Typed*, const char* const*, const char* const*, size_t),
                 OrtStatus* (*append)(OrtSessionOptions*, const Typed*), void (*release)(Typed*))
{
    Typed* made = nullptr;
    Ort::ThrowOnError(create(&made));
    const std::unique_ptr<Typed, void (*)(Typed*)> typed(made, release);
    const auto pointersTo = [](auto texts) {
        return std::vector(std::from_range, texts | std::views::transform(&std::string::c_str));
    };
    Ort::ThrowOnError(update(made, pointersTo(options | std::views::keys).data(),
                             pointersTo(options | std::views::values).data(), options.size()));
    Ort::ThrowOnError(append(session, made));
}

void appendBuiltIn(const std::string& provider, const Options& options, Ort::SessionOptions& session)
{
    const OrtApi& api = Ort::GetApi();
    if (provider == "CANNExecutionProvider")
        appendTyped(session, options, api.CreateCANNProviderOptions, api.UpdateCANNProviderOptions,
                    api.SessionOptionsAppendExecutionProvider_CANN, api.ReleaseCANNProviderOptions);
    else if (provider == "TensorrtExecutionProvider")
        appendTyped(session, options, api.CreateTensorRTProviderOptions, api.UpdateTensorRTProviderOptions,
                    api.SessionOptionsAppendExecutionProvider_TensorRT_V2, api.ReleaseTensorRTProviderOptions);
    else if (provider == "CUDAExecutionProvider")
        appendTyped(session, options, api.CreateCUDAProviderOptions, api.UpdateCUDAProviderOptions,
                    api.SessionOptionsAppendExecutionProvider_CUDA_V2, api.ReleaseCUDAProviderOptions);
    else
        session.AppendExecutionProvider(provider, options);
}

/// The plain name goes to a provider's NPU, or else its GPU; any other device is named after it.
std::vector<Provider> providersOf(const Runtime& runtime, const Options& options)
{
    constexpr std::array kinds{"cpu", "gpu", "npu"};
    std::vector<Ort::ConstEpDevice> devices = runtime.env().GetEpDevices();
    std::ranges::stable_sort(devices, std::greater(),
                             [](const Ort::ConstEpDevice& device) { return device.Device().Type(); });
    std::set<std::string> names{"ort:CPU", "ort:Azure"};
    std::vector<Provider> providers;
    for (const Ort::ConstEpDevice& device : devices) {
        const std::string_view provider = device.EpName();
        const std::string plain = backendNameOf(device.EpName());
        const char* kind = kinds.at(device.Device().Type());
        const std::string name = names.contains(plain) ? plain + ":" + kind : plain;
        // A name with a dot stands for a choice among devices, which would hide where a layer ran.
        if (plain != "ort:CPU" && !provider.contains('.') && names.insert(name).second)
            providers.push_back({name, formatted("{} {}", device.Device().Vendor(), kind),
                                 [&runtime, device, options](Ort::SessionOptions& session) {
                                     session.AppendExecutionProvider_V2(runtime.env(), {device}, options);
                                 }});
    }
    for (const std::string& provider : Ort::GetAvailableProviders()) {
        if (names.insert(backendNameOf(provider)).second)
            providers.push_back({backendNameOf(provider), "", std::bind_front(appendBuiltIn, provider, options)});
    }
    return providers;
}

} // namespace

std::vector<BackendCatalog::Entry> providerBackends(int threads, const UserLibraries& libraries)
{
    if (libraries.providers.empty() && libraries.runtime.empty())
        return {};
    Options options;
    for (const std::string& option : libraries.providerOptions) {
        if (!option.contains('='))
            throw Error("the provider option '{}' is not of the form KEY=VALUE", option);
        options[option.substr(0, option.find('='))] = option.substr(option.find('=') + 1);
    }
    const auto runtime = std::make_shared<Runtime>(threads, libraries);
    runtime->loadProviders(libraries.providers);
    std::vector<BackendCatalog::Entry> entries;
    for (const Provider& provider : providersOf(*runtime, options))
        entries.push_back({provider.name, "an execution provider of ONNX Runtime, one step at a time",
                           [=] { return std::make_shared<ProviderBackend>(runtime, provider); }});
    return entries;
}

} // namespace opscope
