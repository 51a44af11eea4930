#include "core/math/special.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/math/elementary.h"
#include "core/math/normal.h"

namespace coppice {
namespace {

constexpr double kTiny = 1e-300;
// Past this shape the cube root of a gamma variable is normal to 1e-9 (Wilson and Hilferty 1931).
constexpr double kHugeShape = 1e7;

// sum over k >= 1 of x^k / ((a + 1) ... (a + k)).
double GammaSeriesTail(double a, double x) {
  double term = 1, sum = 0;
  do {
    a += 1;
    term *= x / a;
    sum += term;
  } while (term > 1e-16 * sum);
  return sum;
}

// One step of Lentz's method for a continued fraction. Returns the factor that it adds.
double LentzStep(double numerator, double denominator, double& c, double& d) {
  d = denominator + numerator * d;
  c = denominator + numerator / c;
  if (std::abs(c) < kTiny) c = kTiny;
  d = 1 / (std::abs(d) < kTiny ? kTiny : d);
  return c * d;
}

class StandardGamma {
 public:
  explicit StandardGamma(double shape) : a_(shape), log_gamma_(LogGamma(shape + 1)) {}

  // x^a exp(-x) / Gamma(a + 1).
  double Front(double x) const { return Exp(a_ * Log(x) - x - log_gamma_); }

  double Cdf(double x, double front) const {
    if (x < a_ + 4 + 2 * std::sqrt(a_)) return front * (1 + GammaSeriesTail(a_, x));
    return 1 - UpperTail(x, front);
  }

  // For x above the mean.
  double UpperTail(double x, double front) const {
    double b = x + 1 - a_, c = 1 / kTiny, d = 1 / b, fraction = d, factor = 0;
    for (double i = 1; std::abs(factor - 1) > 1e-15; i += 1) {
      b += 2;
      fraction *= factor = LentzStep(i * (a_ - i), b, c, d);
    }
    return a_ * front * fraction;
  }

  // Halley's method in log x. `normal` is the standard normal quantile of p.
  double Quantile(double p, double normal) const {
    const double root = 1 - 1 / (9 * a_) + normal / (3 * std::sqrt(a_));
    const double cube = a_ * root * root * root;
    if (a_ > kHugeShape) return cube;
    // The series' first term gives a lower bound, which is close when it is small.
    const double bound = Exp((Log(p) + log_gamma_) / a_);
    if (bound < 1e-17) return bound;
    double x = std::max(cube, bound * (1 + bound / (a_ + 1)));
    for (int round = 0; round < 200; ++round) {
      const double front = Front(x);
      const double newton = (Cdf(x, front) - p) / std::max(a_ * front, kTiny);
      const double step = newton / std::clamp(1 - newton * (a_ - x) / 2, 0.5, 2.0);
      const double width = 1 / std::sqrt(1 + a_);
      x *= Exp(-std::clamp(step, -width, width));
      if (std::abs(step) < 1e-5 * width) break;  // What is left is about its cube.
    }
    return x;
  }

 private:
  double a_, log_gamma_;
};

}  // namespace

double LogFactorial(int n) {
  static const std::array<double, 512> table = [] {
    std::array<double, 512> logs{};
    for (int i = 2; i < std::ssize(logs); ++i) logs[i] = logs[i - 1] + Log(i);
    return logs;
  }();
  if (n < std::ssize(table)) return table[n];
  // Stirling's series, which from here on is exact to rounding.
  const double x = n, inverse = 1 / x;
  return (x + 0.5) * Log(x) - x + 0.9189385332046728 + inverse * (1.0 / 12 - Square(inverse) / 360);
}

double GammaCdf(double shape, double x) {
  if (!(x > 0)) return 0;
  if (x > 1e300) return 1;
  if (shape > kHugeShape) {
    return NormalCdf((Pow(x / shape, 1.0 / 3) - 1 + 1 / (9 * shape)) * 3 * std::sqrt(shape));
  }
  const StandardGamma gamma(shape);
  return gamma.Cdf(x, gamma.Front(x));
}

double GammaQuantile(double shape, double probability) {
  if (!(probability > 0)) return 0;
  if (probability >= 1) return kInfinity;
  return StandardGamma(shape).Quantile(probability, NormalQuantile(probability));
}

// Half the square of a standard normal variable is Gamma(1/2, 1).
double NormalCdf(double z) {
  if (z == 0) return 0.5;
  const StandardGamma gamma(0.5);
  const double x = std::min(z * z / 2, 1e3), front = gamma.Front(x);
  const double tail = (x > 2 ? gamma.UpperTail(x, front) : 1 - gamma.Cdf(x, front)) / 2;
  return z < 0 ? tail : 1 - tail;
}

double BetaCdf(double a, double b, double x) {
  if (!(x > 0)) return 0;
  if (x >= 1) return 1;
  const double front =
      Exp(LogGamma(a + b) - LogGamma(a) - LogGamma(b) + a * Log(x) + b * Log1p(-x));
  // The continued fraction converges quickly below the mean.
  const bool mirrored = x > (a + 1) / (a + b + 2);
  if (mirrored) {
    std::swap(a, b);
    x = 1 - x;
  }
  double c = 1 / kTiny, d = 1, fraction = 1, factor = 0;
  for (double m = 0; std::abs(factor - 1) > 1e-15 && m < 1e5; m += 1) {
    const double top = a + 2 * m;
    fraction *= LentzStep(-(a + m) * (a + b + m) * x / (top * (top + 1)), 1, c, d);
    fraction *= factor = LentzStep((m + 1) * (b - m - 1) * x / ((top + 1) * (top + 2)), 1, c, d);
  }
  return mirrored ? 1 - front * fraction / a : front * fraction / a;
}

// Newton's method on the log odds, inside a bracket that shrinks.
double BetaQuantile(double a, double b, double probability) {
  if (!(probability > 0)) return 0;
  if (probability >= 1) return 1;
  const double log_constant = LogGamma(a + b) - LogGamma(a) - LogGamma(b);
  double low = -700, high = 37, odds = std::clamp(Log(a / b), low, high);
  for (int round = 0; round < 100; ++round) {
    const double x = 1 / (1 + Exp(-odds)), excess = BetaCdf(a, b, x) - probability;
    (excess > 0 ? high : low) = odds;
    const double step = excess / Exp(log_constant + a * Log(x) + b * Log1p(-x));
    if (std::abs(step) < 1e-13) break;
    odds = odds - step > low && odds - step < high ? odds - step : (low + high) / 2;
  }
  return 1 / (1 + Exp(-odds));
}

// The part of the mean below x is P(a + 1, x) = P(a, x) - Front(x), and P(a, x) is known at a cut.
void DiscreteGammaMeans(double shape, std::span<double> means) {
  const auto count = static_cast<double>(means.size());
  double below = 0;
  if (means.size() > 1) {
    const StandardGamma gamma(std::clamp(shape, kTiny, kHugeShape));
    for (size_t slice = 0; slice + 1 < means.size(); ++slice) {
      const double p = static_cast<double>(slice + 1) / count;
      const double cut = gamma.Quantile(p, NormalQuantile(p)), front = gamma.Front(cut);
      const double share = cut < 0.01 ? front * GammaSeriesTail(shape, cut) : p - front;
      means[slice] = count * (share - below);
      below = share;
    }
  }
  means.back() = count * (1 - below);
}

}  // namespace coppice
