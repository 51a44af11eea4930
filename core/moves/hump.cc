#include "core/moves/hump.h"

namespace coppice {
namespace {

// A proposal a little wider than its target does not stick in the tails.
constexpr double kWidening = 0.92;
constexpr double kBulk = 2.5;

}  // namespace

bool Hump::Match(double at, Derivatives derivatives) {
  const bool finite = std::isfinite(derivatives.slope + derivatives.curvature);
  const double slope = finite ? kWidening * derivatives.slope : 0;
  const double curvature = finite ? kWidening * derivatives.curvature : 0;
  const double x = at - lower_;
  if (!bounded()) {
    // f = p log x - b x.
    const double power = std::max(-x * x * curvature, 0.0);
    a_ = power + 1;
    b_ = power / x - slope;
    if (b_ * x < a_ / 8) {  // Still rising, or flat: look further up.
      a_ = 1;
      b_ = 1 / (8 * x);
      return false;
    }
    return Square(a_ - b_ * x) < kBulk * kBulk * a_;
  }
  // f = p log x + q log y.
  const double y = upper_ - at, width = upper_ - lower_;
  double p = x * x * (slope - curvature * y) / width, q = y * y * (-slope - curvature * x) / width;
  if (p < 0 || q < 0) {
    p = std::max(slope * x, 0.0);
    q = std::max(-slope * y, 0.0);
  }
  a_ = p + 1;
  b_ = q + 1;
  return Square(a_ - (a_ + b_) * x / width) * (a_ + b_ + 1) < kBulk * kBulk * a_ * b_;
}

double Hump::Draw(Random& random) const {
  if (flat()) return lower_ + (upper_ - lower_) * random.Uniform();
  const double first = random.Gamma(a_);
  return lower_ + (bounded() ? (upper_ - lower_) * first / (first + random.Gamma(b_)) : first / b_);
}

double Hump::LogRatio(double x, double y) const {
  const double below = a_ == 1 ? 0 : (a_ - 1) * Log((x - lower_) / (y - lower_));
  if (!bounded()) return below - b_ * (x - y);
  return b_ == 1 ? below : below + (b_ - 1) * Log((upper_ - x) / (upper_ - y));
}

double Hump::LogDensity(double x) const {
  if (!bounded()) {
    const double scaled = b_ * (x - lower_);
    return (a_ - 1) * Log(scaled) - scaled + Log(b_) - LogGamma(a_);
  }
  const double width = upper_ - lower_;
  if (flat()) return -Log(width);
  return (a_ - 1) * Log((x - lower_) / width) + (b_ - 1) * Log((upper_ - x) / width) - Log(width) +
         LogGamma(a_ + b_) - LogGamma(a_) - LogGamma(b_);
}

}  // namespace coppice
