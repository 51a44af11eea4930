#ifndef CORE_SUMMARY_FLAT_TREE_H_
#define CORE_SUMMARY_FLAT_TREE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/tree/tree.h"

namespace coppice {

// A view of a tree in the one numbering that its topology has. The root is node `num_tips`, and an
// inner node comes after its parent. An unrooted tree hangs from the neighbour of tip 0, so a
// split's key is that of its side without tip 0.
struct FlatTree {
  int num_nodes() const { return static_cast<int>(parent.size()); }
  double Length(int node) const {
    if (age.empty()) return length[node];
    return node == num_tips ? 0 : age[parent[node]] - age[node];
  }
  // Of an inner node, in increasing order.
  std::vector<int> TipsBelow(int node) const;
  // Reuses the storage of `tree`.
  void ToTree(Tree& tree) const;

  int num_tips = 0;
  bool rooted = false;
  uint64_t topology = 0;
  std::span<const int> parent;
  std::span<const uint64_t> splits;  // The key of node num_tips + 1 + i.
  std::span<const double> length;    // Empty if there are ages.
  std::span<const double> age, rate;
  double clock_rate = 1;  // Multiplies `rate`.
};

// Turns trees of two or more tips into FlatTrees. Inner edges of length zero and nodes with only
// two neighbours, other than a rooted tree's root, are left out.
class Flattener {
 public:
  // Valid until the next call.
  FlatTree operator()(const Tree& tree);

 private:
  FlatTree Flatten(const Tree& tree);
  void Renumber(const Tree& tree);
  FlatTree Gather(const Tree& tree);

  std::vector<int> last_parent_;  // The input that the numbering below is for.
  int last_tips_ = 0;
  bool last_rooted_ = false;
  uint64_t topology_ = 0;
  std::vector<int> up_, number_;      // By the input's nodes.
  std::vector<int> source_, parent_;  // By ours. `source_` is the input node that has the edge.
  std::vector<uint64_t> keys_;
  std::vector<double> values_;
};

// Equal for trees of equal topology.
uint64_t TopologyKey(const Tree& tree);

// Of an unrooted split given by one side in increasing order, the smaller side; on a tie, that one.
std::vector<int> SmallerSide(std::vector<int> tips, int num_tips);

// The key under which FlatTree lists a clade or, if not `rooted`, a split given by either side.
uint64_t SplitKey(std::span<const int> tips, int num_tips, bool rooted);

}  // namespace coppice

#endif  // CORE_SUMMARY_FLAT_TREE_H_
