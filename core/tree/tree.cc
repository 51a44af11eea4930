#include "core/tree/tree.h"

#include <algorithm>
#include <numeric>

namespace coppice {

Tree::Tree(int tips, bool is_rooted)
    : num_tips(tips),
      rooted(is_rooted),
      parent(tips, kNone),
      first_child(tips, kNone),
      next_sibling(tips, kNone),
      length(tips, 0) {}

int Tree::NumChildren(int node) const {
  int count = 0;
  for (int child = first_child[node]; child != kNone; child = next_sibling[child]) ++count;
  return count;
}

std::vector<int> Tree::Preorder() const {
  std::vector<int> order;
  order.reserve(parent.size());
  for (int node = root; node != kNone; node = NextPreorder(node)) order.push_back(node);
  return order;
}

std::vector<int> Tree::Postorder() const {
  std::vector<int> order;
  order.reserve(parent.size());
  for (int node = FirstPostorder(); node != kNone; node = NextPostorder(node))
    order.push_back(node);
  return order;
}

std::vector<double> Tree::Depths() const {
  std::vector<double> depth(num_nodes());
  for (const int node : Preorder()) {
    if (node != root) depth[node] = depth[parent[node]] + length[node];
  }
  return depth;
}

double Tree::TotalLength() const { return std::accumulate(length.begin(), length.end(), 0.0); }

int Tree::AddNode() {
  parent.push_back(kNone);
  first_child.push_back(kNone);
  next_sibling.push_back(kNone);
  length.push_back(0);
  if (dated()) age.push_back(0);
  if (!rate.empty()) rate.push_back(1);
  return num_nodes() - 1;
}

void Tree::Attach(int node, int to) {
  int* link = &first_child[to];
  while (*link != kNone) link = &next_sibling[*link];
  *link = node;
  parent[node] = to;
}

void Tree::Detach(int node) {
  int* link = &first_child[parent[node]];
  while (*link != node) link = &next_sibling[*link];
  *link = next_sibling[node];
  parent[node] = next_sibling[node] = kNone;
}

void Tree::Replace(int old, int node) {
  int* link = old == root ? &root : &first_child[parent[old]];
  while (*link != old) link = &next_sibling[*link];
  *link = node;
  parent[node] = parent[old];
  next_sibling[node] = next_sibling[old];
  parent[old] = next_sibling[old] = kNone;
}

void Tree::Exchange(int a, int b) {
  const auto link_to = [this](int node) {
    int* link = &first_child[parent[node]];
    while (*link != node) link = &next_sibling[*link];
    return link;
  };
  std::iter_swap(link_to(a), link_to(b));
  std::swap(next_sibling[a], next_sibling[b]);
  std::swap(parent[a], parent[b]);
}

void Tree::SetLengthsFromAges() {
  for (int node = 0; node < num_nodes(); ++node) {
    length[node] = parent[node] == kNone ? 0 : age[parent[node]] - age[node];
  }
}

uint64_t CladeKey(std::span<const int> tips) {
  uint64_t key = 0;
  for (const int tip : tips) key ^= TipKey(tip);
  return key;
}

void CladeKeys(const Tree& tree, std::vector<uint64_t>& keys) {
  keys.assign(tree.num_nodes(), 0);
  for (int node = tree.FirstPostorder(); node != tree.root; node = tree.NextPostorder(node)) {
    if (tree.IsTip(node)) keys[node] = TipKey(node);
    keys[tree.parent[node]] ^= keys[node];
  }
}

}  // namespace coppice
