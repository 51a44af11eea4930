#include "core/mcmc/warm_up.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"

namespace coppice {
namespace {

constexpr int64_t kClimbLength = 4, kLongestStage = int64_t{1} << 15, kMostDraws = 1024;

}  // namespace

absl::StatusOr<WarmUp> WarmUp::Start(Ensemble& ensemble, uint64_t seed, int chains, double goal) {
  WarmUp warm_up;
  ASSIGN_OR_RETURN(warm_up.chains, ensemble.Start(seed, chains));
  warm_up.tuning = ensemble.arena().NewTuning();
  warm_up.draws = ensemble.NoDraws(chains);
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
  const int64_t to =
      std::min(length, done + Ensemble::RoundLength(work_per_iteration, chains.size()));
  work_per_iteration =
      ensemble.Advance(chains, tuning, stage == 0 ? Phase::kClimb : Phase::kAdapt, done, to, draws);
  done = to;
  if (done == length) EndStage(ensemble);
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
  if (stage > 1 && static_cast<double>(length * chains.size()) >= goal) {
    verdict = Judge(draws, goal, ensemble.target().model().taxa);
    finished = (verdict.runs_agree && verdict.min_ess >= goal) || length >= kLongestStage;
  }
  Learn(ensemble);
  if (finished) return;
  if (stage > 1) ReplaceLaggards();
  BeginStage(ensemble);
}

void WarmUp::Reopen(Ensemble& ensemble, Draws more) {
  earlier = std::exchange(draws, std::move(more));
  Learn(ensemble);
  finished = false;
  BeginStage(ensemble);
}

void WarmUp::BeginStage(Ensemble& ensemble) {
  earlier = std::exchange(draws, ensemble.NoDraws(static_cast<int>(chains.size())));
  ++stage;
  length *= 2;
  done = 0;
  draws.iterations_per_draw = static_cast<int>(std::max<int64_t>(length / kMostDraws, 1));
}

void WarmUp::Learn(const Ensemble& ensemble) {
  std::vector<const RunDraws*> runs;
  for (const RunDraws& run : draws.runs) runs.push_back(&run);
  if (stage > 2) {
    for (const RunDraws& run : earlier.runs) runs.push_back(&run);
  }
  const Model& model = ensemble.target().model();
  tuning.Learn(ensemble.target(), ensemble.arena().blocks, runs, stage > 1);

  Tallies tallies;
  double sweeps = 0;
  for (Chain& chain : chains) {
    for (int kind = 0; kind < kMoveKinds; ++kind)
      tallies[kind] += std::exchange(chain.tallies[kind], {});
    sweeps += std::exchange(chain.sweeps_made, 0);
  }
  tuning.schedule.Tune(tallies, sweeps, 2 * model.num_taxa);
}

// A chain far below the best is on a local peak of no weight. It starts again from the best.
void WarmUp::ReplaceLaggards() {
  std::vector<Regression> heights(chains.size());
  for (size_t chain = 0; chain < chains.size(); ++chain) {
    const RunDraws& run = draws.runs[chain];
    for (int draw = run.size() / 2; draw < run.size(); ++draw) heights[chain].Add(run.Row(draw)[1]);
  }
  const auto best = std::ranges::max_element(heights, {}, &Regression::Mean) - heights.begin();
  const double spread = std::sqrt(chains[best].state.tree.num_nodes());
  for (size_t chain = 0; chain < chains.size(); ++chain) {
    if (heights[chain].Mean() < heights[best].Mean() - 15 - 2 * spread)
      chains[chain].state = chains[best].state;
  }
}

double WarmUp::IterationsPerEffectiveDraw() const {
  return static_cast<double>(length * chains.size()) / std::max(verdict.min_ess, 1.0);
}

}  // namespace coppice
