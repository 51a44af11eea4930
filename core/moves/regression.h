#ifndef CORE_MOVES_REGRESSION_H_
#define CORE_MOVES_REGRESSION_H_

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/math/elementary.h"

namespace coppice {

// The log density at the centre of a standard multivariate t distribution.
inline double LogStudentConstant(double freedom, double dimension) {
  return LogGamma((freedom + dimension) / 2) - LogGamma(freedom / 2) -
         dimension / 2 * Log(freedom * std::numbers::pi);
}

// A normal distribution whose mean is linear in two predictors.
struct Conditional {
  void Fields(auto& archive) { archive(intercept, first, second, sd, log_sd); }
  double Mean(double x1, double x2) const { return intercept + first * x1 + second * x2; }

  double intercept = 0, first = 0, second = 0, sd = 1, log_sd = 0;
};

// Least squares on few, correlated draws: with little data it falls back on mean 0 and a given
// variance.
class Regression {
 public:
  void Add(double weight, double y, double x1 = 0, double x2 = 0) {
    n_ += weight, nn_ += weight * weight;
    const double wy = weight * y, wa = weight * x1, wb = weight * x2;
    y_ += wy, a_ += wa, b_ += wb;
    yy_ += wy * y, aa_ += wa * x1, bb_ += wb * x2;
    ay_ += wa * y, by_ += wb * y, ab_ += wa * x2;
  }

  double total_weight() const { return n_; }
  // The number of equal weights that would be as good.
  double count() const { return n_ * n_ / nn_; }
  double Mean() const { return y_ / n_; }
  double ShrunkMean() const { return Mean() * count() / (count() + 2); }
  double Variance() const { return std::max(yy_ / n_ - Square(Mean()), 0.0); }

  Conditional Solve(double fallback_variance, double widening) const {
    const double a = a_ / n_, b = b_ / n_, y = Mean(), ridge = 1 + 12 / count();
    const double aa = std::max(aa_ / n_ - a * a, 0.0), bb = std::max(bb_ / n_ - b * b, 0.0);
    const double ab = ab_ / n_ - a * b, ay = ay_ / n_ - a * y, by = by_ / n_ - b * y;
    // A predictor that is constant to rounding gets no slope.
    const double da = ridge * aa + 1e-10 * a * a + 1e-100, db = ridge * bb + 1e-10 * b * b + 1e-100;
    Conditional result;
    result.first = (db * ay - ab * by) / (da * db - ab * ab);
    result.second = (da * by - ab * ay) / (da * db - ab * ab);
    result.intercept = ShrunkMean() - result.first * a - result.second * b;
    const double residual = std::max(Variance() - result.first * ay - result.second * by, 0.0);
    result.sd = widening * std::sqrt((count() * residual + 8 * fallback_variance) / (count() + 7));
    result.log_sd = Log(result.sd);
    return result;
  }

 private:
  double n_ = 0, nn_ = 0, y_ = 0, a_ = 0, b_ = 0, yy_ = 0, aa_ = 0, bb_ = 0, ay_ = 0, by_ = 0,
         ab_ = 0;
};

}  // namespace coppice

#endif  // CORE_MOVES_REGRESSION_H_
