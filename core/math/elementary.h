#ifndef CORE_MATH_ELEMENTARY_H_
#define CORE_MATH_ELEMENTARY_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "core/math/series.h"

// Elementary functions that give the same bits on every machine, which libm's do not. They use
// only operations that IEEE 754 rounds exactly, and are good to a few units in the last place.
namespace coppice {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

constexpr double Square(double x) { return x * x; }

namespace internal {
inline double Expm1NearZero(double r) {
  const auto& c = series::kExp;
  const double r2 = r * r, r4 = r2 * r2;
  const double low = (c[0] + c[1] * r) + r2 * (c[2] + c[3] * r);
  const double middle = (c[4] + c[5] * r) + r2 * (c[6] + c[7] * r);
  const double high = (c[8] + c[9] * r) + r2 * (c[10] + c[11] * r);
  return r + r2 * (low + r4 * (middle + r4 * high));
}
double ExpOfExtreme(double x);
double LogOfExtreme(double x);
}  // namespace internal

inline double Exp(double x) {
  if (!(std::abs(x) < 708)) return internal::ExpOfExtreme(x);
  const double shifted = x * std::numbers::log2e + series::kRound;
  const double k = shifted - series::kRound;
  const double r = (x - k * series::kLn2High) - k * series::kLn2Low;
  const auto power = std::bit_cast<double>((std::bit_cast<uint64_t>(shifted) + 1023) << 52);
  return (1 + internal::Expm1NearZero(r)) * power;
}

inline double Expm1(double x) {
  return std::abs(x) < 0.34 ? internal::Expm1NearZero(x) : Exp(x) - 1;
}

inline double Log(double x) {
  if (!(x >= std::numeric_limits<double>::min() && x < kInfinity)) return internal::LogOfExtreme(x);
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t exponent = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto m = std::bit_cast<double>(bits - (exponent << 52));
  const auto& c = series::kLog;
  const double s = (m - 1) / (m + 1), z = s * s, z2 = z * z, z4 = z2 * z2;
  const double low = (c[0] + c[1] * z) + z2 * (c[2] + c[3] * z);
  const double high = (c[4] + c[5] * z) + z2 * (c[6] + c[7] * z) + z4 * c[8];
  const auto k = static_cast<double>(exponent);
  return k * series::kLn2High + (2 * s + (s * z * (low + z4 * high) + k * series::kLn2Low));
}

// For x that is zero or a positive normal number. A third of the exponent is a start good to 4%,
// and each of Halley's steps cubes the error.
inline double CubeRoot(double x) {
  if (x == 0) return 0;
  auto root = std::bit_cast<double>(std::bit_cast<uint64_t>(x) / 3 + 0x2a9f7893782da1ce);
  for (int step = 0; step < 3; ++step) {
    const double cube = root * root * root;
    root *= (cube + 2 * x) / (2 * cube + x);
  }
  return root;
}

double Log1p(double x);
// For x >= 0.
double Pow(double x, double y);
// log Gamma(x) for x > 0.
double LogGamma(double x);
// log(exp(a) + exp(b)).
double LogAdd(double a, double b);

}  // namespace coppice

#endif  // CORE_MATH_ELEMENTARY_H_
