#include "core/job/inputs.h"

#include "core/system/error.h"
#include "core/tensor/convert.h"

#include <random>
#include <set>

namespace opscope {
namespace {

bool fits(const Shape& shape, const TensorDesc& desc)
{
    return !desc.shape || std::ranges::equal(shape, *desc.shape, [](int64_t size, const Dim& dim) {
        return !dim.isKnown() || dim.size == size;
    });
}

/// The declaration with what the user has said of its sizes.
TensorDesc assumed(TensorDesc desc, const Assumptions& assumptions)
{
    if (const auto shape = assumptions.inputShapes.find(desc.name); shape != assumptions.inputShapes.end()) {
        if (!fits(shape->second, desc))
            throw Error("input '{}' is {}, so it cannot have the shape {}", desc.name, toString(desc),
                        toString(shape->second));
        desc.shape = toDims(shape->second);
    }
    for (Dim& dim : desc.shape ? std::span(*desc.shape) : std::span<Dim>()) {
        if (const auto bound = assumptions.dimensions.find(dim.symbol); bound != assumptions.dimensions.end())
            dim = {bound->second};
    }
    return desc;
}

/// Bare elements take the declared shape, and may settle one free dimension.
Tensor shaped(const Tensor& flat, const TensorDesc& desc)
{
    Shape shape;
    for (const Dim& dim : desc.shape.value_or(std::vector<Dim>(1)))
        shape.push_back(dim.size);
    if (std::ranges::count(shape, -1) > 1)
        throw Error("has no shape of its own; give one with --shape {}=…", desc.name);
    if (const auto free = std::ranges::find(shape, -1); free != shape.end()) {
        *free = 1;
        *free = flat.count() / std::max<int64_t>(elementCount(shape), 1);
    }
    return elementCount(shape) == flat.count() ? flat.reshaped(shape) : flat;
}

/// Token ids and other indices stay within the table that they index. Masks are all ones.
std::pair<int64_t, int64_t> rangeOfIntegers(const Model& model, const Value& input)
{
    if (input.name().contains("mask"))
        return {1, 1};
    for (const NodeId id : input.readers) {
        const Node& reader = model[id];
        if (reader.is("Gather") && reader.inputs[0] != ValueId::None && model[reader.inputs[0]].weight &&
            !model[reader.inputs[0]].weight->shape().empty())
            return {0, std::max<int64_t>(model[reader.inputs[0]].weight->shape()[0] - 1, 0)};
    }
    return {0, input.declared.dtype == DType::UInt8 ? 255 : 1};
}

class Gatherer {
public:
    Gatherer(const Model& model, const Request& request)
        : m_model(model), m_request(request), m_given(model.main().inputs.size())
    {
        for (const ValueId input : model.main().inputs)
            m_descs.push_back(assumed(model[input].declared, request.assumptions));
        for (const auto& [name, shape] : request.assumptions.inputShapes) {
            if (!indexOf(name))
                throw Error("the model has no input '{}'; it has {}", name, inputNames());
        }
    }

    void addFile(const std::string& source)
    {
        const size_t offset = pathOffsetIn(source, m_model);
        const auto named = offset == 0
                               ? m_descs.end()
                               : m_descs.begin() + static_cast<ptrdiff_t>(*indexOf(source.substr(0, offset - 1)));
        const std::filesystem::path path = source.substr(offset);
        if (named == m_descs.end() && source.contains('=') && !std::filesystem::exists(path))
            throw Error("the model has no input '{}'; it has {}", source.substr(0, source.find('=')), inputNames());
        const size_t unnamed = named != m_descs.end()
                                   ? named - m_descs.begin()
                                   : std::ranges::find_if(m_given, &std::vector<Datum>::empty) - m_given.begin();
        if (unnamed == m_descs.size())
            throw Error("{}: the model has {}, and no more", path.string(), counted(std::ssize(m_descs), "input"));
        if (isImageFile(path)) {
            m_given[unnamed] = {within(
                path.string(), [&] { return readImage(path, m_descs[unnamed], m_request.inputs.preprocessing); })};
            return;
        }
        const Dump dump = readDump(path, m_model);
        within(path.string(), [&] {
            if (named == m_descs.end() && addNamed(dump))
                return;
            for (const DumpSample& sample : dump.samples) {
                const auto entry = sample.size() == 1
                                       ? sample.begin()
                                       : std::ranges::find(sample, m_descs[unnamed].name, &DumpEntry::name);
                if (entry == sample.end())
                    throw Error("holds {}, but the model's inputs are {}",
                                joined(sample | std::views::take(6), ", ",
                                       [](const DumpEntry& one) { return "'" + one.name + "'"; }),
                                inputNames());
                m_given[unnamed].push_back(read(*entry, m_descs[unnamed]));
            }
        });
    }

