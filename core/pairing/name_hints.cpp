#include "core/pairing/name_hints.h"

#include "core/graph/scopes.h"
#include "core/pairing/dump_trace.h"

namespace opscope {
namespace {

/// With each run of punctuation as one underscore, and none at the ends.
std::string normalized(std::string_view name)
{
    std::string plain;
    for (const unsigned char letter : name) {
        if (std::isalnum(letter) || letter >= 0x80)
            plain += static_cast<char>(letter);
        else if (!plain.empty() && plain.back() != '_')
            plain += '_';
    }
    return plain.ends_with('_') ? plain.substr(0, plain.size() - 1) : plain;
}

/// Names that two tensors share point to neither.
class NameTable {
public:
    void add(const std::string& name, ValueId value)
    {
        if (const auto [known, isNew] = m_values.emplace(name, value); !isNew && known->second != value)
            known->second = ValueId::None;
    }
    void replace(const std::string& name, ValueId value) { m_values[name] = value; }
    ValueId find(const std::string& name) const
    {
        const auto found = m_values.find(name);
        return found == m_values.end() ? ValueId::None : found->second;
    }

private:
    std::unordered_map<std::string, ValueId> m_values;
};

struct Names {
    NameTable exact;
    NameTable similar;
    NameTable ofNodes;
    NameTable ofScopes;

    explicit Names(const Model& model)
    {
        for (const Node& node : model.nodes) {
            const std::string nodeName =
                normalized(node.name.empty() ? formatted("{}_{}", node.opType, node.filePosition) : node.name);
            for (const auto [slot, output] : node.outputs | std::views::enumerate) {
                if (output == ValueId::None)
                    continue;
                exact.add(model[output].name(), output);
                similar.add(normalized(model[output].name()), output);
                ofNodes.add(formatted("{}:{}", nodeName, slot), output);
            }
            // A module's output is that of the last node in it.
            std::string path;
            for (const std::string& module : node.outputs.empty() ? std::vector<std::string>() : scopeOf(node))
                ofScopes.replace(normalized(path += "." + module), node.outputs[0]);
        }
    }

    ValueId findSimilar(const DumpEntry& entry) const
    {
        std::string name = normalized(entry.name);
        if (entry.slot)
            return ofNodes.find(formatted("{}:{}", name, *entry.slot));
        constexpr std::array<std::string_view, 7> suffixes{"_rs",   "_mm",    "_sw",     "_tp",
                                                           "_int8", "_int16", "_float16"}; // RKNN's
        for (size_t stripped = 0; stripped < suffixes.size() && similar.find(name) == ValueId::None; ++stripped) {
            const auto suffix =
                std::ranges::find_if(suffixes, [&](std::string_view end) { return name.ends_with(end); });
            if (suffix == suffixes.end())
                break;
            name.resize(name.size() - suffix->size());
        }
        return similar.find(name);
    }
};

void addUserPairs(const Names& names, const DumpSample& entries, const PairMap& userPairs, Hints& hints)
{
    std::unordered_map<std::string, size_t> entryByKey;
    for (size_t entry = 0; entry < entries.size() && !userPairs.empty(); ++entry)
        entryByKey.emplace(keyOf(entries[entry]), entry);
    std::vector<bool> isTheUsers(entries.size());
    for (const auto& [ours, pair] : userPairs) {
        const ValueId value = names.exact.find(ours);
        if (value == ValueId::None)
            throw Error("the pair map names '{}', which is not the output of one node of the model", ours);
        hints[value].reset();
        if (pair.name.empty())
            continue;
        const auto entry = entryByKey.find(pair.name);
        if (entry == entryByKey.end())
            throw Error("the pair map names '{}', which the other side does not have", pair.name);
        hints[value] = {entry->second, PairedBy::User, true, pair.layout};
        isTheUsers[entry->second] = true;
    }
    std::erase_if(hints, [&](const auto& hint) {
        return hint.second && isTheUsers[hint.second->entry] && hint.second->how != PairedBy::User;
    });
}

} // namespace

Hints hintsFromNames(const Model& model, const DumpSample& entries, const PairMap& userPairs)
{
    const Names names(model);
    Hints hints;
    std::vector<bool> used(entries.size());
    const auto addAll = [&](PairedBy how, const auto& find) {
        for (size_t entry = 0; entry < entries.size(); ++entry) {
            if (const ValueId value = used[entry] ? ValueId::None : find(entries[entry]); value != ValueId::None)
                used[entry] = hints.emplace(value, Hint{entry, how}).second;
        }
    };
    addAll(PairedBy::Name,
           [&](const DumpEntry& entry) { return entry.slot ? ValueId::None : names.exact.find(entry.name); });
    addAll(PairedBy::SimilarName, [&](const DumpEntry& entry) { return names.findSimilar(entry); });

    const auto isInput = [&](const DumpEntry& entry) {
        return std::ranges::any_of(model.main().inputs,
                                   [&](ValueId input) { return model[input].name() == entry.name; });
    };
    const bool isNamedAfterModel = 2 * hints.size() >= entries.size() - std::ranges::count_if(entries, isInput);
    for (auto& [value, hint] : hints)
        hint->isTrusted = isNamedAfterModel;

    addAll(PairedBy::SimilarName, [&](const DumpEntry& entry) { return names.ofScopes.find(normalized(entry.name)); });
    addUserPairs(names, entries, userPairs, hints);
    return hints;
}

} // namespace opscope
