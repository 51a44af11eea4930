#ifndef CORE_MOVES_CLADE_MEMORY_H_
#define CORE_MOVES_CLADE_MEMORY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/summary/flat_tree.h"
#include "core/summary/key_index.h"

namespace coppice {

// What warm-up saw of each split or clade: where to fit its length or age, and how often it is
// worth trying to break.
class CladeMemory {
 public:
  struct Entry {
    void Fields(auto& archive) { archive(typical, nni_chance); }
    double typical = 0;  // A length or an age; 0 if unknown.
    double nni_chance = 1;
  };

  void Learn(std::span<const FlatTree> trees, uint64_t all_tips);
  const Entry& Find(uint64_t key) const {
    const int id = index_.Find(key);
    return id == kNone ? unseen_ : entries_[id];
  }
  void Fields(auto& archive) { archive(index_, entries_, unseen_); }

 private:
  KeyIndex index_;
  std::vector<Entry> entries_;
  Entry unseen_;
};

// The key of a node, as Posterior::SplitKey gives it.
inline uint64_t NodeKey(const FlatTree& tree, int node, uint64_t all_tips) {
  if (node > tree.num_tips) return tree.splits[node - tree.num_tips - 1];
  if (node == tree.num_tips) return tree.rooted ? all_tips : all_tips ^ TipKey(0);
  return node == 0 && !tree.rooted ? all_tips ^ TipKey(0) : TipKey(node);
}

}  // namespace coppice

#endif  // CORE_MOVES_CLADE_MEMORY_H_
