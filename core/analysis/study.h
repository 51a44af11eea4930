#ifndef CORE_ANALYSIS_STUDY_H_
#define CORE_ANALYSIS_STUDY_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/simulation_truth.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"
#include "core/math/elementary.h"
#include "core/mcmc/support.h"
#include "core/simulate/site_simulator.h"

namespace coppice {

class StudyFile;

OptionTable StudyOptions();

// One posterior of a study.
struct StudyCell {
  // As in the names of kept data: uniform-n7-mu0.05-k100-r1.
  std::string Name() const;

  TreePrior::Kind prior = TreePrior::Kind::kKingman;
  int n = 0;
  double mu = 0;
  int k = 0;
  int replicate = 0;  // From 1.
};

// The posterior support of a cell's true topology, to six figures as in a study's file.
struct StudyRow {
  StudyCell cell;
  Support support;
  Support ranked = {kNaN, kNaN};  // Of the ranked topology, where there is a clock.
  bool converged = false;
  std::vector<std::vector<double>> log_likelihood;  // By run, after warm-up, if asked for.
};

// A grid of simulated data sets. A cell's tree and data depend only on the seed, the model and the
// cell, and its chains on the sampler's seed too: not on the rest of the grid, nor on the threads.
class Study {
 public:
  // `spec` has StudyOptions(). Give it a seed if the study is to be planned more than once.
  static absl::StatusOr<Study> Plan(const Spec& spec);

  // Cells are numbered from 0 by prior, n, mu, k and replicate, of which the last varies fastest.
  int size() const;
  StudyCell Cell(int index) const;
  // Those of the option `shard`, or all.
  std::vector<int> ShardCells() const;

  // Tip i is called t(i + 1).
  absl::StatusOr<Tree> TrueTree(const StudyCell& cell) const;
  absl::StatusOr<Alignment> Data(const StudyCell& cell) const;
  absl::StatusOr<Model> Posterior(const StudyCell& cell) const;
  const Truth& TruthOf(const StudyCell& cell) const;
  uint64_t ChainSeed(const StudyCell& cell) const;

  // The rows of these cells, in their order, with log-likelihoods for those that are also in
  // `traced`. Obeys `threads` and `keep-data`. With `out` it writes that file, and until then keeps
  // its rows in one beside it, from which a stopped study goes on. An interrupt gives Cancelled.
  absl::StatusOr<std::vector<StudyRow>> Run(std::span<const int> cells, const Hooks& hooks,
                                            std::span<const int> traced = {}) const;

  // Lines such as "seed: 1": the version, the settings and the true trees.
  const std::vector<std::string>& provenance() const { return provenance_; }
  // The study's file: the provenance after "# ", the names of the columns, and the rows.
  std::string Csv(std::span<const StudyRow> rows) const;

 private:
  absl::Status ReadGrid();
  absl::Status Describe();
  absl::StatusOr<SiteSimulator> Simulator(const StudyCell& cell) const;
  absl::StatusOr<StudyRow> Compute(const StudyCell& cell, bool traced,
                                   const std::function<bool()>& stopped) const;
  absl::StatusOr<std::vector<StudyRow>> Sample(std::span<const int> cells,
                                               std::span<const int> traced, StudyFile& file,
                                               const Hooks& hooks) const;
  absl::Status KeepData(const StudyCell& cell) const;

  Options options_;
  uint64_t seed_ = 0, sampler_seed_ = 0;
  std::vector<Truth> truths_;
  std::vector<double> taxa_, rates_, sites_;
  int replicates_ = 0;
  int shard_ = 0, shards_ = 0;  // 0 of 0 for the whole.
  std::vector<std::string> provenance_;
};

OptionTable MergeOptions();
// The text of the whole study, from the files of all its shards in any order. Also writes it to
// the option `out`, if that is given.
absl::StatusOr<std::string> MergeShards(std::span<const std::string> paths, const Options& options);

}  // namespace coppice

#endif  // CORE_ANALYSIS_STUDY_H_
