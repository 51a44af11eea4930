#ifndef CORE_MATH_SERIES_H_
#define CORE_MATH_SERIES_H_

#include <array>

// The constants of exp and log, shared by their scalar and vector forms.
namespace coppice::series {

// ln 2 in two parts; the first times any exponent is exact.
inline constexpr double kLn2High = 0x1.62e42feep-1;
inline constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
// Adding this rounds to an integer, and leaves that integer in the low bits.
inline constexpr double kRound = 0x1.8p52;

// expm1(r) = r + r^2 sum_i r^i / (i + 2)!, to rounding for |r| <= ln(2) / 2.
inline constexpr std::array<double, 12> kExp = [] {
  std::array<double, 12> terms{};
  double factorial = 1;
  for (int i = 0; i < 12; ++i) terms[i] = 1 / (factorial *= i + 2);
  return terms;
}();

// log(m) = 2s + s^3 sum_i 2 s^(2i) / (2i + 3) with s = (m - 1) / (m + 1), for m^2 in [1/2, 2].
inline constexpr std::array<double, 9> kLog = [] {
  std::array<double, 9> terms{};
  for (int i = 0; i < 9; ++i) terms[i] = 2.0 / (2 * i + 3);
  return terms;
}();

}  // namespace coppice::series

#endif  // CORE_MATH_SERIES_H_
