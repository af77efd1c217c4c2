#include "views/common/wording.h"

#include "views/common/text.h"

namespace opscope {

QString Wording::of(Status status)
{
    return std::array{tr("unchecked"), tr("match"), tr("drift"), tr("inherited"),
                      tr("origin")}[std::to_underlying(status)];
}

QString Wording::of(PairedBy how)
{
    return std::array{QString(),   tr("name"),         tr("similar name"), tr("structure"),
                      tr("value"), tr("later values"), tr("position"),     tr("user")}[std::to_underlying(how)];
}

QString Wording::ofCause(const std::string& cause)
{
    // Only so that lupdate finds them.
    [[maybe_unused]] constexpr std::array causes{
        QT_TR_NOOP("attribute"), QT_TR_NOOP("operands"),   QT_TR_NOOP("window"),     QT_TR_NOOP("broadcast"),
        QT_TR_NOOP("opset"),     QT_TR_NOOP("constant"),   QT_TR_NOOP("numerics"),   QT_TR_NOOP("quantization"),
        QT_TR_NOOP("overflow"),  QT_TR_NOOP("saturation"), QT_TR_NOOP("added step"), QT_TR_NOOP("lost step"),
        QT_TR_NOOP("operator"),  QT_TR_NOOP("layout"),     QT_TR_NOOP("weights"),    QT_TR_NOOP("fusion"),
        QT_TR_NOOP("failure")};
    return cause == "unknown" ? tr("cause unknown") : tr(cause.c_str());
}

QString Wording::verdictOf(const Results& results)
{
    if (results.findings.empty())
        return results.count(Status::Unchecked) < std::ssize(results.layers) ? tr("No finding")
                                                                             : tr("Nothing compared");
    return results.findings.size() == 1 ? tr("1 finding") : tr("%1 findings").arg(results.findings.size());
}

QString Wording::statusCounts(const Results& results)
{
    QStringList counts;
    for (const Status status : allStatuses) {
        if (const int64_t count = results.count(status); count > 0)
            counts << qs(withSeparators(count)) + " " + of(status);
    }
    return counts.join(", ");
}

} // namespace opscope
