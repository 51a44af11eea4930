#ifndef CORE_TREE_TREE_H_
#define CORE_TREE_TREE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/random/random.h"

namespace coppice {

inline constexpr int kNone = -1;

// A rooted or unrooted, binary or multifurcating tree, with or without ages. Nodes
// [0, num_tips) are the tips, in the order of a list of taxa kept elsewhere. An edge is named by
// the node below it. A binary unrooted tree hangs from a node with three children, or two if it has
// two tips.
struct Tree {
  Tree() = default;
  // Tips alone, not yet joined.
  Tree(int tips, bool is_rooted);

  int num_nodes() const { return static_cast<int>(parent.size()); }
  bool IsTip(int node) const { return node < num_tips; }
  bool dated() const { return !age.empty(); }
  int NumChildren(int node) const;
  // The next child of the same parent, going round.
  int Sibling(int node) const {
    return next_sibling[node] != kNone ? next_sibling[node] : first_child[parent[node]];
  }
  // The next node in preorder, or kNone after the last.
  int NextPreorder(int node) const {
    if (first_child[node] != kNone) return first_child[node];
    while (node != kNone && next_sibling[node] == kNone) node = parent[node];
    return node == kNone ? kNone : next_sibling[node];
  }
  int FirstPostorder() const { return Deepest(root); }
  int NextPostorder(int node) const {
    return next_sibling[node] != kNone ? Deepest(next_sibling[node]) : parent[node];
  }
  std::vector<int> Preorder() const;
  std::vector<int> Postorder() const;
  double TotalLength() const;
  // Each node's distance from the root.
  std::vector<double> Depths() const;

  // A new node, joined to nothing.
  int AddNode();
  // Makes a node without a parent the last child of `to`.
  void Attach(int node, int to);
  void Detach(int node);
  // Puts `node`, which has no parent, in the place of `old`, which may be the root.
  void Replace(int old, int node);
  // Gives two nodes, neither above the other, each other's place.
  void Exchange(int a, int b);
  void SetLengthsFromAges();

  bool operator==(const Tree&) const = default;
  void Fields(auto& archive) {
    archive(num_tips, root, rooted, parent, first_child, next_sibling, length, age, rate);
  }

  int num_tips = 0;
  int root = kNone;
  bool rooted = false;
  std::vector<int> parent, first_child, next_sibling;
  std::vector<double> length;  // 0 at the root; NaN where a file gave none.
  std::vector<double> age;     // Time before the latest tip. Empty without a clock.
  std::vector<double> rate;    // Each edge's multiple of the clock rate. Empty unless relaxed.

 private:
  int Deepest(int node) const {
    while (first_child[node] != kNone) node = first_child[node];
    return node;
  }
};

// A set of tips is keyed by the XOR of these.
constexpr uint64_t TipKey(int tip) { return Mix(static_cast<uint64_t>(tip)); }
uint64_t CladeKey(std::span<const int> tips);
// The key of the tips below each node.
void CladeKeys(const Tree& tree, std::vector<uint64_t>& keys);

}  // namespace coppice

#endif  // CORE_TREE_TREE_H_
