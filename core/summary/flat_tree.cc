#include "core/summary/flat_tree.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "core/tree/reshape.h"

namespace coppice {
namespace {

bool HasNodeOfTwoEdges(const Tree& tree) {
  bool found = false;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    const int child = tree.first_child[node];
    found |= child == kNone || tree.next_sibling[child] == kNone;
  }
  return found || (!tree.rooted && tree.num_tips > 2 && tree.NumChildren(tree.root) == 2);
}

bool HasEmptyEdge(const Tree& tree) {
  int empty = tree.length[tree.root] == 0 ? -1 : 0;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) empty += tree.length[node] == 0;
  return empty > 0;
}

}  // namespace

std::vector<int> FlatTree::TipsBelow(int node) const {
  std::vector<char> below(num_nodes());
  below[node] = 1;
  for (int inner = node + 1; inner < num_nodes(); ++inner) below[inner] = below[parent[inner]];
  int count = 0;
  for (int tip = 0; tip < num_tips; ++tip) count += below[parent[tip]];
  std::vector<int> tips;
  tips.reserve(count);
  for (int tip = 0; tip < num_tips; ++tip) {
    if (below[parent[tip]] != 0) tips.push_back(tip);
  }
  return tips;
}

void FlatTree::ToTree(Tree& tree) const {
  tree.num_tips = tree.root = num_tips;
  tree.rooted = rooted;
  tree.parent.assign(parent.begin(), parent.end());
  tree.first_child.assign(parent.size(), kNone);
  tree.next_sibling.resize(parent.size());
  tree.next_sibling[num_tips] = kNone;
  // Children come in this order: inner nodes by number, then tips by number.
  const auto prepend = [&](int node) {
    tree.next_sibling[node] = std::exchange(tree.first_child[parent[node]], node);
  };
  for (int node = num_tips - 1; node >= 0; --node) prepend(node);
  for (int node = num_nodes() - 1; node > num_tips; --node) prepend(node);
  tree.age.assign(age.begin(), age.end());
  tree.rate.assign(rate.begin(), rate.end());
  if (age.empty()) {
    tree.length.assign(length.begin(), length.end());
  } else {
    tree.length.resize(parent.size());
    tree.SetLengthsFromAges();
  }
}

FlatTree Flattener::operator()(const Tree& tree) {
  const bool known = tree.rooted == last_rooted_ && tree.parent == last_parent_;
  if (!known && HasNodeOfTwoEdges(tree)) {
    return Flatten(Collapsed(tree.rooted ? Binary(tree) : Unrooted(tree)));
  }
  if (HasEmptyEdge(tree)) return Flatten(Collapsed(tree));
  if (!known) Renumber(tree);
  return Gather(tree);
}

FlatTree Flattener::Flatten(const Tree& tree) {
  Renumber(tree);
  return Gather(tree);
}

FlatTree Flattener::Gather(const Tree& tree) {
  const size_t nodes = parent_.size();
  values_.resize(2 * nodes);
  const double* const from = tree.dated() ? tree.age.data() : tree.length.data();
  for (size_t node = 0; node < nodes; ++node) values_[node] = from[source_[node]];
  FlatTree flat = {.num_tips = tree.num_tips,
                   .rooted = tree.rooted,
                   .topology = topology_,
                   .parent = parent_,
                   .splits = std::span(keys_).subspan(tree.num_tips + 1)};
  (tree.dated() ? flat.age : flat.length) = std::span(values_).first(nodes);
  if (!tree.rate.empty()) {
    for (size_t node = 0; node < nodes; ++node) values_[nodes + node] = tree.rate[source_[node]];
    flat.rate = std::span(values_).subspan(nodes);
  }
  return flat;
}

void Flattener::Renumber(const Tree& tree) {
  const int tips = tree.num_tips, nodes = tree.num_nodes();
  last_parent_ = up_ = tree.parent;
  last_rooted_ = tree.rooted;
  const int root = tree.rooted ? tree.root : tree.parent[0];
  // Turns round the edges between the new root and the old one.
  for (int node = root; node != tree.root; node = tree.parent[node]) up_[tree.parent[node]] = node;

  if (static_cast<int>(parent_.size()) != nodes || tips != last_tips_) {
    last_tips_ = tips;
    parent_.resize(nodes);
    source_.resize(nodes);
    keys_.resize(nodes);
    for (int tip = 0; tip < tips; ++tip) keys_[source_[tip] = tip] = TipKey(tip);
  }
  number_.assign(nodes, kNone);
  number_[root] = tips;
  parent_[tips] = kNone;
  source_[tips] = tree.root;
  // From each tip in turn, numbers the nodes above it that have no number yet, from the top down.
  for (int tip = 0, last = tips; tip < tips; ++tip) {
    for (int node = up_[tip]; number_[node] == kNone; node = up_[node]) ++last;
    int below = tip, node = up_[tip];
    for (int number = last; number_[node] == kNone; node = up_[node], --number) {
      source_[number] = up_[node] == tree.parent[node] ? node : up_[node];
      below = parent_[below] = number_[node] = number;
    }
    parent_[below] = number_[node];
  }

  std::fill(keys_.begin() + tips, keys_.end(), 0);
  for (int tip = 0; tip < tips; ++tip) keys_[parent_[tip]] ^= keys_[tip];
  topology_ = 0;
  for (int node = nodes - 1; node > tips; --node) {
    keys_[parent_[node]] ^= keys_[node];
    topology_ += Mix(keys_[node]);
  }
}

uint64_t TopologyKey(const Tree& tree) { return Flattener()(tree).topology; }

std::vector<int> SmallerSide(std::vector<int> tips, int num_tips) {
  if (2 * std::ssize(tips) <= num_tips) return tips;
  std::vector<int> others;
  others.reserve(num_tips - tips.size());
  std::ranges::set_difference(std::views::iota(0, num_tips), tips, std::back_inserter(others));
  return others;
}

uint64_t SplitKey(std::span<const int> tips, int num_tips, bool rooted) {
  uint64_t key = CladeKey(tips);
  if (!rooted && std::ranges::find(tips, 0) != tips.end()) {
    for (int tip = 0; tip < num_tips; ++tip) key ^= TipKey(tip);
  }
  return key;
}

}  // namespace coppice
