#include "core/priors/distribution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/numbers.h"
#include "core/math/elementary.h"
#include "core/math/normal.h"
#include "core/math/special.h"

namespace coppice {
namespace {

constexpr double kLogRootTwoPi = 0.9189385332046728;

double Sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// power log(x), and 0 when the power is, whatever x.
double LogPower(double x, double power) { return power == 0 ? 0 : power * Log(x); }

// Drawn as logs, as a gamma variable of a small shape underflows.
std::vector<double> SampleDirichlet(std::span<const double> weights, Random& random) {
  std::vector<double> values(weights.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    values[i] = Log(random.Gamma(weights[i] + 1));
    values[i] -= random.Exponential() / weights[i];
  }
  const double largest = std::ranges::max(values);
  for (double& value : values) value = std::max(Exp(value - largest), 1e-300);
  const double sum = Sum(values);
  for (double& value : values) value /= sum;
  return values;
}

}  // namespace

Distribution::Distribution(Kind kind, std::vector<double> arguments, double offset)
    : kind_(kind), arguments_(std::move(arguments)), offset_(offset) {
  const double a = arguments_[0], b = arguments_.back();
  switch (kind_) {
    case Kind::kExp:
      log_constant_ = Log(a);
      break;
    case Kind::kGamma:
      log_constant_ = a * Log(b) - LogGamma(a);
      break;
    case Kind::kLognormal:
    case Kind::kNormal:
      log_constant_ = -kLogRootTwoPi - Log(b);
      break;
    case Kind::kUniform:
      log_constant_ = -Log(b - a);
      break;
    case Kind::kBeta:
    case Kind::kDirichlet:
      log_constant_ = LogGamma(Sum(arguments_));
      for (const double weight : arguments_) log_constant_ -= LogGamma(weight);
  }
}

double Distribution::lower() const {
  if (kind_ == Kind::kNormal) return -kInfinity;
  return offset_ + (kind_ == Kind::kUniform ? arguments_[0] : 0);
}

double Distribution::upper() const {
  if (kind_ == Kind::kUniform) return offset_ + arguments_[1];
  return kind_ == Kind::kBeta || kind_ == Kind::kDirichlet ? offset_ + 1 : kInfinity;
}

double Distribution::LogDensity(double x) const {
  if (kind_ == Kind::kUniform) return x >= lower() && x <= upper() ? log_constant_ : -kInfinity;
  const double a = arguments_[0], b = arguments_.back(), y = x - offset_;
  if (!std::isfinite(y)) return -kInfinity;
  if (kind_ == Kind::kNormal) return log_constant_ - Square((y - a) / b) / 2;
  if (kind_ == Kind::kExp) return y >= 0 ? log_constant_ - a * y : -kInfinity;
  if (y <= 0) return -kInfinity;
  if (kind_ == Kind::kGamma) return log_constant_ + LogPower(y, a - 1) - b * y;
  if (kind_ == Kind::kLognormal) {
    const double log = Log(y);
    return log_constant_ - log - Square((log - a) / b) / 2;
  }
  if (y >= 1 || arguments_.size() != 2) return -kInfinity;
  return log_constant_ + LogPower(y, a - 1) + LogPower(1 - y, b - 1);
}

double Distribution::LogDensity(std::span<const double> values) const {
  double sum = 0;
  if (!on_simplex()) {
    for (const double value : values) sum += LogDensity(value);
    return sum;
  }
  if (values.size() != arguments_.size()) return -kInfinity;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!(values[i] > 0)) return -kInfinity;
    sum += LogPower(values[i], arguments_[i] - 1);
  }
  return log_constant_ + sum;
}

double Distribution::Slope(double x) const {
  const double a = arguments_[0], b = arguments_.back(), y = x - offset_;
  switch (kind_) {
    case Kind::kExp:
      return -a;
    case Kind::kGamma:
      return (a - 1) / y - b;
    case Kind::kLognormal:
      return -(1 + (Log(y) - a) / (b * b)) / y;
    case Kind::kNormal:
      return (a - y) / (b * b);
    case Kind::kUniform:
      return 0;
    default:
      return (a - 1) / y - (b - 1) / (1 - y);
  }
}

double Distribution::Curvature(double x) const {
  const double a = arguments_[0], b = arguments_.back(), y = x - offset_;
  switch (kind_) {
    case Kind::kExp:
    case Kind::kUniform:
      return 0;
    case Kind::kGamma:
      return (1 - a) / (y * y);
    case Kind::kLognormal:
      return (1 + (Log(y) - a - 1) / (b * b)) / (y * y);
    case Kind::kNormal:
      return -1 / (b * b);
    default:
      return (1 - a) / (y * y) + (1 - b) / Square(1 - y);
  }
}

double Distribution::Quantile(double probability, int component) const {
  const double a = arguments_[0], b = arguments_.back();
  if (probability <= 0) return lower();
  if (probability >= 1) return upper();
  switch (kind_) {
    case Kind::kExp:
      return offset_ - Log1p(-probability) / a;
    case Kind::kGamma:
      return offset_ + GammaQuantile(a, probability) / b;
    case Kind::kLognormal:
      return offset_ + Exp(a + b * NormalQuantile(probability));
    case Kind::kNormal:
      return offset_ + a + b * NormalQuantile(probability);
    case Kind::kUniform:
      return offset_ + a + (b - a) * probability;
    default:
      const double weight = arguments_[component];
      return offset_ + BetaQuantile(weight, Sum(arguments_) - weight, probability);
  }
}

double Distribution::Cdf(double x, int component) const {
  const double a = arguments_[0], b = arguments_.back(), y = x - offset_;
  if (x <= lower()) return 0;
  if (x >= upper()) return 1;
  switch (kind_) {
    case Kind::kExp:
      return -Expm1(-a * y);
    case Kind::kGamma:
      return GammaCdf(a, b * y);
    case Kind::kLognormal:
      return NormalCdf((Log(y) - a) / b);
    case Kind::kNormal:
      return NormalCdf((y - a) / b);
    case Kind::kUniform:
      return (y - a) / (b - a);
    default:
      return BetaCdf(arguments_[component], Sum(arguments_) - arguments_[component], y);
  }
}

std::vector<double> Distribution::Sample(Random& random) const {
  const double a = arguments_[0], b = arguments_.back();
  switch (kind_) {
    case Kind::kExp:
      return {offset_ + random.Exponential() / a};
    case Kind::kGamma:
      return {offset_ + std::max(random.Gamma(a) / b, 1e-300)};
    case Kind::kLognormal:
      return {offset_ + Exp(a + b * random.Normal())};
    case Kind::kNormal:
      return {offset_ + a + b * random.Normal()};
    case Kind::kUniform:
      return {Quantile(random.Uniform())};
    case Kind::kBeta:
      return {offset_ + SampleDirichlet(arguments_, random)[0]};
    default:
      return SampleDirichlet(arguments_, random);
  }
}

}  // namespace coppice
