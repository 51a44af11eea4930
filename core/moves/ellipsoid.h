#ifndef CORE_MOVES_ELLIPSOID_H_
#define CORE_MOVES_ELLIPSOID_H_

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/random/random.h"

namespace coppice {

// A multivariate t distribution. It is empty if it could not be fitted.
struct Ellipsoid {
  static constexpr double kFreedom = 10;
  using Function = absl::FunctionRef<double(std::span<const double>)>;

  // With the moments of `points`, which lie end to end.
  static Ellipsoid OfPoints(std::span<const double> points, int dimension);
  // With the mode and curvature of a log density (Laplace), by Newton's method from `start`.
  static Ellipsoid AtMode(Function log_density, std::vector<double> start);

  bool empty() const { return mean.empty(); }
  // The marginal distribution of the leading coordinates.
  Ellipsoid First(size_t size) const;
  // Between a point and its standardised form.
  std::vector<double> Standardise(std::span<const double> point) const;
  std::vector<double> Restore(std::span<const double> standard) const;
  double LogDensity(std::span<const double> standard) const;
  std::vector<double> Draw(Random& random) const;
  // An autoregressive step that is reversible for this distribution; at size 1 it forgets the past.
  void Step(double size, Random& random, std::span<double> standard) const;
  void Fields(auto& archive) { archive(mean, factor); }

  std::vector<double> mean;
  std::vector<double> factor;  // The lower Cholesky factor of the scale, row-major.
};

}  // namespace coppice

#endif  // CORE_MOVES_ELLIPSOID_H_
