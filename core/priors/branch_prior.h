#ifndef CORE_PRIORS_BRANCH_PRIOR_H_
#define CORE_PRIORS_BRANCH_PRIOR_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace coppice {

// The prior on the edge lengths of a tree without a clock: independent lengths, or the compound
// Dirichlet of Rannala, Zhu and Yang (2012). The log density is the sum of Edge() and Total().
class BranchPrior {
 public:
  struct Derivatives {
    double slope = 0, curvature = 0;
  };

  // The compound Dirichlet (1, 0.1, 1, 1).
  BranchPrior();
  // Reads a Distribution, or `gammadir(shape,rate,concentration,inner_ratio)`.
  static absl::StatusOr<BranchPrior> Parse(std::string_view text);
  std::string ToString() const;

  double Edge(double length, bool external) const;
  double Total(double total_length, int external_edges, int inner_edges) const;
  // Of the log density, in one edge's length.
  Derivatives Along(double length, bool external, double total_length, int external_edges,
                    int inner_edges) const;
  // The median length of an edge, roughly.
  double Typical(int edges) const;
};

}  // namespace coppice

#endif  // CORE_PRIORS_BRANCH_PRIOR_H_
