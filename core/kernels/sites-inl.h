// Included once for each instruction set.
#if defined(CORE_KERNELS_SITES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_SITES_INL_H_
#undef CORE_KERNELS_SITES_INL_H_
#else
#define CORE_KERNELS_SITES_INL_H_
#endif

#include <limits>

#include "core/kernels/lanes-inl.h"

// Scaling, and the sums over sites.
HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

inline constexpr double kSmallest = std::numeric_limits<double>::min();

inline void Rescale(Shape shape, int blocks, double* partial, double* exponents) {
  const ptrdiff_t size = static_cast<ptrdiff_t>(shape.states) * shape.categories * kLanes;
  for (ptrdiff_t block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      double* entries = partial + block * size + lane;
      V largest = All(kSmallest);
      for (ptrdiff_t i = 0; i < size; i += kLanes) largest = hn::Max(largest, Load(entries + i));
      const V exponent = hn::Sub(ToDouble(BiasedExponent(largest)), All(1023));
      const V factor = PowerOfTwo(hn::Sub(All(series::kRound), exponent));
      for (ptrdiff_t i = 0; i < size; i += kLanes)
        Store(hn::Mul(Load(entries + i), factor), entries + i);
      double* total = exponents + block * kLanes + lane;
      Store(hn::Add(Load(total), exponent), total);
    }
  }
}

inline void AddInvariant(const double* invariant, int orders, int blocks, double* exponents,
                         SiteValues& sites) {
  for (int i = 0; i < blocks * kLanes; i += kWidth) {
    const V extra = Load(invariant + i);
    if (exponents != nullptr) {
      const auto possible = hn::Gt(extra, All(0));
      const V exponent = Load(exponents + i);
      const V removed = hn::IfThenElseZero(possible, hn::Max(exponent, All(-1000)));
      const V factor = PowerOfTwo(hn::Add(removed, All(series::kRound)));
      Store(hn::IfThenZeroElse(possible, exponent), exponents + i);
      for (int order = 0; order < orders; ++order) {
        Store(hn::Mul(Load(sites.order[order] + i), factor), sites.order[order] + i);
      }
    }
    Store(hn::Add(Load(sites.order[0] + i), extra), sites.order[0] + i);
  }
}

inline double SumLogs(const SiteValues& sites, const double* exponents, const double* weights,
                      const uint8_t* ends_run, int blocks) {
  double sums[kLanes];
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    V sum = All(0), smallest = All(1), product = All(1), exponent = All(0);
    for (int block = 0; block < blocks; ++block) {
      const int i = block * kLanes + lane;
      const V value = Load(sites.order[0] + i);
      smallest = hn::Min(smallest, value);
      product = hn::Mul(product, Mantissa(value));
      // The exponent field, read as a number through the low bits of kRound.
      const V field = hn::Or(hn::BitCast(kD, BiasedExponent(value)), All(series::kRound));
      exponent = hn::Add(exponent, hn::Sub(field, All(series::kRound + 1023)));
      if (exponents != nullptr) exponent = hn::Add(exponent, Load(exponents + i));
      if (ends_run[block] != 0) {
        sum = Fma(Load(weights + i), Log(product, exponent), sum);
        product = All(1);
        exponent = All(0);
      }
    }
    if (!hn::AllFalse(kD, hn::Lt(smallest, All(kSmallest))))
      return -std::numeric_limits<double>::infinity();
    Store(sum, sums + lane);
  }
  return SumInOrder(sums);
}

// (log f)' = f' / f and (log f)'' = f'' / f - (f' / f)^2.
inline Derivatives SumLogDerivatives(const SiteValues& sites, const double* weights, int blocks) {
  double slopes[kLanes], curvatures[kLanes];
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    V slope = All(0), curvature = All(0);
    for (int i = lane; i < blocks * kLanes; i += kLanes) {
      const V inverse = hn::Div(All(1), Load(sites.order[0] + i)), weight = Load(weights + i);
      const V first = hn::Mul(Load(sites.order[1] + i), inverse);
      const V second = hn::Mul(Load(sites.order[2] + i), inverse);
      slope = Fma(weight, first, slope);
      curvature = Fma(weight, Fma(hn::Neg(first), first, second), curvature);
    }
    Store(slope, slopes + lane);
    Store(curvature, curvatures + lane);
  }
  return {SumInOrder(slopes), SumInOrder(curvatures)};
}

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
