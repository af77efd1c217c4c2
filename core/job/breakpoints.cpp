#include "core/job/breakpoints.h"

#include "core/tensor/statistics.h"

#include <cmath>

namespace opscope {
namespace {

Statistics extremesOf(const Data& data, const Workers& workers)
{
    Statistics all;
    for (const Datum& datum : data) {
        const Statistics one =
            datum.isTensor() && isFloat(datum.dtype()) ? statisticsOf(datum.tensor(), workers) : Statistics();
        all.nans += one.nans;
        all.infs += one.infs;
        all.max = std::max(all.max, one.largest());
    }
    return all;
}

} // namespace

std::optional<std::string> Breakpoints::reasonAfter(const StepResult& step, bool dependsOnInput,
                                                    const Workers& workers) const
{
    if (onDivergence && step.origin)
        return "it diverges from the reference";
    if ((!onNonFinite && !bound) || !dependsOnInput)
        return std::nullopt;
    const Statistics outputs = extremesOf(step.values.ours, workers);
    const bool isBeyond = bound && (outputs.max > *bound || outputs.infs > 0);
    if (!isBeyond && outputs.nans + outputs.infs == 0)
        return std::nullopt;
    const Statistics inputs = extremesOf(step.ownInputs, workers);
    if (onNonFinite && inputs.nans == 0 && (outputs.nans > 0 || inputs.infs == 0) && outputs.nans + outputs.infs > 0)
        return formatted("it makes {} NaN and {} inf", outputs.nans, outputs.infs);
    if (isBeyond && inputs.max <= *bound && inputs.infs == 0)
        return formatted("max |x| is {:.6g}, above {:.6g}", outputs.infs > 0 ? HUGE_VAL : outputs.max, *bound);
    return std::nullopt;
}

} // namespace opscope
