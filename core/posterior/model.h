#ifndef CORE_POSTERIOR_MODEL_H_
#define CORE_POSTERIOR_MODEL_H_

#include <optional>
#include <string>
#include <vector>

#include "core/alignment/patterns.h"
#include "core/priors/distribution.h"
#include "core/priors/tree_prior.h"
#include "core/substitution/substitution_model.h"
#include "core/tree/tree.h"

namespace coppice {

// A number or a simplex.
struct Parameter {
  std::string name;                   // As in --param, with its part: "kappa", "gene1.alpha".
  std::vector<std::string> labels;    // A simplex's components, logged as "name.label".
  std::vector<double> value;          // Fixed, or a start inside the prior's support.
  std::optional<Distribution> prior;  // Fixed if there is none.
  // Whether it is a rate, a population size or the like, and so must be above zero.
  bool positive = true;
  // The power of time in its unit: -1 for a rate, 1 for a population size.
  int time_power = 0;
};

// Sites that share a substitution model and a number of states.
struct Part {
  std::string name;
  Patterns patterns;
  SubstitutionModel substitution;
  // For each of substitution.free_parameters(), its place in Model::parameters. Parts may share
  // one.
  std::vector<int> parameters;
  int rate_group = 0;
};

// A prior on the age of a tip, of a clade's crown, or of the root. It multiplies the tree prior.
struct Calibration {
  std::string name;       // Logged as "age.NAME".
  std::vector<int> tips;  // One tip, a clade that is also among the constraints, or every tip.
  Distribution age;
};

// A validated posterior distribution: data, parameters and priors.
struct Model {
  int num_taxa = 0;
  std::vector<std::string> taxa;  // For messages; may be empty.
  std::vector<Parameter> parameters;
  std::vector<Part> parts;  // None, to sample the prior.

  // Places in `parameters`, or kNone.
  int rate = kNone;     // Multiplies every edge length; 1 if absent.
  int rate_sd = kNone;  // Present under the lognormal clock.
  // A simplex x over the rate groups. Group g evolves at x[g] / group_shares[g] times the rate.
  int part_rates = kNone;
  std::vector<double> group_shares;  // Of the sites.

  TreePrior tree_prior;
  std::vector<int> tree_parameters;  // In the order of TreePrior::LogDensity.

  // Empty if all are 0. A tip with a calibration is sampled, and this is its start.
  std::vector<double> tip_ages;
  std::optional<double> latest_date;  // The date of age 0.
  std::vector<Calibration> calibrations;

  // Compatible sets of tips that must be clades or, in an unrooted tree, splits.
  std::vector<std::vector<int>> constraints;
  // Rooted if the prior is. It meets the constraints, but may have multifurcations and lengths that
  // are missing or not positive.
  std::optional<Tree> start_tree;
  bool fixed_topology = false;  // That of start_tree, which is then binary.
};

}  // namespace coppice

#endif  // CORE_POSTERIOR_MODEL_H_
