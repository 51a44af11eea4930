// Included once for each instruction set.
#if defined(CORE_KERNELS_MATRICES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_MATRICES_INL_H_
#undef CORE_KERNELS_MATRICES_INL_H_
#else
#define CORE_KERNELS_MATRICES_INL_H_
#endif

#include "core/kernels/operands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

// Transition matrices from a spectrum.
template <int kStates, int kCategories, int kTile>
struct Exponentials {
  using Sizes = Operands<kStates, kCategories, kTile>;

  static void Matrices(Shape shape, const Spectrum& spectrum, const MatrixJob* jobs, int count,
                       double* HWY_RESTRICT scratch) {
    const ptrdiff_t size =
        static_cast<ptrdiff_t>(kStates == 2 ? 1 : spectrum.terms) * Sizes::Categories(shape);
    if (size == 1) {
      for (int job = 0; job < count; ++job) scratch[job] = spectrum.speeds[0] * jobs[job].distance;
    }
    for (int job = 0; size > 1 && job < count; ++job) {
      for (ptrdiff_t k = 0; k < size; k += kWidth) {
        Store(hn::Mul(Load(spectrum.speeds + k), All(jobs[job].distance)),
              scratch + job * size + k);
      }
    }
    if (size * count == 1) {  // A vector that is loaded just after a number was stored would stall.
      Store(Expm1(All(scratch[0])), scratch);
    } else {
      for (ptrdiff_t k = 0; k < size * count; k += kWidth)
        Store(Expm1(Load(scratch + k)), scratch + k);
    }
    if constexpr (kStates > 4) {
      CombineInFours(shape, spectrum, jobs, count, scratch);
    } else {
      for (int job = 0; job < count; ++job)
        Combine<1>(shape, spectrum, scratch + job * size, 0, jobs[job]);
    }
  }

  static void MatrixDerivatives(Shape shape, const Spectrum& spectrum, const MatrixJob& job,
                                double pace, double* HWY_RESTRICT scratch) {
    const ptrdiff_t size = static_cast<ptrdiff_t>(spectrum.terms) * Sizes::Categories(shape),
                    padded = (size + kLanes - 1) / kLanes * kLanes;
    for (ptrdiff_t k = 0; k < size; k += kWidth) {
      const V speed = Load(spectrum.speeds + k), change = Expm1(hn::Mul(speed, All(job.distance)));
      const V paced = hn::Mul(speed, All(pace)), slope = Fma(change, paced, paced);
      Store(change, scratch + k);
      Store(slope, scratch + padded + k);
      Store(hn::Mul(slope, paced), scratch + 2 * padded + k);
    }
    Combine<3>(shape, spectrum, scratch, padded, job);
  }

  // Sums the projectors. The weights of each order are `padded` apart.
  template <int kOrders>
  static HWY_INLINE void Combine(Shape shape, const Spectrum& spectrum, const double* weights,
                                 ptrdiff_t padded, const MatrixJob& job) {
    const ptrdiff_t size = Sizes::States(shape) * kLanes, terms = kStates == 2 ? 1 : spectrum.terms;
    const ptrdiff_t order_stride = job.segments() * size * Sizes::Categories(shape);
    for (ptrdiff_t category = 0; category < Sizes::Categories(shape); ++category) {
      double* out[kOrders];
      for (int order = 0; order < kOrders; ++order)
        out[order] = job.out + order * order_stride + category * size;
      Sum<kOrders, 1, kTile>(shape, spectrum, weights + category * terms, padded, job.columns, out);
    }
  }

  // Many states have more projectors than the cache holds, so four matrices share each load.
  static void CombineInFours(Shape shape, const Spectrum& spectrum, const MatrixJob* jobs,
                             int count, const double* weights) {
    const ptrdiff_t categories = Sizes::Categories(shape), terms = spectrum.terms;
    for (ptrdiff_t first = 0; first < count * categories;) {
      const int columns = jobs[first / categories].columns;
      double* out[4] = {};
      int alike = 0;
      for (ptrdiff_t i = first;
           alike < 4 && i < count * categories && jobs[i / categories].columns == columns; ++i)
        out[alike++] = jobs[i / categories].out + i % categories * kStates * kLanes;
      if (alike == 4) {
        Sum<4, 4, 2>(shape, spectrum, weights + first * terms, terms, columns, out);
      } else {
        Sum<1, 1, kTile>(shape, spectrum, weights + first * terms, terms, columns, out);
      }
      first += alike == 4 ? 4 : 1;
    }
  }

  // kSums sums of the projectors, whose weights are `stride` apart, kRows rows at a time. The first
  // kProbabilities start from the identity, and the rest are derivatives.
  template <int kSums, int kProbabilities, int kRows>
  static HWY_INLINE void Sum(Shape shape, const Spectrum& spectrum, const double* weights,
                             ptrdiff_t stride, ptrdiff_t columns, double* const* out) {
    const ptrdiff_t states = Sizes::States(shape), terms = kStates == 2 ? 1 : spectrum.terms;
    const double *identity = spectrum.identity, *projectors = spectrum.projectors;
    for (ptrdiff_t segment = 0; segment * kLanes < columns; ++segment) {
      const ptrdiff_t lanes = std::min<ptrdiff_t>(kLanes, columns - segment * kLanes);
      for (ptrdiff_t state = 0; state < states; state += kRows) {
        const ptrdiff_t row = segment * states + state;
        for (ptrdiff_t lane = 0; lane < lanes; lane += kWidth) {
          V sums[kSums][kRows];
          COPPICE_UNROLL
          for (ptrdiff_t i = 0; i < kRows; ++i) {
            COPPICE_UNROLL
            for (int sum = 0; sum < kSums; ++sum)
              sums[sum][i] =
                  sum < kProbabilities ? Load(identity + (row + i) * kLanes + lane) : All(0);
          }
          for (ptrdiff_t k = 0; k < terms; ++k) {
            COPPICE_UNROLL
            for (ptrdiff_t i = 0; i < kRows; ++i) {
              const V projector = Load(projectors + ((row + i) * terms + k) * kLanes + lane);
              COPPICE_UNROLL
              for (int sum = 0; sum < kSums; ++sum)
                sums[sum][i] = Fma(All(weights[sum * stride + k]), projector, sums[sum][i]);
            }
          }
          const ptrdiff_t at =
              (segment * Sizes::Categories(shape) * states + state) * kLanes + lane;
          COPPICE_UNROLL
          for (int sum = 0; sum < kSums; ++sum) {
            COPPICE_UNROLL
            for (ptrdiff_t i = 0; i < kRows; ++i) {
              Store(sum < kProbabilities ? hn::ZeroIfNegative(sums[sum][i]) : sums[sum][i],
                    out[sum] + at + i * kLanes);
            }
          }
        }
      }
    }
  }
};

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
