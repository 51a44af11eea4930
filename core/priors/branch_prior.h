#ifndef CORE_PRIORS_BRANCH_PRIOR_H_
#define CORE_PRIORS_BRANCH_PRIOR_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/math/elementary.h"
#include "core/math/special.h"
#include "core/priors/distribution.h"
#include "core/random/random.h"
#include "core/tree/tree.h"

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

  // Whether the lengths are independent, so that Total() is 0.
  bool independent() const { return form_ == Form::kExponential || form_ == Form::kIndependent; }
  // That of each length if independent(), else that of their sum.
  const Distribution& distribution() const { return distribution_; }

  double Edge(double length, bool external) const {
    if (form_ == Form::kExponential) return log_constant_ - rate_ * length;
    if (form_ == Form::kFlatDirichlet) return 0;
    if (form_ == Form::kIndependent) return distribution_.LogDensity(length);
    return (Weight(external) - 1) * Log(length);
  }

  double Total(double total_length, int external_edges, int inner_edges) const {
    if (independent()) return 0;
    const double simplex = form_ == Form::kFlatDirichlet
                               ? LogFactorial(external_edges + inner_edges - 1)
                               : LogSimplexConstant(external_edges, inner_edges);
    return log_constant_ + simplex - rate_ * total_length +
           Power(external_edges, inner_edges) * Log(total_length);
  }

  // Of the log density, in one edge's length.
  Derivatives Along(double length, bool external, double total_length, int external_edges,
                    int inner_edges) const {
    if (form_ == Form::kExponential) return {-rate_, 0};
    if (form_ == Form::kIndependent) {
      return {distribution_.Slope(length), distribution_.Curvature(length)};
    }
    const double inverse = 1 / total_length, pull = Power(external_edges, inner_edges) * inverse;
    if (form_ == Form::kFlatDirichlet) return {pull - rate_, -pull * inverse};
    const double own = (Weight(external) - 1) / length;
    return {own + pull - rate_, -own / length - pull * inverse};
  }

  // The median length of an edge, roughly.
  double Typical(int edges) const;
  // Draws the length of every edge. The two edges of an unrooted tree of two tips count as one.
  void DrawLengths(Tree& tree, Random& random) const;

 private:
  enum class Form : uint8_t { kExponential, kIndependent, kFlatDirichlet, kDirichlet };

  double Weight(bool external) const { return external ? external_weight_ : inner_weight_; }
  // That of the total length in the density.
  double Power(int external_edges, int inner_edges) const {
    return shape_ - external_weight_ * external_edges - inner_weight_ * inner_edges;
  }
  double LogSimplexConstant(int external_edges, int inner_edges) const;
  void Set(const Distribution& distribution);

  Form form_ = Form::kFlatDirichlet;
  Distribution distribution_;
  double shape_ = 1, rate_ = 1, log_constant_ = 0;
  double external_weight_ = 1, inner_weight_ = 1, inner_ratio_ = 1;
  double log_gamma_external_ = 0, log_gamma_inner_ = 0;
};

}  // namespace coppice

#endif  // CORE_PRIORS_BRANCH_PRIOR_H_
