#ifndef CORE_ANALYSIS_REPORT_TREES_H_
#define CORE_ANALYSIS_REPORT_TREES_H_

#include <string>
#include <vector>

#include "core/analysis/report.h"
#include "core/summary/summary_tree.h"
#include "core/summary/tree_sample.h"
#include "core/summary/tree_summary.h"

// The summaries that need only trees, and their text.
namespace coppice {

struct TreeReport {
  TreeSummary summary;
  SummaryTree consensus, mcc, map;  // Rooted on the outgroup.
  std::vector<Frequency> clades;    // Those of the settings.
  std::vector<std::string> notices;
};

// The consensus has the splits with a probability above `p`.
TreeReport ReportOnTrees(const TreeSample& sample, const ReportSettings& settings, double p = 0.5);

// Both have support as the label of each inner node. NEXUS also has FigTree's annotations.
std::string SummaryNewick(const SummaryTree& tree, const ReportSettings& settings);
std::string SummaryNexus(const SummaryTree& tree, std::string_view name,
                         const ReportSettings& settings);

// Writes consensus.tre, mcc.tre, splits.tsv and topologies.tsv and, where they apply, nodes.tsv,
// clades.tsv and resolution.tsv.
absl::Status WriteTreeReport(const TreeReport& report, const ReportSettings& settings,
                             const std::filesystem::path& folder);

}  // namespace coppice

#endif  // CORE_ANALYSIS_REPORT_TREES_H_
