#include "core/moves/ellipsoid.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/moves/regression.h"

namespace coppice {
namespace {

double Dot(std::span<const double> x, std::span<const double> y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

// From the lower triangle of `scale`. Empty unless that is positive definite.
Ellipsoid WithScale(std::vector<double> mean, std::vector<double> scale) {
  const size_t size = mean.size();
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      double entry = scale[i * size + j];
      for (size_t k = 0; k < j; ++k) entry -= scale[i * size + k] * scale[j * size + k];
      if (i == j && !(entry > 1e-20)) return {};
      scale[i * size + j] = i == j ? std::sqrt(entry) : entry / scale[j * size + j];
    }
  }
  return {std::move(mean), std::move(scale)};
}

// The quadratic that matches a function at a point, by finite differences.
struct Quadratic {
  Quadratic(Ellipsoid::Function function, std::vector<double> point)
      : value(function(point)), slopes(point.size()), precision(point.size() * point.size()) {
    constexpr double kStep = 1e-3;
    const size_t size = point.size();
    std::vector<double> rises(size);
    const auto change = [&](size_t i, size_t j, double step) {
      std::vector<double> moved = point;
      moved[j] += step;
      moved[i] = point[i] + step;
      return function(moved) - value;
    };
    for (size_t i = 0; i < size; ++i) {
      const double fall = change(i, i, -kStep);
      rises[i] = change(i, i, kStep);
      slopes[i] = (rises[i] - fall) / (2 * kStep);
      precision[i * size + i] = -(rises[i] + fall) / Square(kStep);
      for (size_t j = 0; j < i; ++j)
        precision[i * size + j] = (rises[i] + rises[j] - change(i, j, kStep)) / Square(kStep);
    }
  }

  // The inverse of the precision, made positive definite by a ridge. Empty if none will do.
  std::vector<double> Covariance() const {
    const size_t size = slopes.size();
    for (double ridge = 0.1; ridge < 1e9; ridge *= 4) {  // NOLINT(cert-flp30-c)
      std::vector<double> raised = precision, inverse;
      for (size_t i = 0; i < size; ++i) raised[i * size + i] += ridge;
      const Ellipsoid root = WithScale(std::vector<double>(size), std::move(raised));
      if (root.empty()) continue;
      std::vector<std::vector<double>> columns(size, std::vector<double>(size));
      for (size_t i = 0; i < size; ++i) {
        columns[i][i] = 1;
        columns[i] = root.Standardise(columns[i]);
      }
      for (const std::vector<double>& a : columns) {
        for (const std::vector<double>& b : columns) inverse.push_back(Dot(a, b));
      }
      return inverse;
    }
    return {};
  }

  double value;
  std::vector<double> slopes, precision;
};

}  // namespace

Ellipsoid Ellipsoid::OfPoints(std::span<const double> points, int dimension) {
  const size_t size = dimension, count = points.size() / size;
  if (count < 20 + 4 * size) return {};
  const auto total = static_cast<double>(count);
  std::vector<double> centre(size), scale(size * size);
  for (size_t i = 0; i < points.size(); ++i) centre[i % size] += points[i] / total;
  for (size_t at = 0; at < points.size(); at += size) {
    for (size_t i = 0; i < size; ++i) {
      for (size_t j = 0; j <= i; ++j)
        scale[i * size + j] += (points[at + i] - centre[i]) * (points[at + j] - centre[j]);
    }
  }
  for (double& entry : scale) entry *= 0.9 / total;
  // Correlations from few draws are shrunk.
  for (size_t i = 0; i < size; ++i) scale[i * size + i] *= 1 + dimension / total;
  return WithScale(std::move(centre), std::move(scale));
}

Ellipsoid Ellipsoid::AtMode(Function log_density, std::vector<double> start) {
  constexpr int kRounds = 6, kHalvings = 12;
  const size_t size = start.size();
  std::vector<double> covariance, step(size), next(size);
  for (int round = 0; round < kRounds; ++round) {
    const Quadratic quadratic(log_density, start);
    covariance = quadratic.Covariance();
    if (covariance.empty()) return {};
    for (size_t i = 0; i < size; ++i)
      step[i] = Dot(std::span(covariance).subspan(i * size, size), quadratic.slopes);
    // No coordinate moves by more than 1, and the step is halved until it climbs.
    double share = 1;
    for (const double change : step) share = std::min(share, 1 / std::abs(change));
    for (int halving = 0; halving < kHalvings; ++halving, share /= 2) {
      for (size_t i = 0; i < size; ++i) next[i] = start[i] + share * step[i];
      if (!(log_density(next) > quadratic.value)) continue;
      start = next;
      break;
    }
    // A draw from the density is about this far from its mode.
    if (Dot(step, quadratic.slopes) < 10 + 4 * static_cast<double>(size)) break;
  }
  return WithScale(std::move(start), std::move(covariance));
}

Ellipsoid Ellipsoid::First(size_t size) const {
  Ellipsoid first;
  for (size_t i = 0; i < size; ++i) {
    first.mean.push_back(mean[i]);
    for (size_t j = 0; j < size; ++j) first.factor.push_back(factor[i * mean.size() + j]);
  }
  return first;
}

std::vector<double> Ellipsoid::Standardise(std::span<const double> point) const {
  const size_t size = mean.size();
  std::vector<double> standard(size);
  for (size_t i = 0; i < size; ++i) {
    double rest = point[i] - mean[i];
    for (size_t j = 0; j < i; ++j) rest -= factor[i * size + j] * standard[j];
    standard[i] = rest / factor[i * size + i];
  }
  return standard;
}

std::vector<double> Ellipsoid::Restore(std::span<const double> standard) const {
  std::vector<double> point = mean;
  for (size_t i = 0; i < point.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) point[i] += factor[i * point.size() + j] * standard[j];
  }
  return point;
}

double Ellipsoid::LogDensity(std::span<const double> standard) const {
  const auto size = static_cast<double>(mean.size());
  double sum = LogStudentConstant(kFreedom, size);
  for (size_t i = 0; i < mean.size(); ++i) sum -= Log(factor[i * mean.size() + i]);
  return sum - (kFreedom + size) / 2 * Log1p(Dot(standard, standard) / kFreedom);
}

std::vector<double> Ellipsoid::Draw(Random& random) const {
  const double scale = std::sqrt(kFreedom / (2 * random.Gamma(kFreedom / 2)));
  std::vector<double> standard(mean.size());
  for (double& x : standard) x = scale * random.Normal();
  return standard;
}

// The t is a normal whose variance is drawn first, given the present point.
void Ellipsoid::Step(double size, Random& random, std::span<double> standard) const {
  const double variance = (kFreedom + Dot(standard, standard)) /
                          (2 * random.Gamma((kFreedom + static_cast<double>(mean.size())) / 2));
  const double kept = std::sqrt(1 - size * size);
  for (double& x : standard) x = kept * x + size * std::sqrt(variance) * random.Normal();
}

}  // namespace coppice
