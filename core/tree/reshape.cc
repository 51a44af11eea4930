#include "core/tree/reshape.h"

#include <utility>

namespace coppice {
namespace {

Tree WithoutKnuckles(Tree tree) {
  while (!tree.IsTip(tree.root) && tree.NumChildren(tree.root) == 1 &&
         !tree.IsTip(tree.first_child[tree.root])) {
    const int child = tree.first_child[tree.root];
    tree.Detach(child);
    tree.root = child;
    tree.length[child] = 0;
  }
  std::vector<bool> removed(tree.num_nodes());
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    removed[node] = tree.NumChildren(node) == 1;
  }
  return WithoutNodes(tree, removed);
}

}  // namespace

void Rehang(Tree& tree, int node) {
  int below = kNone;
  double carried = 0;
  for (int at = node; at != kNone;) {
    const int above = tree.parent[at];
    if (above != kNone) tree.Detach(at);
    if (below != kNone) tree.Attach(at, below);
    std::swap(carried, tree.length[at]);
    below = std::exchange(at, above);
  }
  tree.root = node;
}

Tree WithoutNodes(const Tree& tree, const std::vector<bool>& removed) {
  Tree result(tree.num_tips, tree.rooted);
  result.age.resize(tree.dated() ? tree.num_tips : 0);
  result.rate.resize(tree.rate.empty() ? 0 : tree.num_tips);
  std::vector<int> image(tree.num_nodes()), last_child(tree.num_nodes(), kNone);
  std::vector<double> lost(tree.num_nodes(), 0);
  for (const int node : tree.Preorder()) {
    const int above = tree.parent[node];
    const double length = above == kNone ? 0 : tree.length[node] + lost[above];
    if (above != kNone && !tree.IsTip(node) && removed[node]) {
      image[node] = image[above];
      lost[node] = length;
      continue;
    }
    const int copy = image[node] = tree.IsTip(node) ? node : result.AddNode();
    result.length[copy] = length;
    if (tree.dated()) result.age[copy] = tree.age[node];
    if (!tree.rate.empty()) result.rate[copy] = tree.rate[node];
    if (above == kNone) {
      result.root = copy;
      continue;
    }
    const int to = result.parent[copy] = image[above];
    (last_child[to] == kNone ? result.first_child[to] : result.next_sibling[last_child[to]]) = copy;
    last_child[to] = copy;
  }
  return result;
}

Tree Unrooted(const Tree& tree) {
  Tree result = WithoutKnuckles(tree);
  result.rooted = false;
  result.age.clear();
  result.rate.clear();
  if (result.num_tips < 3 || result.NumChildren(result.root) != 2) return result;
  int inner = result.first_child[result.root], other = result.Sibling(inner);
  if (result.IsTip(inner)) std::swap(inner, other);
  result.length[other] += std::exchange(result.length[inner], 0);
  std::vector<bool> removed(result.num_nodes());
  removed[inner] = true;
  return WithoutNodes(result, removed);
}

Tree Binary(const Tree& tree) {
  Tree result = tree.rooted ? WithoutKnuckles(tree) : Unrooted(tree);
  for (int node = result.num_tips, end = result.num_nodes(); node < end; ++node) {
    const int allowed = node == result.root && !result.rooted ? 3 : 2;
    for (int count = result.NumChildren(node); count > allowed; --count) {
      const int first = result.first_child[node], second = result.next_sibling[first];
      const int joint = result.AddNode();
      if (result.dated()) result.age[joint] = result.age[node];
      result.Detach(second);
      result.Replace(first, joint);
      result.Attach(first, joint);
      result.Attach(second, joint);
    }
  }
  return result;
}

Tree Collapsed(const Tree& tree) {
  std::vector<bool> removed(tree.num_nodes());
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node)
    removed[node] = tree.length[node] == 0;
  return WithoutNodes(tree, removed);
}

}  // namespace coppice
