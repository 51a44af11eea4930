#include "core/moves/clade_memory.h"

#include <algorithm>

namespace coppice {

void CladeMemory::Learn(std::span<const FlatTree> trees, uint64_t all_tips) {
  *this = {};
  std::vector<double> counts;
  for (const FlatTree& tree : trees) {
    const bool dated = !tree.age.empty();
    for (int node = dated ? tree.num_tips : 0; node < tree.num_nodes(); ++node) {
      if (node == tree.num_tips && !dated) continue;
      const int id = index_.Insert(NodeKey(tree, node, all_tips));
      entries_.resize(index_.size());
      counts.resize(index_.size());
      entries_[id].typical += dated ? tree.age[node] : tree.length[node];
      ++counts[id];
    }
  }
  // An unseen split is like the rare ones, or failing those, like the shortest.
  double weights = 0, lengths = 0;
  const auto total = static_cast<double>(trees.size());
  for (int id = 0; id < index_.size(); ++id) {
    Entry& entry = entries_[id];
    entry.typical /= counts[id];
    entry.nni_chance = std::clamp(20 * (total + 2 - counts[id]) / total, 0.05, 1.0);
    if (entry.typical == 0) continue;
    const double weight = 1 / (counts[id] * entry.typical);
    weights += weight;
    lengths += weight * entry.typical;
  }
  if (weights > 0 && trees[0].age.empty()) unseen_.typical = lengths / weights;
}

}  // namespace coppice
