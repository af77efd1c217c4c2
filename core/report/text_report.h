#pragma once

#include "core/job/precision_ranking.h"
#include "core/job/repair.h"

namespace opscope {

/// "No finding", "2 findings"
std::string verdictOf(const Results& results);
/// "120 match, 1 origin, 1 inherited"
std::string statusCounts(const Results& results);
/// "cpu 120, ort 2 (cpu has no kernel for Foo)"
std::string deviceCounts(const Results& results);
/// The plan's notices, the run's, and how much of a dump was paired.
std::vector<std::string> allNotices(const Results& results);
/// "relative error 3e-05, cosine 1.000000"
std::string summaryOf(const std::optional<Metrics>& metrics);

/// One screen: the verdict, each finding, and what was checked where.
std::string textReport(const Results& results);
std::string textReport(const Repair& repair);
std::string textReport(const Model& model, const PrecisionRanking& ranking);
/// What to keep in higher precision, and what the rerun showed.
std::string proposalOf(const PrecisionRanking& ranking);
/// "12.3 k cycles, …". The caller says that these are estimates.
std::string summaryOf(const Estimate& estimate);
/// Every layer, in aligned columns.
std::string layerTable(const Results& results);

/// Pads each column to its widest cell.
std::string alignColumns(const std::vector<std::vector<std::string>>& rows);

} // namespace opscope
