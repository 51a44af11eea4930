#include "core/mcmc/chain.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/moves/sweep.h"
#include "core/moves/tree_size.h"

namespace coppice {
namespace {

constexpr int kParsimonySites = 1024;
constexpr int kClockSteps = 3, kGlides = 2;

int TakeDue(double& due, double rate) {
  due += rate;
  const int count = static_cast<int>(due);
  due -= count;
  return count;
}

}  // namespace

Arena::Arena(const Model& model)
    : target(model),
      parsimony(target, kParsimonySites, nullptr),
      blocks(ParameterBlock::AllOf(target)) {}

Chain Arena::NewChain(State state, const Random& random) const {
  Chain chain{
      .state = std::move(state), .random = random, .steps = std::vector<double>(kClockSteps, 0.1)};
  for (const ParameterBlock& block : blocks)
    std::ranges::copy(block.FirstSteps(), std::back_inserter(chain.steps));
  return chain;
}

Tuning Arena::NewTuning() const {
  const Model& model = target.model();
  Tuning tuning{.shapes = std::vector<Ellipsoid>(blocks.size())};
  tuning.schedule.interchanges = !model.fixed_topology;
  tuning.schedule.regrafts =
      model.fixed_topology || model.num_taxa < (target.dated() ? 3 : 5) ? 0 : model.num_taxa;
  if (!target.polytomies()) tuning.schedule.hops = tuning.schedule.regrafts;
  return tuning;
}

Walker::Walker(const Arena& arena, int threads)
    : arena_(arena),
      pool_(threads > 1 ? std::make_unique<ThreadPool>(threads) : nullptr),
      posterior_(arena.target, pool_.get()),
      regrafter_(arena.parsimony, arena.target.model().num_taxa) {}

double Walker::Bytes(const Model& model) {
  const double taxa = model.num_taxa;
  double bytes = 8 * taxa * taxa;  // A start tree's distances.
  for (const Part& part : model.parts) {
    const double rows =
        part.patterns.num_states * std::max(part.substitution.spec().gamma_categories, 1);
    bytes += 8 * taxa *
             ((rows + 2) * (part.patterns.size() + kLanes) +
              8 * rows * (part.patterns.num_states + kLanes));
  }
  return bytes;
}

void Walker::Begin(const Chain& chain) {
  posterior_.Load(chain.state, chain.power);
  log_proposal_ = kNaN;
}

void Walker::Repeat(Chain& chain, MoveKind kind, double rate, absl::FunctionRef<bool()> move) {
  const int count = TakeDue(chain.due[kind], rate);
  if (count == 0) return;
  const int64_t start = posterior_.work();
  Tally& tally = chain.tallies[kind];
  for (int i = 0; i < count; ++i) {
    ++tally.tried;
    if (move()) ++tally.accepted;
    posterior_.CountWork(20);
  }
  tally.work += static_cast<double>(posterior_.work() - start);
}

void Walker::Iterate(Chain& chain, const Tuning& tuning, Phase phase) {
  const MoveContext context{
      posterior_,
      chain.random,
      tuning.memory,
      phase,
      phase == Phase::kAdapt && Learnable(arena_.target) ? &chain.near_misses : nullptr,
      tuning.counts.empty() ? nullptr : &tuning.counts};
  const bool sweep = TakeDue(chain.due[kSweep], tuning.schedule.sweeps) > 0;
  if (sweep) SweepInTurn(context, chain, tuning.schedule);
  // Whole trees stand in for a sweep, but not for moves on the parameters.
  if (sweep || arena_.target.has_numbers()) {
    Repeat(chain, kNumbers, tuning.schedule.numbers, [&] {
      UpdateNumbers(context, chain, tuning);
      return true;
    });
  }
  if (!tuning.trees.empty()) {
    ProposeWholeTrees(context, tuning.trees,
                      TakeDue(chain.due[kWholeTree], tuning.schedule.whole_trees),
                      chain.tallies[kWholeTree]);
  }
}

void Walker::SweepInTurn(const MoveContext& context, Chain& chain, const Schedule& schedule) {
  const auto own_work = [&] {
    return static_cast<double>(posterior_.work()) - chain.tallies[kRegraft].work -
           chain.tallies[kHop].work;
  };
  const double start = own_work();
  if (schedule.given_rates > 0 && posterior_.CanDrawSiteRates() &&
      chain.random.Uniform() > Schedule::kTurnsOverAllRates) {
    posterior_.GivenSiteRates(chain.random, [&] {
      for (int i = 0; i < schedule.given_rates; ++i) SweepAndMoveSubtrees(context, chain, schedule);
    });
  } else {
    SweepAndMoveSubtrees(context, chain, schedule);
  }
  if (context.tree().rooted && !context.tree().dated() && schedule.interchanges) {
    for (int i = 0; i < 4; ++i) MoveRoot(context);
  }
  chain.tallies[kSweep].work += own_work() - start;
  log_proposal_ = kNaN;
}

// A subtree moves when the sweep is at it, as the partials then point its way.
void Walker::SweepAndMoveSubtrees(const MoveContext& context, Chain& chain,
                                  const Schedule& schedule) {
  const double nodes = context.tree().num_nodes();
  Sweep(context, schedule.interchanges, chain.tallies[kSweep], [&](int node) {
    Repeat(chain, kRegraft, schedule.regrafts / nodes,
           [&] { return regrafter_.Propose(context, node); });
    Repeat(chain, kHop, schedule.hops / nodes, [&] { return hopper_.Propose(context, node); });
  });
  ++chain.sweeps_made;
}

void Walker::UpdateNumbers(const MoveContext& given, Chain& chain, const Tuning& tuning) {
  // These are random walks, which cannot stick, and so they keep their Hastings ratios in a climb.
  MoveContext context = given;
  log_proposal_ = kNaN;
  if (context.phase == Phase::kClimb) context.phase = Phase::kAdapt;
  const Target& target = arena_.target;
  const Model& model = target.model();
  // Glides do most of what these walks do.
  const auto walk = [&](auto move, double& step) {
    for (int i = context.counts == nullptr ? 3 : 1; i > 0; --i)
      context.Adapt(step, move(context, step), 3);
  };
  if (target.dated()) UpdateTipAges(context);
  for (int i = 0; context.counts != nullptr && i < kGlides; ++i)
    glider_.Propose(context, tuning.usual_sd, chain.glide);
  if (target.dated() && target.has_numbers()) walk(StretchTime, chain.steps[0]);
  if (target.relaxed() && target.sampled(model.rate)) walk(ShiftRates, chain.steps[1]);
  if (target.sampled(model.rate_sd)) walk(SpreadRates, chain.steps[2]);

  std::span<double> steps = std::span(chain.steps).subspan(kClockSteps);
  for (size_t i = 0; i < arena_.blocks.size(); ++i) {
    const size_t size = arena_.blocks[i].num_steps();
    // Long glides leave little to do for a block of the clock rate and the tree's size.
    const bool glided = context.counts != nullptr && arena_.blocks[i].only_clock() &&
                        context.random.Uniform() < 0.85 * chain.glide.reach;
    if (!glided) arena_.blocks[i].Update(context, tuning.shapes[i], steps.first(size));
    steps = steps.subspan(size);
  }
}

void Walker::ProposeWholeTrees(const MoveContext& context, const TreeDistribution& trees, int count,
                               Tally& tally) {
  if (count == 0) return;
  const int64_t start = posterior_.work(),
                drawing = 100 * static_cast<int64_t>(context.tree().num_nodes());
  const double covariate = Covariate(arena_.target, posterior_.state().values);
  if (std::isnan(log_proposal_))
    log_proposal_ = trees.LogDensity(context.tree(), covariate, scratch_);
  // No proposal could return to a tree that the distribution lacks.
  if (!(log_proposal_ > -kInfinity)) {
    tally.tried += count;
    tally.impossible += count;
    return;
  }
  for (int i = 0; i < count; ++i) {
    posterior_.CountWork(drawing);
    const double log_density =
        trees.Draw(context.tree(), covariate, context.random, scratch_, proposal_);
    if (std::isnan(log_density)) continue;
    posterior_.ReplaceTree(proposal_);
    if (!context.Decide(log_proposal_ - log_density)) continue;
    log_proposal_ = log_density;
    ++tally.accepted;
  }
  tally.tried += count;
  tally.work += static_cast<double>(posterior_.work() - start);
}

}  // namespace coppice
