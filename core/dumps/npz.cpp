#include "core/dumps/npz.h"

#include "core/dumps/npy.h"
#include "core/system/error.h"
#include "core/system/input_file.h"

#include <zip.h>

#include <deque>
#include <mutex>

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
        std::string skipped(offset, '\0');
        // libzip checks the checksum only once it has met the end.
        if (char next = 0; !stream || zip_fread(stream.get(), skipped.data(), offset) != offset ||
                           zip_fread(stream.get(), into.data(), into.size()) != std::ssize(into) ||
                           zip_fread(stream.get(), &next, 1) < 0)
            throw Error("{} is damaged: {}", file.path().string(),
                        stream ? zip_file_strerror(stream.get()) : zip_strerror(zip.get()));
    }

    InputFile file;
    Zip zip;
    std::mutex mutex;
};

void addMember(zip_t* zip, const std::string& name, const Datum& datum, std::deque<std::string>& contents)
{
    for (size_t index = 0; index < datum.items().size(); ++index)
        addMember(zip, formatted("{}.{}", name, index), datum.items()[index], contents);
    if (!datum.isTensor())
        return;
    const std::string& content = contents.emplace_back(encodeNpy(datum.tensor()));
    zip_source_t* source = zip_source_buffer(zip, content.data(), content.size(), 0);
    const int64_t member = zip_file_add(zip, (name + ".npy").c_str(), source, ZIP_FL_OVERWRITE);
    if (member < 0 || zip_set_file_compression(zip, member, ZIP_CM_STORE, 0) < 0)
        throw Error("cannot be written: {}", zip_strerror(zip));
}

} // namespace

DumpSample readNpz(const std::filesystem::path& path)
{
    const auto archive = std::make_shared<Archive>(path);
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
        entries.push_back({name, within(formatted("array '{}'", name), [&] { return readNpy(status.size, read); })});
    }
    return entries;
}

void writeNpz(const std::filesystem::path& path, const NamedData& data)
{
    within(path.string(), [&] {
        std::deque<std::string> contents;
        Zip zip = openZip(path, ZIP_CREATE | ZIP_TRUNCATE);
        for (const auto& [name, datum] : data)
            addMember(zip.get(), name, datum, contents);
        if (zip_close(zip.get()) < 0)
            throw Error("cannot be written: {}", zip_strerror(zip.get()));
        std::ignore = zip.release(); // Closing freed it.
    });
}

} // namespace opscope
