#ifndef CORE_SUMMARY_VERDICT_H_
#define CORE_SUMMARY_VERDICT_H_

#include <span>
#include <string>

#include "core/summary/draws.h"
#include "core/summary/tree_summary.h"

namespace coppice {

// The fewest that can be judged, in each run.
inline constexpr int kMinDraws = 10;

struct Verdict {
  void Fields(auto& archive) {
    archive(converged, runs_agree, min_ess, parameter_ess, tree_ess, max_rhat, max_split_gap,
            slowest, message);
  }

  bool converged = false;
  // False if the runs differ by more than their own Monte Carlo errors explain.
  bool runs_agree = false;
  // The smallest ESS of a parameter or uncertain split, or for any other split the number of
  // draws that would give its error at a probability of 0.5.
  double min_ess = 0;
  // The same among the parameters alone, and among all else. They balance the sampler's effort.
  double parameter_ess = 0, tree_ess = 0;
  double max_rhat = 0;
  // The largest difference between two runs in a split's probability, leaving out splits too rare
  // or too certain to limit min_ess.
  double max_split_gap = 0;
  std::string slowest;  // What has min_ess.
  std::string message;  // The verdict, its reason and what to do next.
};

// The one test of convergence, which also decides when a run stops.
// With `taxa`, a split is named by its taxa and not by their numbers.
Verdict Judge(const Draws& draws, double target_ess, std::span<const std::string> taxa = {});

// The same test on the listed splits alone.
Verdict Judge(const TreeSummary& trees, double target_ess, std::span<const std::string> taxa = {});

}  // namespace coppice

#endif  // CORE_SUMMARY_VERDICT_H_
