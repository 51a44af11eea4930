#include "core/moves/hop.h"

#include <algorithm>
#include <numeric>

namespace coppice {
namespace {

// A valley is below this share of the lower of its two sides. Other hops keep this much weight.
constexpr double kValley = 0.2, kPlainWeight = 0.03;
constexpr int kPlaceWork = 80;

}  // namespace

void Hopper::Survey(const MoveContext& context, int subtree) {
  const Tree& tree = context.tree();
  const CladeMemory& memory = context.memory;
  const uint64_t mover = context.posterior.SplitKey(subtree);
  const int joint = tree.parent[subtree], left = tree.Sibling(subtree);
  const double here = memory.JointFrequency(mover, context.posterior.SplitKey(left));
  places_.assign(1, {left, kNone, false, here, kInfinity});
  chances_.assign(1, 0);
  context.posterior.CountWork(2 * int64_t{kPlaceWork});
  if (here == 0) return;

  // A subtree that passes an edge changes sides in its split. Warm-up must have seen both forms.
  const auto reach = [&](int edge, int previous, bool upward) {
    const uint64_t key = context.posterior.SplitKey(edge);
    if (edge == tree.root || !memory.Knows(key ^ mover) || !memory.Knows(key)) return;
    if (tree.dated() && ParentAge(tree, edge) <= tree.age[subtree]) return;
    const Place& before = places_[previous];
    const double valley = previous == 0 ? kInfinity : std::min(before.valley, before.frequency);
    places_.push_back({edge, previous, upward, memory.JointFrequency(mover, key), valley});
  };
  for (int i = 0; i < places_.size(); ++i) {
    const int edge = places_[i].edge;
    if (!places_[i].upward) {
      for (int child = tree.first_child[edge]; child != kNone; child = tree.next_sibling[child])
        reach(child, i, false);
    }
    if (i > 0 && !places_[i].upward) continue;
    const int from = i == 0 ? joint : edge;
    for (int other = tree.Sibling(from); other != from; other = tree.Sibling(other))
      reach(other, i, false);
    reach(tree.parent[from], i, true);
  }
  context.posterior.CountWork(kPlaceWork * std::ssize(places_));

  for (const Place& place : std::span(places_).subspan(1)) {
    const bool valley = place.valley < kValley * std::min(here, place.frequency);
    chances_.push_back(place.valley == kInfinity ? 0
                                                 : place.frequency * (valley ? 1 : kPlainWeight));
  }
  const double total = std::max(std::accumulate(chances_.begin(), chances_.end(), 0.0), here / 2);
  for (double& chance : chances_) chance /= total;
}

double Hopper::ChanceOf(int edge) const {
  const auto place = std::ranges::find(places_, edge, &Place::edge);
  return place == places_.end() ? 0 : chances_[place - places_.begin()];
}

bool Hopper::Propose(const MoveContext& context, int subtree) {
  const Tree& tree = context.tree();

  if (subtree == tree.root || tree.parent[subtree] == tree.root) return false;
  Survey(context, subtree);
  double u = context.random.Uniform();
  for (int place = 1; place < places_.size(); ++place) {
    u -= chances_[place];
    if (u < 0) return Land(context, subtree, place);
  }
  return false;
}

bool Hopper::Land(const MoveContext& context, int subtree, int there) {
  const Tree& tree = context.tree();
  Posterior& posterior = context.posterior;
  const int joint = tree.parent[subtree], left = places_[0].edge;
  double log_hastings = -Log(chances_[there]);
  if (tree.dated()) {
    log_hastings += context.FitAge(joint).LogDensity(tree.age[joint]);
  } else {
    edges_.assign({subtree, joint});
    for (int place = there; place != kNone; place = places_[place].previous)
      edges_.push_back(places_[place].edge);
    for (const int edge : edges_)
      log_hastings += context.Recall(edge).Length().LogDensity(tree.length[edge]);
  }

  posterior.Regraft(subtree, places_[there].edge);
  Survey(context, subtree);
  log_hastings += Log(ChanceOf(left));
  if (tree.dated()) return context.DecideWithAge(joint, log_hastings);
  for (const int edge : edges_) {
    const Hump hump = context.Recall(edge).Length();
    posterior.SetLength(edge, hump.Draw(context.random));
    log_hastings -= hump.LogDensity(tree.length[edge]);
  }
  return context.DecideTopology(log_hastings);
}

}  // namespace coppice
