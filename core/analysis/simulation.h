#ifndef CORE_ANALYSIS_SIMULATION_H_
#define CORE_ANALYSIS_SIMULATION_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"

// Trees from a prior, and sites on a tree. A Spec here has SimulateOptions(), and may have a tree
// in `trees` and a matrix in `rate_matrices`. With one seed, Simulate gives the tree of
// SimulateTree, and on any tree the sites that it gives when handed that tree.
namespace coppice {

struct Simulation {
  Spec::LabelledTree tree;  // Drawn tips are called t1, t2 and so on.
  Alignment alignment;      // Without taxa if no sites were asked for.
  // Names and values that say how it was made: the version, seed, model and so on.
  std::vector<std::pair<std::string, std::string>> provenance;
};

OptionTable SimulateOptions();

absl::StatusOr<Spec::LabelledTree> SimulateTree(const Spec& spec);
// Sites on the given tree, or else on one that is drawn.
absl::StatusOr<Simulation> Simulate(const Spec& spec, const Hooks& hooks);
// Nested trees of the given sizes, which are the true trees of a study with the same seed. Here
// `branch` is exp(1) by default. If the option `sites` is given, the sites are coupled across them.
absl::StatusOr<std::vector<Simulation>> GrowTrees(const Spec& spec, const std::vector<int>& sizes,
                                                  const Hooks& hooks);
// Simulates, and writes alignment.fasta, tree.nwk, summary.tsv and, for tips of different ages,
// ages.tsv into the folder `out`.
absl::Status SimulateToFolder(const Spec& spec, const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SIMULATION_H_
