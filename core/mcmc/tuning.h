#ifndef CORE_MCMC_TUNING_H_
#define CORE_MCMC_TUNING_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/moves/clade_memory.h"
#include "core/moves/parameter_block.h"
#include "core/moves/tree_distribution.h"
#include "core/summary/draws.h"

namespace coppice {

// The moves that share out an iteration's work.
enum MoveKind : uint8_t { kSweep, kRegraft, kHop, kWholeTree, kNumbers, kMoveKinds };
using Tallies = std::array<Tally, kMoveKinds>;

// How often each kind of move is made. A sweep's tally counts its interchanges.
struct Schedule {
  void Fields(auto& archive) {
    archive(interchanges, sweeps, regrafts, hops, whole_trees, numbers, given_rates);
  }
  // Shares out the work by what each move achieved for its counted cost, in `sweeps_made` sweeps.
  // `probe` counts the last of the whole trees, which came from the latest distribution.
  void Tune(const Tallies& tallies, const Tally& probe, double sweeps_made, const Target& target);
  // Then moves the parameters more often, or less, by how far they `lag` behind the tree in ESS.
  void TuneNumbers(const Tallies& tallies, double sweeps_made, double lag);

  double SweepsPerTurn() const {
    return given_rates == 0 ? 1 : given_rates - (given_rates - 1) * kTurnsOverAllRates;
  }

  // Drawn rates can hold a long edge in place, so this share of turns always sums over the rates.
  static constexpr double kTurnsOverAllRates = 0.125;

  bool interchanges = true;
  double sweeps = 1;       // For each iteration; at most 1.
  double regrafts = 0;     // After each sweep.
  double hops = 0;         // After each sweep.
  double whole_trees = 0;  // For each iteration.
  double numbers = 1;      // Rounds of moves on the parameters, for each iteration.
  // If positive, a sweep becomes so many, given a rate category for each site.
  int given_rates = 0;
};

// All that warm-up learns. Every chain reads the same one.
struct Tuning {
  void Fields(auto& archive) { archive(memory, trees, counts, usual_sd, shapes, schedule); }
  void LearnClades(const Target& target, std::span<const RunDraws> draws);
  void LearnShapes(const Target& target, std::span<const ParameterBlock> blocks,
                   std::span<const RunDraws> draws);
  void LearnTrees(const Target& target, std::span<const RunDraws> draws,
                  std::span<const RunDraws> near_misses);

  CladeMemory memory;
  TreeDistribution trees;
  EdgeCounts counts;
  double usual_sd = 0;            // Of the relaxed clock.
  std::vector<Ellipsoid> shapes;  // For each block.
  Schedule schedule;
};

inline int64_t CountOf(std::span<const RunDraws> draws) {
  int64_t count = 0;
  for (const RunDraws& run : draws) count += run.size();
  return count;
}

// Whether the tree would move about as freely given each site's rate category as it does without.
bool SuitsDrawnRates(const Target& target, const CladeMemory& memory, const State& state);

// Whether a TreeDistribution can describe the target's trees.
bool Learnable(const Target& target);

}  // namespace coppice

#endif  // CORE_MCMC_TUNING_H_
