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
    for (int job = 0; job < count; ++job)
      Combine<1>(shape, spectrum, scratch + job * size, 0, jobs[job].segments, jobs[job].out);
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
    Combine<3>(shape, spectrum, scratch, padded, job.segments, job.out);
  }

  // Sums the projectors. The weights of each order are `padded` apart.
  template <int kOrders>
  static HWY_INLINE void Combine(Shape shape, const Spectrum& spectrum, const double* weights,
                                 ptrdiff_t padded, int segments, double* HWY_RESTRICT out) {
    const ptrdiff_t states = Sizes::States(shape), terms = kStates == 2 ? 1 : spectrum.terms;
    const ptrdiff_t order_stride = segments * states * Sizes::Categories(shape) * kLanes;
    for (ptrdiff_t segment = 0; segment < segments; ++segment) {
      for (ptrdiff_t state = 0; state < states; state += kTile) {
        const ptrdiff_t row = segment * states + state;
        for (ptrdiff_t category = 0; category < Sizes::Categories(shape); ++category) {
          for (int lane = 0; lane < kLanes; lane += kWidth) {
            V sums[kOrders][kTile];
            COPPICE_UNROLL
            for (ptrdiff_t i = 0; i < kTile; ++i) {
              sums[0][i] = Load(spectrum.identity + (row + i) * kLanes + lane);
              if constexpr (kOrders == 3) sums[1][i] = sums[2][i] = All(0);
            }
            for (ptrdiff_t k = 0; k < terms; ++k) {
              COPPICE_UNROLL
              for (ptrdiff_t i = 0; i < kTile; ++i) {
                const V projector =
                    Load(spectrum.projectors + ((row + i) * terms + k) * kLanes + lane);
                COPPICE_UNROLL
                for (int order = 0; order < kOrders; ++order) {
                  sums[order][i] = Fma(All(weights[order * padded + category * terms + k]),
                                       projector, sums[order][i]);
                }
              }
            }
            double* to =
                out + ((segment * Sizes::Categories(shape) + category) * states + state) * kLanes +
                lane;
            COPPICE_UNROLL
            for (ptrdiff_t i = 0; i < kTile; ++i) {
              sums[0][i] = hn::ZeroIfNegative(sums[0][i]);
              COPPICE_UNROLL
              for (int order = 0; order < kOrders; ++order)
                Store(sums[order][i], to + order * order_stride + i * kLanes);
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
