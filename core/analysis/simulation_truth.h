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

  // Such as "uniform branch=exp(1)".
  std::string PriorText() const;
  // The nested trees of a seed. `replicate` is 0 where all replicates share them.
  absl::StatusOr<NestedTrees> Grow(int tips, uint64_t seed, int replicate = 0) const;
  // Refuses a model that needs a root under a prior without one.
  absl::Status CheckRooting() const;
  // Refuses data whose distinct patterns might not fit in memory.
  absl::Status CheckSize(int tips, double sites) const;
  // The posterior of the tree alone, with all else fixed at the truth.
  Model Posterior(const Patterns& patterns, double at_rate) const;

  TreePrior prior;
  std::vector<double> tree_values;
  SubstitutionModel substitution;  // Without free parameters.
  Process process;
  Alphabet alphabet;
  std::optional<double> rate, rate_sd;
};

// Rows that the tables of simulations and studies share.
inline constexpr Option kTrueParamOption = {
    "param", Option::Type::kList, "NAME=VALUE",
    "A parameter's value, such as kappa=2 or pop_size=10; for branch, its prior, such as exp(10)"};
inline constexpr Option kTruePolytomyOption = {
    "polytomy-weights", Option::Type::kChoice, "topologies|classes",
    "What is equally likely under polytomy: each topology, or each number of inner nodes",
    "topologies"};
inline constexpr Option kSamplerSeedOption = {
    "sampler-seed", Option::Type::kSeed, "N",
    "Seed that changes the chains, but not the trees or the data (default: that of --seed)"};

// The option `sampler-seed`, or else `seed`.
uint64_t SamplerSeed(const Options& options, uint64_t seed);
// t1, t2 and so on.
std::vector<std::string> NumberedTaxa(int count);
// The one tree of `spec.trees` or of the option `tree`. Empty if there is neither.
absl::StatusOr<Spec::LabelledTree> TreeToSimulateOn(const Spec& spec);
// The numbers in the values of an option, with commas between.
absl::StatusOr<std::vector<double>> NumberList(const Options& options, std::string_view name);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SIMULATION_TRUTH_H_
