#ifndef CORE_ANALYSIS_SIMULATION_TRUTH_H_
#define CORE_ANALYSIS_SIMULATION_TRUTH_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"
#include "core/posterior/model.h"
#include "core/priors/nested_trees.h"

namespace coppice {

// A model and a tree prior with a value for every parameter: what data are simulated from, and
// what a study then infers them under.
struct Truth {
  struct Defaults {
    std::string_view model;
    std::string_view branch;  // Empty for the compound Dirichlet.
  };

  // From the options model, param and polytomy-weights, and `rate_matrices`: one for each of the
  // named priors. A parameter that none of them uses is an error.
  static absl::StatusOr<std::vector<Truth>> Resolve(const Spec& spec,
                                                    std::span<const std::string> priors,
                                                    const Defaults& defaults);

  // The values of the tree prior, as --param would give them.
  std::vector<std::string> TreeParameters() const;
  // The nested trees of a seed. `replicate` is 0 where all replicates share them.
  absl::StatusOr<NestedTrees> Grow(int tips, uint64_t seed, int replicate = 0) const;
  // Whether a tree can be inferred under it.
  absl::Status CheckInference() const;
  // The posterior of the tree alone, with all else fixed at the truth.
  Model Posterior(const Patterns& patterns, double at_rate) const;

  TreePrior prior;
  std::vector<double> tree_values;
  SubstitutionModel substitution;  // Without free parameters.
  Process process;
  Alphabet alphabet;
  std::optional<double> rate, rate_sd;
};

// t1, t2 and so on.
std::vector<std::string> NumberedTaxa(int count);
// The one tree of `spec.trees` or of the option `tree`. Empty if there is neither.
absl::StatusOr<Spec::LabelledTree> GivenTree(const Spec& spec);
// The numbers in the values of an option, with commas or spaces between.
absl::StatusOr<std::vector<double>> NumberList(const Options& options, std::string_view name);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SIMULATION_TRUTH_H_