    void addReference(const Dump& dump)
    {
        if (m_request.inputs.files.empty()) {
            if (within(dump.path.string(), [&] { return addNamed(dump); }))
                m_result.notices.emplace_back("The inputs are the dump's own.");
            return;
        }
        for (const DumpEntry& entry : dump.samples[0]) {
            const auto index = indexOf(entry.name);
            if (!index || m_given[*index].empty() || entry.isRaw || !m_given[*index][0].isTensor())
                continue;
            const Metrics metrics = measure(m_given[*index][0], entry.tensor.read()).metrics;
            if (metrics.incomparable.empty() && metrics.distance > 0.02)
                throw Error("{} was computed from other inputs: its '{}' is not the one given. Leave out --input to "
                            "use its own",
                            dump.path.string(), entry.name);
        }
    }

    Inputs finish(bool mayBeRandom)
    {
        const size_t samples =
            std::max<size_t>(1, m_given.empty() ? 1 : std::ranges::max(m_given | std::views::transform(&Data::size)));
        m_result.samples.resize(samples);
        std::vector<std::string> random;
        for (const auto& [index, given] : m_given | std::views::enumerate) {
            if (given.empty() && !mayBeRandom)
                throw Error("input '{}' is needed: a dump can be compared only on the inputs that it was computed "
                            "from. Give them with --input",
                            m_descs[index].name);
            if (given.empty())
                random.push_back(
                    formatted("'{}' ({})", m_descs[index].name, toString(given.emplace_back(draw(index)))));
            if (given.size() != 1 && given.size() != samples)
                throw Error("input '{}' has {}, but another has {}", m_descs[index].name,
                            counted(std::ssize(given), "sample"), samples);
            for (size_t sample = 0; sample < samples; ++sample)
                m_result.samples[sample].push_back(given[sample % given.size()]);
        }
        if (!random.empty()) {
            m_result.notices.push_back(
                formatted("Random values (seed {}) stand in for {}.", m_request.inputs.seed, joined(random)));
            m_result.adviceOnFailure = "The inputs were random. Give real ones with --input";
            if (!m_free.empty())
                m_result.adviceOnFailure += formatted(
                    ", or sizes with --shape: these dimensions are free and were taken as 1: {}", joined(m_free));
        }
        return std::move(m_result);
    }

private:
    std::optional<size_t> indexOf(const std::string& name) const
    {
        const auto found = std::ranges::find(m_descs, name, &TensorDesc::name);
        return found == m_descs.end() ? std::nullopt : std::optional<size_t>(found - m_descs.begin());
    }

    std::string inputNames() const
    {
        return m_descs.empty() ? "none"
                               : joined(m_descs, ", ", [](const TensorDesc& desc) { return "'" + desc.name + "'"; });
    }

    /// Takes the entries that are named as inputs. Returns whether there were any.
    bool addNamed(const Dump& dump)
    {
        bool found = false;
        for (const DumpEntry& entry : dump.samples | std::views::join) {
            if (const auto index = entry.slot ? std::nullopt : indexOf(entry.name)) {
                m_given[*index].push_back(read(entry, m_descs[*index]));
                found = true;
            }
        }
        return found;
    }

