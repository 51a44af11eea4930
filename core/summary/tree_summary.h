#ifndef CORE_SUMMARY_TREE_SUMMARY_H_
#define CORE_SUMMARY_TREE_SUMMARY_H_

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/summary/tree_sample.h"
#include "core/tree/tree.h"

// Which splits and topologies a sample holds. Under a rooted prior read "clade" for "split".
namespace coppice {

struct SplitSummary {
  std::vector<int> tips;  // Increasing. Of an unrooted split, the side without tip 0.
  Frequency frequency;
  double mean_length = 0;  // Over the trees that have it.
};

struct TopologySummary {
  Tree tree;  // Its first draw.
  Frequency frequency;
};

struct SummaryLimits {
  // Rarer splits and topologies are not listed.
  double min_probability = 0;
  // But this many topologies are, however rare.
  int min_topologies = 1;
};

struct TreeSummary {
  // The number of most probable topologies that hold `level` of the probability. If
  // `topologies_forgotten`, a lower bound.
  int64_t CredibleSetSize(double level) const;

  int num_tips = 0;
  bool rooted = false;
  int64_t num_trees = 0;
  // Most probable first; ties in the order of first appearance. No split has a single tip on a
  // side.
  std::vector<SplitSummary> splits;
  std::vector<TopologySummary> topologies;  // The first is the MAP topology.
  std::vector<int64_t> topology_counts;     // Of all topologies, listed or not; decreasing.
  bool topologies_forgotten = false;
  Tree mcc;  // The first draw with the largest product of split probabilities.
  std::vector<double> inner_nodes;  // The probability of each number of inner nodes.
};

// Reads the sample twice.
TreeSummary SummarizeTrees(const TreeSample& sample, const SummaryLimits& limits = {});

// The topology of the splits with a probability above p, for p in [0.5, 1), or of those in every
// tree for p = 1. Describe gives it lengths.
Tree ConsensusTopology(const TreeSummary& summary, double p = 0.5);

// Each reads the sample once. `tree` is on the sample's tips, and rooted if the sample is.
Frequency TopologyFrequency(const TreeSample& sample, const Tree& tree);
// Each set of distinct tips is a clade or, in an unrooted sample, one side of a split.
std::vector<Frequency> CladeFrequencies(const TreeSample& sample,
                                        std::span<const std::vector<int>> clades);

}  // namespace coppice

#endif  // CORE_SUMMARY_TREE_SUMMARY_H_
