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
enum MoveKind : uint8_t { kSweep, kRegraft, kWholeTree, kMoveKinds };
using Tallies = std::array<Tally, kMoveKinds>;

// How often each kind of move is made. A sweep's tally counts its interchanges.
struct Schedule {
  void Fields(auto& archive) { archive(interchanges, sweeps, regrafts, whole_trees); }
  // Shares out the work by what each move achieved for its counted cost, in `sweeps_made` sweeps.
  void Tune(const Tallies& tallies, double sweeps_made, int num_nodes);

  bool interchanges = true;
  double sweeps = 1;       // For each iteration; at most 1.
  double regrafts = 0;     // After each sweep.
  double whole_trees = 0;  // For each iteration.
};

// All that warm-up learns. Every chain reads the same one.
struct Tuning {
  void Fields(auto& archive) { archive(memory, trees, shapes, schedule); }
  // The first stages' draws, which still climb, are too poor to give `whole_trees`.
  void Learn(const Target& target, std::span<const ParameterBlock> blocks,
             std::span<const RunDraws* const> draws, bool whole_trees);

  CladeMemory memory;
  TreeDistribution trees;
  std::vector<Ellipsoid> shapes;  // For each block.
  Schedule schedule;
};

// Whether a TreeDistribution can describe the target's trees.
bool Learnable(const Target& target);

// What the learned ages are conditioned on.
double Covariate(const Target& target, const std::vector<double>& values);

}  // namespace coppice

#endif  // CORE_MCMC_TUNING_H_
