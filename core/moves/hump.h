#ifndef CORE_MOVES_HUMP_H_
#define CORE_MOVES_HUMP_H_

#include <algorithm>
#include <cmath>

#include "core/kernels/kernels.h"
#include "core/math/elementary.h"
#include "core/random/random.h"

namespace coppice {

// A proposal for one number: a beta distribution on an interval, or a gamma above a bound, that
// has the slope and curvature of the target's log density.
class Hump {
 public:
  // `derivatives` are taken at `start` and, if that is far from the mass, a few more times. For a
  // reversible move, `start` must not depend on the number's present value.
  static Hump Fit(double lower, double upper, double start, auto&& derivatives) {
    Hump hump(lower, upper);
    for (int round = 0; round < 5; ++round) {
      const bool settled = hump.Match(start, derivatives(start));
      const double next = hump.Mean();
      if (settled || !hump.Holds(next)) break;
      start = next;
    }
    return hump;
  }

  static Hump Flat(double lower, double upper) { return {lower, upper}; }
  static Hump Gamma(double shape, double mean) {
    Hump hump(0, kInfinity);
    hump.a_ = shape;
    hump.b_ = shape / mean;
    return hump;
  }

  bool Holds(double x) const { return x > lower_ && x < upper_; }
  double Draw(Random& random) const;
  // log q(x) - log q(y).
  double LogRatio(double x, double y) const;
  double LogDensity(double x) const;

 private:
  Hump(double lower, double upper) : lower_(lower), upper_(upper) {}
  bool bounded() const { return upper_ < kInfinity; }
  bool flat() const { return a_ == 1 && b_ == 1 && bounded(); }
  double Mean() const {
    return lower_ + (bounded() ? (upper_ - lower_) * a_ / (a_ + b_) : a_ / b_);
  }
  // Returns whether `at` is within the bulk of the result.
  bool Match(double at, Derivatives derivatives);

  double lower_, upper_;
  double a_ = 1, b_ = 1;  // The two shapes, or shape and rate.
};

}  // namespace coppice

#endif  // CORE_MOVES_HUMP_H_
