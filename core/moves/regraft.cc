#include "core/moves/regraft.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/tree/reshape.h"

namespace coppice {
namespace {

// The present place keeps this much of its weight, so a subtree with nowhere to go costs little.
constexpr double kStayWeight = 0.1;

bool RegraftWithAge(const MoveContext& context, int subtree, int onto, double log_hastings) {
  const int joint = context.tree().parent[subtree];
  log_hastings += context.FitAge(joint).LogDensity(context.tree().age[joint]);
  context.posterior.Regraft(subtree, onto);
  return context.DecideWithAge(joint, log_hastings);
}

// Two edges merge and one is cut at a uniform point; the Jacobian is the ratio of their lengths.
bool RegraftWithLength(const MoveContext& context, int subtree, int onto, double log_hastings) {
  const Tree& tree = context.tree();
  Posterior& posterior = context.posterior;
  const int joint = tree.parent[subtree], left = tree.Sibling(subtree);
  if (std::min({tree.length[subtree], tree.length[joint], tree.length[left], tree.length[onto]}) ==
      0)
    return false;
  const double merged = tree.length[joint] + tree.length[left], cut = tree.length[onto];
  const double share = context.random.Uniform();
  log_hastings += context.FitLength(subtree).LogDensity(tree.length[subtree]) + Log(cut / merged);
  posterior.Regraft(subtree, onto);
  posterior.SetLength(left, merged);
  posterior.SetLength(joint, cut * share);
  posterior.SetLength(onto, cut * (1 - share));
  const Hump hump = context.FitLength(subtree);
  const double length = hump.Draw(context.random);
  posterior.SetLength(subtree, length);
  return context.DecideTopology(log_hastings - hump.LogDensity(length));
}

}  // namespace

Regrafter::Regrafter(const SiteBits& bits, int num_tips)
    : bits_(bits),
      kernels_(KernelsFor({bits.states})),
      storage_(bits.size() * 4 * num_tips),
      below_(2 * static_cast<size_t>(num_tips)),
      above_(below_.size()) {
  for (int tip = 0; tip < num_tips; ++tip) below_[tip] = bits.Sets(tip);
}

void Regrafter::ScorePlaces(const Tree& tree, int subtree) {
  const int joint = tree.parent[subtree], left = tree.Sibling(subtree);
  uint64_t* unused = storage_.data();
  const auto merge = [&](const uint64_t* a, const uint64_t* b) {
    if (a == nullptr) return b;
    kernels_.fitch_merge(bits_.states, bits_.blocks, a, b, unused);
    return static_cast<const uint64_t*>(std::exchange(unused, unused + bits_.size()));
  };
  order_.assign(1, tree.root);
  for (size_t i = 0; i < order_.size(); ++i) {
    for (int child = tree.first_child[order_[i]]; child != kNone;
         child = tree.next_sibling[child]) {
      if (!tree.IsTip(child)) order_.push_back(child);
    }
  }
  for (auto node = order_.rbegin(); node != order_.rend(); ++node) {
    const int first = tree.first_child[*node];
    below_[*node] =
        *node == joint ? below_[left] : merge(below_[first], below_[tree.next_sibling[first]]);
  }

  places_.clear();
  costs_.clear();
  // `above` is null at the root of the remaining tree.
  const auto visit = [&](int node, const uint64_t* above) {
    if (node == joint) node = left;
    above_[node] = above;
    if (tree.dated() || above != nullptr) {
      places_.push_back(node);
      costs_.push_back(kernels_.fitch_insertion(bits_.states, bits_.blocks, below_[node],
                                                above == nullptr ? below_[node] : above,
                                                below_[subtree]));
    }
    // Under a clock the subtree cannot join an edge that is all younger than itself.
    if (!tree.IsTip(node) && !(tree.dated() && tree.age[node] <= tree.age[subtree]))
      order_.push_back(node);
  };
  order_.clear();
  visit(tree.root, nullptr);
  for (size_t i = 0; i < order_.size(); ++i) {
    const int node = order_[i];
    const auto [a, b, c] = EdgesAt(tree, node);
    const uint64_t* third = c == node ? above_[node] : below_[c];
    visit(a, merge(third, below_[b]));
    visit(b, merge(third, below_[a]));
    if (c != node) visit(c, below_[node]);
  }
}

bool Regrafter::Propose(const MoveContext& context, int subtree) {
  const Tree& tree = context.tree();

  if (subtree == tree.root || (!tree.dated() && tree.parent[subtree] == tree.root)) return false;
  ScorePlaces(tree, subtree);
  context.posterior.CountWork(static_cast<int64_t>(tree.num_nodes() + 2 * places_.size()) *
                              static_cast<int64_t>(25 + 4 * bits_.size() / kLanes));

  // Weights fall off as a power, at one of three scales: parsimony misleads on long edges.
  const double scale = std::array{0.5, 0.5, 0.15, 0.03}[context.random.Below(4)];
  const int best = std::ranges::min(costs_);
  weights_.clear();
  for (const int cost : costs_) weights_.push_back(1 / Square(Square(1 + scale * (cost - best))));
  const auto here = std::ranges::find(places_, tree.Sibling(subtree)) - places_.begin();
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0),
               weight_here = weights_[here];
  weights_[here] *= kStayWeight;
  const int there = context.random.Weighted(weights_);
  if (there == here) return false;
  const auto normaliser = [&](double own) { return total - (1 - kStayWeight) * own; };
  const double log_hastings =
      Log(weight_here * normaliser(weight_here) / (weights_[there] * normaliser(weights_[there])));
  return (tree.dated() ? RegraftWithAge : RegraftWithLength)(context, subtree, places_[there],
                                                             log_hastings);
}

void MoveRoot(const MoveContext& context) {
  const int root = context.tree().root;
  int inner = context.tree().first_child[root], other = context.tree().Sibling(inner);
  if (context.tree().IsTip(inner)) std::swap(inner, other);
  // The two edges at the root count as one, named by `other`.
  const int onto = context.random.Below(context.tree().num_nodes());
  if (context.tree().IsTip(inner) || onto == root || onto == inner) return;
  Tree& tree = context.posterior.EditTree();
  const double merged = tree.length[other] += std::exchange(tree.length[inner], 0);
  tree.Detach(inner);
  tree.Detach(other);
  tree.Attach(other, inner);
  const int above = tree.parent[onto];
  Rehang(tree, above);
  const double cut = tree.length[onto], share = context.random.Uniform();
  tree.Detach(onto);
  tree.Attach(onto, root);
  tree.Attach(above, root);
  tree.root = root;
  tree.length[onto] = cut * share;
  tree.length[above] = cut * (1 - share);
  context.Decide(Log(cut / merged));
}

}  // namespace coppice
