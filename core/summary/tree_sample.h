#ifndef CORE_SUMMARY_TREE_SAMPLE_H_
#define CORE_SUMMARY_TREE_SAMPLE_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/summary/draws.h"
#include "core/summary/flat_tree.h"

namespace coppice {

// Trees on the same tips, in memory or in files, that can be read through several times.
struct TreeSample {
  using Visitor = absl::FunctionRef<void(const FlatTree&)>;

  int64_t size() const;
  int num_runs() const { return static_cast<int>(run_sizes.size()); }

  int num_tips = 0;
  bool rooted = false;
  std::vector<int64_t> run_sizes;         // None is zero.
  std::function<void(Visitor)> for_each;  // Run after run, each in order.
  // Bounds on memory. Monte Carlo errors come from at most `max_trace` evenly spaced trees of a
  // run. Past `max_distinct` splits, or an eighth as many topologies, the rarest are forgotten.
  int max_trace = std::numeric_limits<int>::max();
  int max_distinct = std::numeric_limits<int>::max();
};

// The draws must outlive the sample, and must not be empty. The first `burnin` of each run, a share
// below 1, is left out. A column "rate" gives each tree's clock rate.
TreeSample SampleOf(const Draws& draws, double burnin = 0);

// The share of a sample that has a split, a clade or a topology.
struct Frequency {
  int64_t count = 0;
  double probability = 0;
  double mcse = 0;  // Never zero.
  double ess = 0;
  std::vector<double> by_run;
  // The largest gap between two runs, in standard errors from within the runs. Below 3 it is only
  // an upper bound, and for what is very rare or nearly certain it is 0.
  double discord = 0;
};

}  // namespace coppice

#endif  // CORE_SUMMARY_TREE_SAMPLE_H_
