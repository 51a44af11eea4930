#include "core/summary/tree_summary.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/math/elementary.h"
#include "core/summary/tally.h"

namespace coppice {
namespace {

// Follows the keys with a high enough probability, and at least the `minimum` most frequent.
Tally TallyOfFrequent(const TreeSample& sample, const Census& census, double min_probability,
                      int minimum) {
  const std::vector<int64_t>& counts = census.counts();
  const double needed = min_probability * static_cast<double>(sample.size());
  int64_t cut = INT64_MAX;
  int64_t places_at_cut = 0;
  if (minimum > 0 && !counts.empty()) {
    std::vector<int64_t> top(std::min<size_t>(minimum, counts.size()));
    std::ranges::partial_sort_copy(counts, top, std::greater());
    cut = top.back();
    places_at_cut = std::ranges::count(top, cut);
  }
  Tally tally(sample);
  for (int id = 0; id < census.keys().size(); ++id) {
    const int64_t count = counts[id];
    if (static_cast<double>(count) >= needed || count > cut ||
        (count == cut && places_at_cut-- > 0)) {
      tally.Follow(census.keys().key(id), count);
    }
  }
  return tally;
}

// Keeps the first tree with the largest product of split probabilities.
class CredibilityContest {
 public:
  explicit CredibilityContest(const Census& splits, int64_t trees)
      : splits_(splits), log_trees_(Log(static_cast<double>(trees))) {
    log_counts_.reserve(splits.counts().size());
    for (const int64_t count : splits.counts()) {
      log_counts_.push_back(Log(static_cast<double>(count)));
    }
  }

  void Enter(const FlatTree& tree, Tree& best) {
    double score = 0;
    for (const uint64_t key : tree.splits) {
      const int id = splits_.keys().Find(key);
      score += (id == kNone ? 0 : log_counts_[id]) - log_trees_;
    }
    // The margin is for equal products whose sums round differently.
    if (score <= best_score_ + 1e-9) return;
    best_score_ = score;
    tree.ToTree(best);
  }

