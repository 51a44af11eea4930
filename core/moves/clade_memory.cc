#include "core/moves/clade_memory.h"

#include <algorithm>
#include <cmath>

#include "core/moves/regression.h"

namespace coppice {
namespace {

constexpr double kCertain = 0.99, kDoubt = 0.05, kFewestLengths = 12;

}  // namespace

void CladeMemory::CountJoints(std::span<const FlatTree> trees, uint64_t all_tips) {
  std::vector<uint64_t> sums;
  for (const FlatTree& tree : trees) {
    sums.assign(tree.num_nodes(), 0);
    for (int node = 0; node < tree.num_nodes(); ++node) {
      if (node == tree.num_tips) continue;
      const uint64_t hash = Mix(NodeKey(tree, node, all_tips));
      sums[node] += hash;
      sums[tree.parent[node]] += hash;
    }
    if (tree.rooted) sums[tree.num_tips] += Mix(all_tips);
    for (const uint64_t sum : std::span(sums).subspan(tree.num_tips)) {
      const int id = joint_index_.Insert(sum);
      joint_frequencies_.resize(joint_index_.size());
      joint_frequencies_[id] += 1 / static_cast<double>(trees.size());
    }
  }
}

void CladeMemory::Learn(std::span<const FlatTree> trees, uint64_t all_tips) {
  *this = {};
  CountJoints(trees, all_tips);
  std::vector<Regression> seen;
  std::vector<double> summed_lengths;
  for (const FlatTree& tree : trees) {
    const bool dated = !tree.age.empty();
    for (int node = 0; node < tree.num_nodes(); ++node) {
      if (node == tree.num_tips && !dated) continue;
      const int id = index_.Insert(NodeKey(tree, node, all_tips));
      seen.resize(index_.size());
      summed_lengths.resize(index_.size());
      summed_lengths[id] += tree.Length(node);
      seen[id].Add(1, dated ? tree.age[node] : tree.length[node]);
    }
  }
  const auto total = static_cast<double>(trees.size());
  const double floor = std::max(2 / total, 2e-4);
  unseen_.weight = std::sqrt(floor);
  // An unseen split is like the rare ones, or failing those, like the shortest.
  double weights = 0, lengths = 0;
  for (const Regression& values : seen) {
    const double count = values.total_weight(), mean = values.Mean();
    if (std::min(count, total - count) > kDoubt * total)
      longest_in_doubt_ = std::max(longest_in_doubt_, summed_lengths[entries_.size()] / count);
    entries_.push_back({.typical = mean,
                        .weight = std::sqrt(count / total + floor),
                        .uncertain = count < kCertain * total});
    if (entries_.back().uncertain) uncertain_splits_ += count / total;
    if (mean == 0) continue;
    // Widened, and the more so the fewer the draws.
    if (count >= kFewestLengths && values.Variance() > 0 && trees[0].age.empty())
      entries_.back().shape =
          std::max(Square(mean) / (values.Variance() * (1.05 + 6 / count)), 1.0);
    weights += 1 / (count * mean);
    lengths += 1 / count;
  }
  if (weights > 0 && trees[0].age.empty()) unseen_.typical = lengths / weights;
}

}  // namespace coppice