    Datum read(const DumpEntry& entry, const TensorDesc& desc)
    {
        if (!entry.container.isAbsent())
            return entry.container;
        Tensor tensor = entry.isRaw ? readRaw(entry, desc.dtype) : entry.tensor.read();
        if (entry.isShapeless)
            tensor = shaped(tensor, desc);
        if (desc.shape && desc.shape->empty() && tensor.count() == 1) // NumPy makes scalars hard to keep.
            tensor = tensor.reshaped({});
        const bool isConvertible = canConvert(tensor.dtype(), desc.dtype) &&
                                   (isFloat(desc.dtype) ? isFloat(tensor.dtype()) : isInteger(tensor.dtype()));
        const bool hasOtherType = desc.dtype != DType::Undefined && tensor.dtype() != desc.dtype;
        if (!fits(tensor.shape(), desc) || (hasOtherType && !isConvertible))
            throw Error("input '{}' must be {}, but this is {}", desc.name, toString(desc), toString(tensor));
        if (!hasOtherType)
            return tensor;
        const Tensor converted = convert(tensor, desc.dtype);
        if (isInteger(desc.dtype) && convert(converted, tensor.dtype()) != tensor)
            throw Error("input '{}' must be {}, which cannot hold these {} values", desc.name, nameOf(desc.dtype),
                        nameOf(tensor.dtype()));
        const std::string notice =
            formatted("Input '{}' was converted from {} to {}.", desc.name, nameOf(tensor.dtype()), nameOf(desc.dtype));
        if (!std::ranges::contains(m_result.notices, notice))
            m_result.notices.push_back(notice);
        return converted;
    }

    Datum draw(size_t index)
    {
        const TensorDesc& desc = m_descs[index];
        if (!desc.isTensor() || !desc.shape || !canConvert(DType::Float32, desc.dtype))
            throw Error("input '{}' is {}, for which there are no random values; give it with --input", desc.name,
                        toString(desc));
        Shape shape;
        for (const Dim& dim : *desc.shape) {
            if (!dim.isKnown())
                m_free.push_back(formatted("axis {} of '{}'{}", shape.size(), desc.name,
                                           dim.symbol.empty() ? "" : " (" + dim.symbol + ")"));
            shape.push_back(dim.isKnown() ? dim.size : 1);
        }
        std::mt19937_64 generator(m_request.inputs.seed * 1000 + index);
        NewTensor values(isFloat(desc.dtype) ? DType::Float32 : DType::Int64, shape);
        if (isFloat(desc.dtype)) {
            std::generate_n(values.data<float>(), values.count(),
                            [&, normal = std::normal_distribution<float>()]() mutable { return normal(generator); });
        } else {
            const auto [low, high] = rangeOfIntegers(m_model, m_model[m_model.main().inputs[index]]);
            std::generate_n(values.data<int64_t>(), values.count(),
                            [&] { return std::uniform_int_distribution(low, high)(generator); });
        }
        return convert(values, desc.dtype);
    }

    const Model& m_model;
    const Request& m_request;
    std::vector<TensorDesc> m_descs;
    std::vector<Data> m_given; ///< By input, then by sample.
    std::vector<std::string> m_free;
    Inputs m_result;
};

} // namespace

size_t pathOffsetIn(const std::string& source, const Model& model)
{
    for (const ValueId input : model.main().inputs) {
        if (source.starts_with(model[input].name() + "="))
            return model[input].name().size() + 1;
    }
    return 0;
}

Inputs gatherInputs(const Model& model, const Request& request, const Dump* dump)
{
    Gatherer gatherer(model, request);
    for (const std::string& source : request.inputs.files)
        gatherer.addFile(source);
    if (dump)
        gatherer.addReference(*dump);
    return gatherer.finish(dump == nullptr);
}

void forEachCalibrationSample(const Model& model, const Request& request, const Inputs& own,
                              const std::function<void(const Data&)>& visit)
{
    const std::filesystem::path& folder = request.simulator.calibration;
    if (folder.empty()) {
        std::ranges::for_each(own.samples, visit);
        return;
    }
    if (!is_directory(folder))
        throw Error("{}: is not a folder of inputs", folder.string());
    std::set<std::filesystem::path> files(std::from_range, std::filesystem::directory_iterator(folder));
    std::erase_if(files, [](const std::filesystem::path& file) { return file.filename().native().starts_with('.'); });
    if (files.empty())
        throw Error("{}: holds no inputs", folder.string());
    Request one = request;
    for (const std::filesystem::path& file : files) {
        one.inputs.files = {file.string()};
        const Inputs inputs = gatherInputs(model, one, nullptr);
        if (!inputs.adviceOnFailure.empty())
            throw Error("{}: does not hold every input of the model", file.string());
        std::ranges::for_each(inputs.samples, visit);
    }
}

} // namespace opscope