 private:
  const Census& splits_;
  double log_trees_;
  std::vector<double> log_counts_;
  double best_score_ = -kInfinity;
};

template <typename Summary>
void AddFrequencies(const Tally& tally, std::vector<Summary>& summaries) {
  std::vector<std::pair<int64_t, int>> order(summaries.size());
  for (int id = 0; id < std::ssize(summaries); ++id) {
    summaries[id].frequency = tally.Result(id);
    order[id] = {-summaries[id].frequency.count, id};
  }
  std::ranges::sort(order);
  std::vector<Summary> sorted;
  sorted.reserve(order.size());
  for (const auto& [count, id] : order) {
    if (count != 0) sorted.push_back(std::move(summaries[id]));  // Unless the pass was cut short.
  }
  summaries = std::move(sorted);
}

}  // namespace

TreeSummary SummarizeTrees(const TreeSample& sample, const SummaryLimits& limits) {
  TreeSummary summary = {
      .num_tips = sample.num_tips, .rooted = sample.rooted, .num_trees = sample.size()};
  summary.inner_nodes.resize(sample.num_tips);
  Census all_splits(sample.max_distinct), all_topologies(sample.max_distinct / 8);
  sample.for_each([&](const FlatTree& tree) {
    for (const uint64_t key : tree.splits) all_splits.Add(key);
    all_topologies.Add(tree.topology);
    ++summary.inner_nodes[tree.splits.size() + 1];
  });
  for (double& share : summary.inner_nodes) share /= static_cast<double>(summary.num_trees);

  Tally splits = TallyOfFrequent(sample, all_splits, limits.min_probability, 0);
  Tally topologies = TallyOfFrequent(sample, all_topologies, limits.min_probability,
                                     std::max(limits.min_topologies, 1));
  summary.splits.resize(splits.keys().size());
  summary.topologies.resize(topologies.keys().size());
  CredibilityContest contest(all_splits, summary.num_trees);
  sample.for_each([&](const FlatTree& tree) {
    int node = tree.num_tips;
    for (const uint64_t key : tree.splits) {
      const int id = splits.See(key);
      ++node;
      if (id == kNone) continue;
      SplitSummary& split = summary.splits[id];
      if (split.tips.empty()) split.tips = tree.TipsBelow(node);
      split.mean_length += tree.Length(node);
    }
    const int id = topologies.See(tree.topology);
    const bool first = id != kNone && summary.topologies[id].tree.root == kNone;
    if (first) tree.ToTree(summary.topologies[id].tree);
    if (first || id == kNone) contest.Enter(tree, summary.mcc);
    splits.EndDraw();
    topologies.EndDraw();
  });
  AddFrequencies(splits, summary.splits);
  AddFrequencies(topologies, summary.topologies);
  for (SplitSummary& split : summary.splits) {
    split.mean_length /= static_cast<double>(split.frequency.count);
  }
  summary.topology_counts = all_topologies.counts();
  std::ranges::sort(summary.topology_counts, std::greater());
  summary.topologies_forgotten = all_topologies.forgot();
  return summary;
}

int64_t TreeSummary::CredibleSetSize(double level) const {
  const double needed = level * static_cast<double>(num_trees) * (1 - 1e-12);
  int64_t size = 0, held = 0;
  while (size < std::ssize(topology_counts) && static_cast<double>(held) < needed) {
    held += topology_counts[size++];
  }
  return size;
}

Tree ConsensusTopology(const TreeSummary& summary, double p) {
  std::vector<const std::vector<int>*> clades;
  for (const SplitSummary& split : summary.splits) {
    const double probability = split.frequency.probability;
    if (probability > std::max(p, 0.5) || probability == 1) clades.push_back(&split.tips);
  }
  // From the largest down, each clade goes below the latest one that holds any of its tips.
  std::ranges::stable_sort(clades, std::greater(), &std::vector<int>::size);
  const int tips = summary.num_tips;
  std::vector<int> parent(tips, tips);
  parent.push_back(kNone);
  for (const std::vector<int>* clade : clades) {
    const int above = parent[clade->front()];
    for (const int tip : *clade) parent[tip] = static_cast<int>(parent.size());
    parent.push_back(above);
  }
  const std::vector<double> lengths(parent.size(), kNaN);
  Tree tree;
  FlatTree{.num_tips = tips, .rooted = summary.rooted, .parent = parent, .length = lengths}.ToTree(
      tree);
  tree.length[tree.root] = 0;
  return tree;
}

Frequency TopologyFrequency(const TreeSample& sample, const Tree& tree) {
  Tree same_kind = tree;
  same_kind.rooted = sample.rooted;
  if (!sample.rooted) same_kind.age = same_kind.rate = {};
  Tally tally(sample);
  tally.Follow(TopologyKey(same_kind));
  sample.for_each([&](const FlatTree& draw) {
    tally.See(draw.topology);
    tally.EndDraw();
  });
  return tally.Result(0);
}

std::vector<Frequency> CladeFrequencies(const TreeSample& sample,
                                        std::span<const std::vector<int>> clades) {
  Tally tally(sample);
  std::vector<int> ids;
  for (const std::vector<int>& tips : clades) {
    const bool in_every_tree =
        tips.size() <= 1 || std::ssize(tips) >= sample.num_tips - (sample.rooted ? 0 : 1);
    ids.push_back(in_every_tree ? kNone
                                : tally.Follow(SplitKey(tips, sample.num_tips, sample.rooted)));
  }
  sample.for_each([&](const FlatTree& tree) {
    for (const uint64_t key : tree.splits) tally.See(key);
    tally.EndDraw();
  });
  std::vector<Frequency> frequencies;
  frequencies.reserve(ids.size());
  for (const int id : ids) frequencies.push_back(id == kNone ? tally.Certain() : tally.Result(id));
  return frequencies;
}

}  // namespace coppice
