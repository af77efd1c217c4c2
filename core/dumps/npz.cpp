#include "core/dumps/npz.h"

#include "core/dumps/npy.h"
#include "core/system/error.h"
#include "core/system/input_file.h"
#include "core/system/output_file.h"
#include "core/tensor/spool.h"

#include <zip.h>

#include <deque>
#include <mutex>
#include <unordered_set>

namespace opscope {
namespace {

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Zip openZip(const std::filesystem::path& path, int flags)
{
    int code = 0;
    Zip zip(zip_open(path.c_str(), flags, &code), zip_discard);
    if (zip)
        return zip;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    throw Error("cannot be opened as an .npz archive: {}", reason);
}

struct Archive {
    explicit Archive(const std::filesystem::path& path) : file(path), zip(openZip(path, ZIP_RDONLY)) {}

    void read(int64_t member, int64_t offset, std::span<std::byte> into)
    {
        const std::scoped_lock lock(mutex);
        file.read(0, {}); // Throws if the archive has been written over.
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(zip_fopen_index(zip.get(), member, 0),
                                                                        zip_fclose);
        // The checksum costs more than the reading. Seeking spares it, so a member is read through only once.
        const auto skip = [&] {
            if (verified.contains(member) && zip_file_is_seekable(stream.get()) == 1)
                return zip_fseek(stream.get(), offset, SEEK_SET) == 0;
            return zip_fread(stream.get(), std::string(offset, '\0').data(), offset) == offset;
        };
        char next = 0;
        const int64_t following =
            stream && skip() && zip_fread(stream.get(), into.data(), into.size()) == std::ssize(into)
                ? zip_fread(stream.get(), &next, 1) // libzip checks once it has met the end.
                : -1;
        if (following < 0)
            throw Error("{} is damaged: {}", file.path().string(),
                        stream ? zip_file_strerror(stream.get()) : zip_strerror(zip.get()));
        if (following == 0)
            verified.insert(member);
    }

    InputFile file;
    Zip zip;
    std::unordered_set<int64_t> verified;
    std::mutex mutex;
};

/// Inflating costs ten times what reading does, and a diff reads each array three times.
class InflatedArrays {
public:
    Tensor read(int64_t member, const LazyTensor& deflated, const Workers& workers)
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto kept = m_kept.find(member); kept != m_kept.end())
            return kept->second.read(workers);
        Tensor tensor = deflated.read(workers);
        m_room -= std::ssize(tensor.bytes());
        try {
            if (m_room >= 0)
                m_kept.emplace(member, m_spool.keep(tensor));
        } catch (const Failure&) {
            m_room = 0; // The archive still has them.
        }
        return tensor;
    }

private:
    std::mutex m_mutex;
    Spool m_spool{0};
    int64_t m_room = 2L << 30;
    std::unordered_map<int64_t, LazyTensor> m_kept;
};

void addMember(zip_t* zip, const std::string& name, const Datum& datum, std::deque<NpyParts>& contents)
{
    for (size_t index = 0; index < datum.items().size(); ++index)
        addMember(zip, formatted("{}.{}", name, index), datum.items()[index], contents);
    if (!datum.isTensor())
        return;
    const NpyParts& parts = contents.emplace_back(npyPartsOf(datum.tensor()));
    const auto fragmentOf = [](std::span<const std::byte> bytes) {
        return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(bytes.data())),
                                     bytes.size()};
    };
    const std::array fragments{fragmentOf(std::as_bytes(std::span(parts.header))), fragmentOf(parts.elements.bytes())};
    zip_source_t* source = zip_source_buffer_fragment(zip, fragments.data(), fragments.size(), 0);
    const int64_t member = zip_file_add(zip, (name + ".npy").c_str(), source, ZIP_FL_OVERWRITE);
    if (member < 0 || zip_set_file_compression(zip, member, ZIP_CM_STORE, 0) < 0)
        throw Error("cannot be written: {}", zip_strerror(zip));
}

} // namespace

DumpSample readNpz(const std::filesystem::path& path)
{
    const auto archive = std::make_shared<Archive>(path);
    const auto inflated = std::make_shared<InflatedArrays>();
    DumpSample entries;
    for (int64_t member = 0; member < zip_get_num_entries(archive->zip.get(), 0); ++member) {
        zip_stat_t status{};
        if (zip_stat_index(archive->zip.get(), member, 0, &status) < 0)
            throw Error("is damaged: {}", zip_strerror(archive->zip.get()));
        std::string name = status.name;
        if (!name.ends_with(".npy"))
            continue;
        name.resize(name.size() - 4);
        const auto read = [archive, member](int64_t offset, std::span<std::byte> into) {
            archive->read(member, offset, into);
        };
        LazyTensor array = within(formatted("array '{}'", name), [&] { return readNpy(status.size, read); });
        if (status.comp_method != ZIP_CM_STORE)
            array = {array.dtype(), array.shape(),
                     [=](const Workers& workers) { return inflated->read(member, array, workers); }};
        entries.push_back({name, array});
    }
    return entries;
}

void writeNpz(const std::filesystem::path& path, const NamedData& data)
{
    Drafts drafts;
    const std::filesystem::path draft = drafts.draftOf(path);
    within(path.string(), [&] {
        if (std::ranges::none_of(data | std::views::values,
                                 [](const Datum& datum) { return datum.isTensor() || !datum.items().empty(); }))
            throw Error("there is no tensor to save");
        std::deque<NpyParts> contents;
        Zip zip = openZip(draft, ZIP_CREATE | ZIP_TRUNCATE);
        for (const auto& [name, datum] : data)
            addMember(zip.get(), name, datum, contents);
        if (zip_close(zip.get()) < 0)
            throw Error("cannot be written: {}", zip_strerror(zip.get()));
        std::ignore = zip.release(); // Closing freed it.
    });
    drafts.commit();
}

} // namespace opscope
