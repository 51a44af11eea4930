#ifndef CORE_ANALYSIS_THEORY_H_
#define CORE_ANALYSIS_THEORY_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"
#include "core/theory/contraction.h"
#include "core/theory/distances.h"

// The paper's distances and bounds, for the trees in Spec::trees. All have the tips of the first,
// in any order.
namespace coppice {

OptionTable DistanceOptions();
OptionTable BoundOptions();

struct PatternTable {
  std::vector<std::string> patterns;  // A letter for each tip.
  std::vector<double> probabilities;
  std::vector<double> standard_errors;  // Empty if the patterns were enumerated.
};

// Of one tree. `spec` has DistanceOptions().
absl::StatusOr<PatternTable> TabulatePatterns(const Spec& spec);

struct DistanceTable {
  bool exact = true;
  std::vector<Distances> rows;
};

// From the first tree to each of the others. `spec` has DistanceOptions().
absl::StatusOr<DistanceTable> MeasureDistances(const Spec& spec, const Hooks& hooks);

// Lemma 1 for the first tree and each of the others. `spec` has BoundOptions().
absl::StatusOr<std::vector<DivergenceBound>> BoundDivergences(const Spec& spec);

struct ContractionTable {
  RateConstants constants;
  int tips = 0, dimension = 0;
  double log_b = 0, log_topologies = 0;
  double f_tilde = 0, log_slope = 0;  // The log of B_n f^(-nw) at that f.
  double log_sites_needed = 0;
  std::vector<Contraction::Point> points;
};

// Theorem 2 for one true tree, at each log k or, given none, at the least that is enough. `spec`
// has BoundOptions().
absl::StatusOr<ContractionTable> BoundContraction(const Spec& spec, std::vector<double> log_sites);

}  // namespace coppice

#endif  // CORE_ANALYSIS_THEORY_H_
