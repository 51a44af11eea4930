#ifndef CORE_MOVES_CLADE_MEMORY_H_
#define CORE_MOVES_CLADE_MEMORY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/moves/hump.h"
#include "core/summary/flat_tree.h"
#include "core/summary/key_index.h"

namespace coppice {

// What warm-up saw of each split or clade: how often it held, and its length or age.
class CladeMemory {
 public:
  struct Entry {
    void Fields(auto& archive) { archive(typical, shape, weight, uncertain); }
    Hump Length() const { return Hump::Gamma(shape, typical); }
    double typical = 0;      // The mean length or age; 0 if unknown.
    double shape = 1.3;      // Of a gamma distribution for the length; this suits a rare split.
    double weight = 1;       // The root of its frequency, but never zero.
    bool uncertain = false;  // Seen, but not always.
  };

  void Learn(std::span<const FlatTree> trees, uint64_t all_tips);
  const Entry& Find(uint64_t key) const {
    const int id = index_.Find(key);
    return id == kNone ? unseen_ : entries_[id];
  }
  bool Knows(uint64_t key) const { return index_.Find(key) != kNone; }
  // How often two splits met at a node. The third split there is a ^ b.
  double JointFrequency(uint64_t a, uint64_t b) const {
    const int id = joint_index_.Find(Mix(a) + Mix(b) + Mix(a ^ b));
    return id == kNone ? 0 : joint_frequencies_[id];
  }
  // The mean number of uncertain splits in a tree.
  double uncertain_splits() const { return uncertain_splits_; }
  // The greatest mean length of a split that is in real doubt; 0 if none is.
  double longest_in_doubt() const { return longest_in_doubt_; }
  void Fields(auto& archive) {
    archive(index_, joint_index_, entries_, joint_frequencies_, unseen_, uncertain_splits_,
            longest_in_doubt_);
  }

 private:
  void CountJoints(std::span<const FlatTree> trees, uint64_t all_tips);

  KeyIndex index_, joint_index_;
  std::vector<double> joint_frequencies_;
  std::vector<Entry> entries_;
  Entry unseen_;
  double uncertain_splits_ = 0, longest_in_doubt_ = 0;
};

// The key of a node, as Posterior::SplitKey gives it.
inline uint64_t NodeKey(const FlatTree& tree, int node, uint64_t all_tips) {
  if (node > tree.num_tips) return tree.splits[node - tree.num_tips - 1];
  if (node == tree.num_tips) return tree.rooted ? all_tips : all_tips ^ TipKey(0);
  return node == 0 && !tree.rooted ? all_tips ^ TipKey(0) : TipKey(node);
}

}  // namespace coppice

#endif  // CORE_MOVES_CLADE_MEMORY_H_
