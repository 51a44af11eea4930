#ifndef CORE_MOVES_MOVE_CONTEXT_H_
#define CORE_MOVES_MOVE_CONTEXT_H_

#include <algorithm>
#include <cstdint>

#include "core/moves/clade_memory.h"
#include "core/moves/edge_counts.h"
#include "core/moves/hump.h"
#include "core/posterior/posterior.h"
#include "core/random/random.h"
#include "core/summary/draws.h"

namespace coppice {

struct Tally {
  void Fields(auto& archive) { archive(tried, accepted, work, impossible); }
  Tally& operator+=(const Tally& other) {
    tried += other.tried;
    accepted += other.accepted;
    work += other.work;
    impossible += other.impossible;
    return *this;
  }
  double tried = 0, accepted = 0, work = 0;
  double impossible = 0;  // Of those tried, the moves that could not be proposed and cost nothing.
};

enum class Phase : uint8_t {
  kClimb,   // Hastings ratios are left out, so that a poor start cannot hold a chain.
  kAdapt,   // Step sizes change.
  kFrozen,  // Every move leaves the posterior as it is.
};

// What every move works with.
struct MoveContext {
  const Tree& tree() const { return posterior.tree(); }
  const Model& model() const { return posterior.target().model(); }
  double LogRatio(double log_hastings) const {
    return posterior.LogRatio(phase == Phase::kClimb ? 0 : log_hastings);
  }
  bool Decide(double log_hastings) const {
    return posterior.Settle(LogRatio(log_hastings), random);
  }
  // Decide, for a change of topology.
  bool DecideTopology(double log_hastings) const;
  // The same, once a node that has moved has drawn a new age.
  bool DecideWithAge(int node, double log_hastings) const;
  const CladeMemory::Entry& Recall(int node) const { return memory.Find(posterior.SplitKey(node)); }

  // Proposals that depend on the rest of the state, and not on the length, age or rate itself.
  Hump FitLength(int edge) const;
  // A `rough` fit uses the counts, if there are any, and no likelihood.
  Hump FitAge(int node, bool rough = false) const;
  Hump FitRate(int edge, bool rough) const;

  // A step of unit variance that avoids zero (Yang and Rodriguez 2013).
  double Step() const {
    const double hump = random.Coin() ? 0.95 : -0.95;
    return hump + 0.3122 * random.Normal();
  }
  // Nudges a step size toward an acceptance rate of one third.
  void Adapt(double& step, bool accepted, double largest = 20) const {
    if (phase != Phase::kFrozen)
      step = std::clamp(step * (accepted ? 1.21 : 1 / 1.1), 1e-6, largest);
  }

  Posterior& posterior;
  Random& random;
  const CladeMemory& memory;
  Phase phase = Phase::kFrozen;
  // If given, takes the rejected trees that were nearly accepted, each with its chance of that
  // and its Covariate. They show warm-up many more topologies than the chains visit.
  RunDraws* near_misses = nullptr;
  const EdgeCounts* counts = nullptr;
};

// What the learned ages are conditioned on; NaN if nothing.
double Covariate(const Target& target, const std::vector<double>& values);

// The ages between which an inner node may lie.
inline double OlderChildAge(const Tree& tree, int node) {
  const int first = tree.first_child[node];
  return std::max(tree.age[first], tree.age[tree.next_sibling[first]]);
}
inline double ParentAge(const Tree& tree, int node) {
  return node == tree.root ? kInfinity : tree.age[tree.parent[node]];
}

}  // namespace coppice

#endif  // CORE_MOVES_MOVE_CONTEXT_H_
