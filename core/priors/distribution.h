#ifndef CORE_PRIORS_DISTRIBUTION_H_
#define CORE_PRIORS_DISTRIBUTION_H_

#include <cstdint>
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
  enum class Kind : uint8_t { kExp, kGamma, kLognormal, kNormal, kUniform, kBeta, kDirichlet };

  // exp(1).
  Distribution() = default;
  // Trusts its arguments, which are those of arguments().
  Distribution(Kind kind, std::vector<double> arguments, double offset = 0);
  // Reads `exp(10)`, `302+exp(mean=94)`, `dirichlet(1,1,1,1)` and the like.
  static absl::StatusOr<Distribution> Parse(std::string_view text);
  std::string ToString() const;

  Kind kind() const { return kind_; }
  // In their unnamed order, such as the shape and rate of a gamma, or a Dirichlet's weights.
  const std::vector<double>& arguments() const { return arguments_; }
  double offset() const { return offset_; }
  bool on_simplex() const { return kind_ == Kind::kDirichlet; }
  // The ends of the support, which may be infinite.
  double lower() const;
  double upper() const;

  double LogDensity(double x) const;
  // Of a simplex, or of independent numbers.
  double LogDensity(std::span<const double> values) const;
  // Of a number, or of one component of a simplex.
  double Quantile(double probability, int component = 0) const;
  double Cdf(double x, int component = 0) const;
  // Of the log density of a number.
  double Slope(double x) const;
  double Curvature(double x) const;
  // One number, or a simplex.
  std::vector<double> Sample(Random& random) const;

 private:
  Kind kind_ = Kind::kExp;
  std::vector<double> arguments_ = {1};
  double offset_ = 0;
  double log_constant_ = 0;
};

}  // namespace coppice

#endif  // CORE_PRIORS_DISTRIBUTION_H_
