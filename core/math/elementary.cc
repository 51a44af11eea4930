#include "core/math/elementary.h"

#include <algorithm>

namespace coppice {

double internal::ExpOfExtreme(double x) {
  if (std::isnan(x)) return x;
  if (std::abs(x) > 750) return x > 0 ? kInfinity : 0;
  return Square(Exp(x / 2));
}

double internal::LogOfExtreme(double x) {
  if (x == 0) return -kInfinity;
  if (!(x > 0)) return kNaN;
  return x == kInfinity ? x : Log(x * 0x1p64) - 64 * std::numbers::ln2;
}

double Log1p(double x) {
  const double sum = 1 + x;
  if (sum == 1 || x == kInfinity) return x;
  return Log(sum) * (x / (sum - 1));  // The quotient undoes the rounding of the sum.
}

double Pow(double x, double y) { return y == 0 ? 1 : Exp(y * Log(x)); }

double LogGamma(double x) {
  if (x == 1 || x == 2) return 0;
  double product = 1;
  while (x < 12) product *= x++;
  // Stirling's series.
  const double z = 1 / (x * x);
  const double tail =
      1.0 / 12 -
      z * (1.0 / 360 - z * (1.0 / 1260 - z * (1.0 / 1680 - z * (1.0 / 1188 - z * 691 / 360360))));
  constexpr double kLogSqrt2Pi = 0.91893853320467274178;
  return (x - 0.5) * Log(x) - x + kLogSqrt2Pi + tail / x - Log(product);
}

double LogAdd(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low == -kInfinity ? high : high + Log1p(Exp(low - high));
}

}  // namespace coppice
