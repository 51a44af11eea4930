#ifndef CORE_MCMC_WARM_UP_H_
#define CORE_MCMC_WARM_UP_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/mcmc/ensemble.h"
#include "core/summary/verdict.h"

namespace coppice {

// Several chains from separate starts, in stages of doubling length. After each stage they pool
// what they saw into one tuning, so that a peak that one has found is proposed to all. It ends when
// a stage's draws agree and are worth `goal` independent ones.
struct WarmUp {
  // The first stages have `scouts` chains, if that is more, and leave each to its own peak.
  static absl::StatusOr<WarmUp> Start(Ensemble& ensemble, uint64_t seed, int chains, double goal,
                                      int scouts = 0);
  // Peaks are common among some dozens of taxa. Larger trees are slow to leave their starts.
  static bool PeaksLikely(const Model& model) {
    return !model.fixed_topology && model.num_taxa > 16 && model.num_taxa <= 100;
  }
  // Enough to find the peaks that matter.
  static int ScoutsFor(const Model& model);

  // Does one round.
  void Step(Ensemble& ensemble);
  // Does all that are left. This and InRounds are Cancelled once `stopped` is true.
  absl::Status Finish(Ensemble& ensemble, absl::FunctionRef<bool()> stopped);
  // Cuts further iterations of these chains into rounds.
  absl::Status InRounds(int64_t from, int64_t to, absl::FunctionRef<bool()> stopped,
                        absl::FunctionRef<void(int64_t from, int64_t to)> round) const;
  // Goes on with a longer stage.
  void Prolong(Ensemble& ensemble);
  // The same, after learning from `more`.
  void Reopen(Ensemble& ensemble, Draws more);
  // The iterations of one chain that make an effective draw, as the last stage found.
  double IterationsPerEffectiveDraw() const;

  void Fields(auto& archive) {
    archive(chains, tuning, draws, earlier, recent, near_misses, verdict, goal, stage, length, done,
            insist, on_trial, finds, survivors, work_per_iteration, finished);
  }

  std::vector<Chain> chains;
  Tuning tuning;
  Draws draws, earlier;                       // Of this stage and the one before.
  std::vector<RunDraws> recent, near_misses;  // What the tuning was learned from.
  Verdict verdict;                            // Of the last stage that was long enough to judge.
  // What the scouts saw. It is always learned from, so that no peak is forgotten by chance.
  std::vector<RunDraws> finds;
  int survivors = 0;  // The chains that go on after scouting.
  double goal = 0;
  int stage = 0;
  int64_t length = 0, done = 0;  // Iterations of this stage.
  bool insist = false;           // On the whole of this stage.
  bool on_trial = false;  // Whether the last stage sufficed, and this one tries a new schedule.
  double work_per_iteration = 1e30;
  bool finished = false;  // With verdict.runs_agree false if it gave up.

 private:
  // Judges the draws of this stage so far.
  bool Suffices(const Ensemble& ensemble);
  void EndStage(Ensemble& ensemble);
  void BeginStage(Ensemble& ensemble, bool whole);
  void Learn(Ensemble& ensemble);
  void TuneSchedule(Ensemble& ensemble);
  bool scouting() const { return std::ssize(chains) > survivors; }
  void EndScouting();
  // For each chain, how far its log-likelihood lies below that of the best.
  std::vector<double> Lags() const;
  void ReplaceLaggards();
};

}  // namespace coppice

#endif  // CORE_MCMC_WARM_UP_H_
