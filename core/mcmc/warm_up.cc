#include "core/mcmc/warm_up.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/mcmc/local_fits.h"

namespace coppice {
namespace {

constexpr int64_t kClimbLength = 3, kShortestHalved = 96, kLongestStage = int64_t{1} << 15,
                  kMostDraws = 1024;
constexpr int kLastScoutingStage = 2, kMostGivenRates = 8;
constexpr double kSlowIterations = 12;  // For each effective draw.
constexpr double kProbes = 12, kScoutsNumbers = 0.34;
// For each iteration. Only sweeps find new clades.
constexpr double kLeastSweeps = 0.15;

// A chain this far below the best is on a local peak of no weight.
double Hopeless(const Chain& chain) { return 15 + 2 * std::sqrt(chain.state.tree.num_nodes()); }

}  // namespace

int WarmUp::ScoutsFor(const Model& model) {
  return model.fixed_topology ? 0 : PeaksLikely(model) ? 24 : 8;
}

absl::StatusOr<WarmUp> WarmUp::Start(Ensemble& ensemble, uint64_t seed, int chains, double goal,
                                     int scouts) {
  WarmUp warm_up;
  ASSIGN_OR_RETURN(warm_up.chains, ensemble.Start(seed, std::max(chains, scouts)));
  warm_up.tuning = ensemble.arena().NewTuning();
  warm_up.draws = ensemble.NoDraws(std::max(chains, scouts));
  warm_up.survivors = chains;
  // Scouts look for topologies, and a local fit finds the parameters for all of them.
  if (warm_up.scouting() && ensemble.target().has_numbers() && !ensemble.target().dated())
    warm_up.tuning.schedule.numbers = kScoutsNumbers;
  warm_up.goal = goal;
  warm_up.length = kClimbLength;
  // A guess on the high side, so that the first round is not too long.
  double entries = 0;
  for (int part = 0; part < ensemble.target().model().parts.size(); ++part) {
    const SiteBlocks& sites = ensemble.target().sites(part);
    entries += (sites.blocks + 10) * Square(sites.num_states);
  }
  warm_up.work_per_iteration = 400 * entries * ensemble.target().model().num_taxa;
  return warm_up;
}

void WarmUp::Step(Ensemble& ensemble) {
  // A long stage may end halfway.
  const bool may_halve = length >= kShortestHalved && !insist && done < length / 2;
  const int64_t to = std::min(may_halve ? length / 2 : length,
                              done + Ensemble::RoundLength(work_per_iteration, chains.size()));
  work_per_iteration =
      ensemble.Advance(chains, tuning, stage == 0 ? Phase::kClimb : Phase::kAdapt, done, to, draws);
  done = to;
  if (may_halve && done == length / 2 && Suffices(ensemble)) length = done;
  if (done == length) EndStage(ensemble);
}

bool WarmUp::Suffices(const Ensemble& ensemble) {
  if (stage <= 1 || scouting() || static_cast<double>(done * chains.size()) < goal) return false;
  verdict = Judge(draws, goal, ensemble.target().model().taxa);
  return verdict.runs_agree && verdict.min_ess >= goal;
}

absl::Status WarmUp::Finish(Ensemble& ensemble, absl::FunctionRef<bool()> stopped) {
  while (!finished) {
    if (stopped()) return absl::CancelledError("Interrupted.");
    Step(ensemble);
  }
  return absl::OkStatus();
}

absl::Status WarmUp::InRounds(int64_t from, int64_t to, absl::FunctionRef<bool()> stopped,
                              absl::FunctionRef<void(int64_t, int64_t)> round) const {
  const int64_t step = Ensemble::RoundLength(work_per_iteration, chains.size());
  for (; from < to; from += step) {
    if (stopped()) return absl::CancelledError("Interrupted.");
    round(from, std::min(to, from + step));
  }
  return absl::OkStatus();
}

void WarmUp::EndStage(Ensemble& ensemble) {
  const bool enough = Suffices(ensemble);
  const double sweeps = tuning.schedule.sweeps;
  const bool scouted = stage == kLastScoutingStage && scouting();
  if (scouted) EndScouting();
  Learn(ensemble);
  // A schedule that has just come to rely on whole trees is tried first, once.
  on_trial = enough && !on_trial && !finds.empty() && tuning.schedule.sweeps <= sweeps / 8;
  finished = (enough && !on_trial) || length >= kLongestStage;
  if (finished) {
    recent.clear();
  } else {
    if (stage > 1 && !scouted) ReplaceLaggards();
    BeginStage(ensemble, false);
  }
}

void WarmUp::Prolong(Ensemble& ensemble) { BeginStage(ensemble, true); }

void WarmUp::Reopen(Ensemble& ensemble, Draws more) {
  recent = std::exchange(draws, std::move(more)).runs;
  Learn(ensemble);
  Prolong(ensemble);
}

void WarmUp::BeginStage(Ensemble& ensemble, bool whole) {
  insist = whole;
  finished = false;
  recent = draws.runs;
  tuning.schedule.sweeps = std::max(tuning.schedule.sweeps, kLeastSweeps);
  earlier = std::exchange(draws, ensemble.NoDraws(static_cast<int>(chains.size())));
  ++stage;
  // A tree that mixes slowly needs its sites' rates drawn less often.
  int& given_rates = tuning.schedule.given_rates;
  const bool slow =
      stage > kLastScoutingStage + 1 && verdict.tree_ess > 0 &&
      static_cast<double>(length * chains.size()) > kSlowIterations * verdict.tree_ess;
  if (slow && given_rates > 0 && given_rates < kMostGivenRates) {
    given_rates *= 2;
  } else {
    length *= 2;
  }
  done = 0;
  draws.iterations_per_draw = static_cast<int>(std::max<int64_t>(length / kMostDraws, 1));
}

void WarmUp::Learn(Ensemble& ensemble) {
  // The first stages still climb, so only the next learns from them.
  const bool settled = stage > kLastScoutingStage;
  if (!settled) recent.clear();
  near_misses.erase(near_misses.begin(), near_misses.end() - (settled ? std::ssize(chains) : 0));
  recent.insert(recent.end(), draws.runs.begin(), draws.runs.end());
  const Target& target = ensemble.target();
  tuning.LearnShapes(target, ensemble.arena().blocks, recent);
  FitShapesLocally(ensemble, chains[0], recent, settled, tuning);
  if (stage > 0) LearnCounts(ensemble, recent, tuning);
  if (settled) recent.insert(recent.end(), finds.begin(), finds.end());
  for (Chain& chain : chains) {
    near_misses.push_back(std::exchange(chain.near_misses, {}));
    while (near_misses.back().size() > 24 + length / 2) near_misses.back().KeepEveryOther();
  }
  tuning.LearnClades(target, recent);
  if (stage > 0 && !scouting() && Learnable(target)) tuning.LearnTrees(target, recent, near_misses);

  TuneSchedule(ensemble);
  int& given_rates = tuning.schedule.given_rates;
  given_rates =
      SuitsDrawnRates(target, tuning.memory, chains[0].state) ? std::max(given_rates, 1) : 0;
}

void WarmUp::TuneSchedule(Ensemble& ensemble) {
  Tallies tallies;
  double sweeps = 0;
  const auto collect = [&] {
    for (Chain& chain : chains) {
      for (int kind = 0; kind < kMoveKinds; ++kind)
        tallies[kind] += std::exchange(chain.tallies[kind], {});
      sweeps += std::exchange(chain.sweeps_made, 0);
    }
  };
  collect();
  const Tally before = tallies[kWholeTree];
  if (!tuning.trees.empty()) {
    // A sweep comes first, as the chains now stand on trees that were learned from.
    tuning.schedule.sweeps = 1;
    tuning.schedule.whole_trees = kProbes;
    ensemble.Advance(chains, tuning, Phase::kAdapt, 0, 1, [](int, int64_t, Posterior&) {});

    collect();
  }
  const Tally probe{tallies[kWholeTree].tried - before.tried,
                    tallies[kWholeTree].accepted - before.accepted};
  tuning.schedule.Tune(tallies, probe, sweeps, ensemble.target());
  // Under a clock this pays at once. Otherwise the stage after scouting misleads, by its poor
  // shapes.
  const int first_judged = kLastScoutingStage + (ensemble.target().dated() ? 1 : 2);
  if (ensemble.target().has_numbers() && stage >= first_judged && verdict.min_ess > 0) {
    // The least of many estimates falls well short of the draws, even if those are independent.
    const double ample = 0.3 * static_cast<double>(length * std::ssize(chains));
    tuning.schedule.TuneNumbers(tallies, sweeps,
                                std::min(verdict.tree_ess, ample) / verdict.parameter_ess);
  }
  if (scouting()) {
    tuning.schedule.hops = 0;
  } else if (tuning.schedule.hops == 0) {
    tuning.schedule.hops = ensemble.arena().NewTuning().schedule.hops;
  }
}

std::vector<double> WarmUp::Lags() const {
  std::vector<double> lags;
  for (const RunDraws& run : draws.runs) {
    Regression heights;
    for (int draw = run.size() / 2; draw < run.size(); ++draw) heights.Add(1, run.Row(draw)[1]);
    lags.push_back(-heights.Mean());
  }
  const double best = std::ranges::min(lags);
  for (double& lag : lags) lag -= best;
  return lags;
}

void WarmUp::EndScouting() {
  const std::vector<double> lags = Lags();
  std::vector<RunDraws> kept;
  std::vector<Chain> leaders;
  for (size_t scout = 0; scout < chains.size(); ++scout) {
    if (lags[scout] > Hopeless(chains[scout])) continue;
    finds.push_back(kept.emplace_back(draws.runs[scout]));
    finds.back().KeepEveryOther();
    leaders.push_back(chains[scout]);
  }
  draws.runs = std::move(kept);
  tuning.schedule.numbers = 1;
  chains.resize(survivors);
  for (size_t chain = 0; chain < chains.size(); ++chain)
    chains[chain].state = leaders[chain % leaders.size()].state;
}

void WarmUp::ReplaceLaggards() {
  const std::vector<double> lags = Lags();
  const auto best = std::ranges::min_element(lags) - lags.begin();
  for (size_t chain = 0; chain < chains.size(); ++chain) {
    if (lags[chain] > Hopeless(chains[chain])) chains[chain].state = chains[best].state;
  }
}

double WarmUp::IterationsPerEffectiveDraw() const {
  return static_cast<double>(length * chains.size()) / std::max(verdict.min_ess, 1.0);
}

}  // namespace coppice
