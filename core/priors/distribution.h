#ifndef CORE_PRIORS_DISTRIBUTION_H_
#define CORE_PRIORS_DISTRIBUTION_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/random/random.h"

namespace coppice {

// A prior on a number, or a Dirichlet prior on a simplex. Densities are normalised.
class Distribution {
 public:
  // Reads `exp(10)`, `302+exp(mean=94)`, `dirichlet(1,1,1,1)` and the like.
  static absl::StatusOr<Distribution> Parse(std::string_view text);
  std::string ToString() const;

  bool on_simplex() const;
  // The ends of the support, which may be infinite.
  double lower() const;
  double upper() const;

  double LogDensity(double x) const;
  // Of a simplex, or of independent numbers.
  double LogDensity(std::span<const double> values) const;
  double Quantile(double probability) const;
  // One number, or a simplex.
  std::vector<double> Sample(Random& random) const;
};

}  // namespace coppice

#endif  // CORE_PRIORS_DISTRIBUTION_H_
