#ifndef CORE_ANALYSIS_REPORT_H_
#define CORE_ANALYSIS_REPORT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/fit.h"
#include "core/priors/tree_prior.h"
#include "core/summary/draws.h"

// The files of a run folder that are made from draws.
namespace coppice {

struct ReportSettings {
  struct Clade {
    std::string name;
    std::vector<int> tips;
  };

  std::vector<std::string> taxa;
  std::vector<int> outgroup;              // Roots the summaries of unrooted trees.
  std::vector<Clade> clades;              // Their probabilities go to clades.tsv.
  std::optional<double> latest_date;      // The date of age 0.
  std::vector<double> inner_nodes_prior;  // See InnerNodePrior. Adds resolution.tsv.
  bool warm_up = false;                   // Whether the draws are those of warm-up.
};

ReportSettings ReportSettingsOf(const Fit& fit);

// The comment at the head of runN.trees, by which a reader knows to drop no burn-in.
inline constexpr std::string_view kTreesComment = "coppice: posterior draws, with no warm-up";
// That of a run that stopped sooner.
inline constexpr std::string_view kWarmUpComment = "coppice: warm-up, not draws of the posterior";

// Writes runN.trees, runN.log, consensus.tre, mcc.tre, splits.tsv, topologies.tsv and
// parameters.tsv into a folder that exists, or nothing if there are no draws. Appends to `notices`
// what the user should be told, such as that the outgroup is not a split of the consensus.
absl::Status WriteReport(const Draws& draws, const ReportSettings& settings,
                         const std::filesystem::path& folder,
                         std::vector<std::string>* notices = nullptr);

// The prior probability of each number of inner nodes under the polytomy prior, to set beside
// TreeSummary::inner_nodes. Empty under any other prior.
std::vector<double> InnerNodePrior(const TreePrior& prior, int num_tips);

}  // namespace coppice

#endif  // CORE_ANALYSIS_REPORT_H_
