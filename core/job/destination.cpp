#include "core/job/destination.h"

namespace opscope {

namespace fs = std::filesystem;

void requireUnread(const fs::path& path, const Request& request, const Model& model)
{
    std::vector<fs::path> sources{model.path, request.reference, request.dump, request.pairMapFile,
                                  request.simulator.target};
    sources.append_range(model.externalFiles);
    for (const std::string& source : request.inputs.files)
        sources.emplace_back(source.substr(pathOffsetIn(source, model)));
    std::error_code missing;
    if (fs::is_regular_file(path, missing) &&
        std::ranges::any_of(sources, [&](const fs::path& source) { return fs::equivalent(source, path, missing); }))
        throw Error("{}: is one of the files to be read, which are never written over; choose another name",
                    path.string());
}

void requireUnread(const fs::path& path, const Plan& plan)
{
    requireUnread(path, plan.request, plan.model());
    if (plan.referenceProgram)
        requireUnread(path, {}, *plan.referenceProgram->model);
}

} // namespace opscope
