// Included once for each instruction set.
#if defined(CORE_KERNELS_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_LANES_INL_H_
#undef CORE_KERNELS_LANES_INL_H_
#else
#define CORE_KERNELS_LANES_INL_H_
#endif

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/kernels/kernels.h"
#include "core/math/series.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Integers = hn::RebindToSigned<Doubles>;
using V = hn::Vec<Doubles>;
using VI = hn::Vec<Integers>;
inline constexpr Doubles kD;
inline constexpr Integers kI;
inline constexpr int kWidth = static_cast<int>(hn::MaxLanes(kD));

HWY_INLINE V All(double x) { return hn::Set(kD, x); }
HWY_INLINE V Load(const double* from) { return hn::LoadU(kD, from); }
HWY_INLINE void Store(V v, double* to) { hn::StoreU(v, kD, to); }

// a b + c, rounded once. Highway's own is not fused on the fallback.
HWY_INLINE V Fma(V a, V b, V c) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  return hn::MulAdd(a, b, c);
#else
  double x[kWidth], y[kWidth], z[kWidth];
  Store(a, x);
  Store(b, y);
  Store(c, z);
  for (int i = 0; i < kWidth; ++i) z[i] = std::fma(x[i], y[i], z[i]);
  return Load(z);
#endif
}

HWY_INLINE double SumInOrder(const double (&x)[kLanes]) {
  return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

// For integers below 2^51 in size.
HWY_INLINE V ToDouble(VI k) {
  const V round = All(series::kRound);
  return hn::Sub(hn::BitCast(kD, hn::Add(k, hn::BitCast(kI, round))), round);
}

// 2^k, given k + kRound.
HWY_INLINE V PowerOfTwo(V shifted) {
  return hn::BitCast(kD, hn::ShiftLeft<52>(hn::Add(hn::BitCast(kI, shifted), hn::Set(kI, 1023))));
}

// The exponent field of a positive number.
HWY_INLINE VI BiasedExponent(V x) {
  return hn::BitCast(kI, hn::ShiftRight<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), x)));
}

// In [1, 2).
HWY_INLINE V Mantissa(V x) {
  return hn::Or(hn::And(x, hn::BitCast(kD, hn::Set(kI, (int64_t{1} << 52) - 1))), All(1));
}

// Horner's rule on the even and the odd terms at once.
template <size_t kSize>
HWY_INLINE V Polynomial(const std::array<double, kSize>& terms, V x) {
  const V square = hn::Mul(x, x);
  V sums[2];
  sums[(kSize - 1) % 2] = All(terms[kSize - 1]);
  sums[kSize % 2] = All(terms[kSize - 2]);
#pragma GCC unroll 12
  for (int i = kSize - 3; i >= 0; --i) sums[i % 2] = Fma(sums[i % 2], square, All(terms[i]));
  return Fma(sums[1], x, sums[0]);
}

// For x <= 0.
HWY_INLINE V Expm1(V x) {
  x = hn::Max(x, All(-700));
  const V shifted = Fma(x, All(std::numbers::log2e), All(series::kRound));
  const V k = hn::Sub(shifted, All(series::kRound));
  const V r = Fma(k, All(-series::kLn2Low), Fma(k, All(-series::kLn2High), x));
  const V power = PowerOfTwo(shifted);
  return Fma(Fma(hn::Mul(r, r), Polynomial(series::kExp, r), r), power, hn::Sub(power, All(1)));
}

// log(x 2^exponent), for a positive normal x.
HWY_INLINE V Log(V x, V exponent) {
  const VI biased = BiasedExponent(hn::Mul(x, All(std::numbers::sqrt2)));
  const VI k = hn::Sub(biased, hn::Set(kI, 1023));
  const V m = hn::BitCast(kD, hn::Sub(hn::BitCast(kI, x), hn::ShiftLeft<52>(k)));
  const V s = hn::Div(hn::Sub(m, All(1)), hn::Add(m, All(1))), z = hn::Mul(s, s);
  const V log_m = hn::Mul(s, Fma(z, Polynomial(series::kLog, z), All(2)));
  return Fma(hn::Add(ToDouble(k), exponent), All(std::numbers::ln2), log_m);
}

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
