#ifndef CORE_MCMC_CHAIN_H_
#define CORE_MCMC_CHAIN_H_

#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/mcmc/tuning.h"
#include "core/moves/glide.h"
#include "core/moves/hop.h"
#include "core/moves/regraft.h"
#include "core/posterior/posterior.h"

namespace coppice {

// All of one chain, as a value.
struct Chain {
  void Fields(auto& archive) {
    archive(state, random, steps, glide, due, tallies, sweeps_made, power, near_misses);
  }

  State state;
  Random random;
  std::vector<double> steps;  // The sizes of the moves that adapt.
  Glider::Sizes glide;
  std::array<double, kMoveKinds> due = {};  // What fractional schedules have carried over.
  Tallies tallies;
  double sweeps_made = 0;
  RunDraws near_misses;
  double power = 1;  // Of the likelihood.
};

// What the chains on a model share beside their tuning.
struct Arena {
  explicit Arena(const Model& model);
  Chain NewChain(State state, const Random& random) const;
  Tuning NewTuning() const;

  Target target;
  SiteBits parsimony;
  std::vector<ParameterBlock> blocks;
};

// Advances one chain after another. It holds caches, and nothing that outlasts a chain's turn.
class Walker {
 public:
  // `threads` share the sites.
  Walker(const Arena& arena, int threads);

  // The memory that one needs, roughly.
  static double Bytes(const Model& model);

  void Begin(const Chain& chain);
  void Iterate(Chain& chain, const Tuning& tuning, Phase phase);
  void End(Chain& chain) const { chain.state = posterior_.state(); }

  Posterior& posterior() { return posterior_; }

 private:
  // Makes a move as often as it is due, and keeps its tally.
  void Repeat(Chain& chain, MoveKind kind, double rate, absl::FunctionRef<bool()> move);
  void SweepInTurn(const MoveContext& context, Chain& chain, const Schedule& schedule);
  void SweepAndMoveSubtrees(const MoveContext& context, Chain& chain, const Schedule& schedule);
  void UpdateNumbers(const MoveContext& context, Chain& chain, const Tuning& tuning);
  void ProposeWholeTrees(const MoveContext& context, const TreeDistribution& trees, int count,
                         Tally& tally);

  const Arena& arena_;
  std::unique_ptr<ThreadPool> pool_;
  Posterior posterior_;
  Regrafter regrafter_;
  Hopper hopper_;
  Glider glider_;
  TreeDistribution::Scratch scratch_;
  Tree proposal_;
  double log_proposal_ = kNaN;  // The learned density of the present tree, if known.
};

}  // namespace coppice

#endif  // CORE_MCMC_CHAIN_H_
