#ifndef CORE_MOVES_REGRESSION_H_
#define CORE_MOVES_REGRESSION_H_

#include <algorithm>
#include <cmath>

#include "core/math/elementary.h"

namespace coppice {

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
  void Add(double y, double x1 = 0, double x2 = 0) {
    ++n_;
    y_ += y, a_ += x1, b_ += x2;
    yy_ += y * y, aa_ += x1 * x1, bb_ += x2 * x2;
    ay_ += x1 * y, by_ += x2 * y, ab_ += x1 * x2;
  }

  double count() const { return n_; }
  double Mean() const { return y_ / n_; }
  double ShrunkMean() const { return y_ / (n_ + 4); }
  double Variance() const { return std::max(yy_ / n_ - Square(Mean()), 0.0); }

  Conditional Solve(double fallback_variance, double widening) const {
    const double a = a_ / n_, b = b_ / n_, y = Mean(), ridge = 1 + 25 / n_;
    const double aa = std::max(aa_ / n_ - a * a, 0.0), bb = std::max(bb_ / n_ - b * b, 0.0);
    const double ab = ab_ / n_ - a * b, ay = ay_ / n_ - a * y, by = by_ / n_ - b * y;
    // A predictor that is constant to rounding gets no slope.
    const double da = ridge * aa + 1e-10 * a * a + 1e-100, db = ridge * bb + 1e-10 * b * b + 1e-100;
    Conditional result;
    result.first = (db * ay - ab * by) / (da * db - ab * ab);
    result.second = (da * by - ab * ay) / (da * db - ab * ab);
    result.intercept = ShrunkMean() - result.first * a - result.second * b;
    const double residual = std::max(Variance() - result.first * ay - result.second * by, 0.0);
    result.sd = widening * std::sqrt((n_ * residual + 10 * fallback_variance) / (n_ + 10));
    result.log_sd = Log(result.sd);
    return result;
  }

 private:
  double n_ = 0, y_ = 0, a_ = 0, b_ = 0, yy_ = 0, aa_ = 0, bb_ = 0, ay_ = 0, by_ = 0, ab_ = 0;
};

}  // namespace coppice

#endif  // CORE_MOVES_REGRESSION_H_
