// Included once for each instruction set.
#if defined(CORE_KERNELS_PRUNING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_PRUNING_INL_H_
#undef CORE_KERNELS_PRUNING_INL_H_
#else
#define CORE_KERNELS_PRUNING_INL_H_
#endif

#include "core/kernels/lanes-inl.h"

// Felsenstein's pruning, as one template over the numbers of states and categories. 0 is any.
#define COPPICE_UNROLL _Pragma("GCC unroll 20")

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

template <int kStates, int kCategories>
struct Pruning {
  // The rows of a matrix that are applied at once: as many as the registers hold.
  static constexpr int kTile = kStates == 20 ? 5 : kStates == 0 ? 1 : kStates;

  static HWY_INLINE int States(Shape shape) { return kStates == 0 ? shape.states : kStates; }

  static HWY_INLINE int Categories(Shape shape) {
    return kCategories == 0 ? shape.categories : kCategories;
  }

  // Rows [row, row + kTile) of P, and of its derivatives, applied to a partial.
  template <int kOrders>
  class Inner {
   public:
    HWY_INLINE Inner(Shape shape, const Operand& operand)
        : states_(States(shape)),
          rows_(states_ * Categories(shape)),
          partial_(operand.partial),
          matrix_(operand.matrix),
          order_stride_(operand.order_stride) {}

    HWY_INLINE void Seek(ptrdiff_t block, int lane) {
      at_ = partial_ + block * rows_ * kLanes + lane;
    }

    HWY_INLINE void Apply(ptrdiff_t first_row, ptrdiff_t row, V (&out)[kOrders][kTile]) const {
      const double* x = at_ + first_row * kLanes;
      const double* p = matrix_ + row * kLanes;
      COPPICE_UNROLL
      for (int order = 0; order < kOrders; ++order) {
        COPPICE_UNROLL
        for (ptrdiff_t i = 0; i < kTile; ++i) {
          out[order][i] = hn::Mul(All(p[order * order_stride_ + i * kLanes]), Load(x));
        }
      }
      if constexpr (kStates == 0) {
        for (ptrdiff_t j = 1; j < states_; ++j) AddColumn(p, x, j, out);
      } else {
        COPPICE_UNROLL
        for (ptrdiff_t j = 1; j < kStates; ++j) AddColumn(p, x, j, out);
      }
    }

   private:
    HWY_INLINE void AddColumn(const double* p, const double* x, ptrdiff_t j,
                              V (&out)[kOrders][kTile]) const {
      const V state = Load(x + j * kLanes);
      const double* column = p + j / kLanes * rows_ * kLanes + j % kLanes;
      COPPICE_UNROLL
      for (int order = 0; order < kOrders; ++order) {
        COPPICE_UNROLL
        for (ptrdiff_t i = 0; i < kTile; ++i) {
          out[order][i] =
              Fma(All(column[order * order_stride_ + i * kLanes]), state, out[order][i]);
        }
      }
    }

    ptrdiff_t states_, rows_;
    const double *partial_, *matrix_, *at_ = nullptr;
    ptrdiff_t order_stride_;
  };

  // The same at a tip, where each lane looks up the column of its code.
  template <int kOrders>
  class Tip {
   public:
    HWY_INLINE Tip(Shape shape, const Operand& operand)
        : rows_(States(shape) * Categories(shape)),
          num_codes_(operand.num_codes),
          codes_(operand.codes),
          matrix_(operand.matrix),
          order_stride_(operand.order_stride) {}

    HWY_INLINE void Seek(ptrdiff_t block, int lane) {
      code_ = hn::PromoteTo(
          kI, hn::LoadU(hn::Rebind<int32_t, Doubles>(), codes_ + block * kLanes + lane));
    }

    HWY_INLINE void Apply(ptrdiff_t /*first_row*/, ptrdiff_t row, V (&out)[kOrders][kTile]) const {
      const auto index = hn::IndicesFromVec(kD, hn::And(code_, hn::Set(kI, kWidth - 1)));
      const double* p = matrix_ + row * kLanes;
      COPPICE_UNROLL
      for (int order = 0; order < kOrders; ++order) {
        COPPICE_UNROLL
        for (ptrdiff_t i = 0; i < kTile; ++i) {
          out[order][i] = hn::TableLookupLanes(Load(p + order * order_stride_ + i * kLanes), index);
        }
      }
      for (size_t first = kWidth; first < num_codes_; first += kWidth) {
        const auto here =
            hn::RebindMask(kD, hn::Gt(code_, hn::Set(kI, static_cast<int64_t>(first) - 1)));
        const double* columns = p + first / kLanes * rows_ * kLanes + first % kLanes;
        COPPICE_UNROLL
        for (int order = 0; order < kOrders; ++order) {
          COPPICE_UNROLL
          for (ptrdiff_t i = 0; i < kTile; ++i) {
            const V found =
                hn::TableLookupLanes(Load(columns + order * order_stride_ + i * kLanes), index);
            out[order][i] = hn::IfThenElse(here, found, out[order][i]);
          }
        }
      }
    }

   private:
    VI code_ = hn::Zero(kI);
    size_t rows_, num_codes_;
    const int32_t* codes_;
    const double* matrix_;
    ptrdiff_t order_stride_;
  };

  template <typename A, typename B>
  static HWY_NOINLINE void UpdateFrom(Shape shape, const Operand& left, const Operand& right,
                                      int blocks, double* HWY_RESTRICT out) {
    const ptrdiff_t states = States(shape), rows = states * Categories(shape);
    A a(shape, left);
    B b(shape, right);
    for (ptrdiff_t block = 0; block < blocks; ++block) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        a.Seek(block, lane);
        b.Seek(block, lane);
        for (ptrdiff_t first = 0; first < rows; first += states) {
          for (ptrdiff_t state = 0; state < states; state += kTile) {
            V x[1][kTile], y[1][kTile];
            a.Apply(first, first + state, x);
            b.Apply(first, first + state, y);
            double* to = out + (block * rows + first + state) * kLanes + lane;
            COPPICE_UNROLL
            for (ptrdiff_t i = 0; i < kTile; ++i) Store(hn::Mul(x[0][i], y[0][i]), to + i * kLanes);
          }
        }
      }
    }
  }

  static void Update(Shape shape, const Operand& a, const Operand& b, int blocks, double* out) {
    if (a.codes != nullptr && b.codes != nullptr) {
      UpdateFrom<Tip<1>, Tip<1>>(shape, a, b, blocks, out);
    } else if (a.codes != nullptr || b.codes != nullptr) {
      UpdateFrom<Tip<1>, Inner<1>>(shape, a.codes != nullptr ? a : b, a.codes != nullptr ? b : a,
                                   blocks, out);
    } else {
      UpdateFrom<Inner<1>, Inner<1>>(shape, a, b, blocks, out);
    }
  }

  template <int kOrders, typename Far>
  static HWY_NOINLINE void EdgeTo(Shape shape, const double* weights, const double* near,
                                  const Operand& operand, int blocks,
                                  SiteValues& HWY_RESTRICT sites) {
    const ptrdiff_t states = States(shape), rows = states * Categories(shape);
    Far far(shape, operand);
    for (ptrdiff_t block = 0; block < blocks; ++block) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        far.Seek(block, lane);
        V sums[kOrders];
        COPPICE_UNROLL
        for (V& sum : sums) sum = All(0);
        for (ptrdiff_t first = 0; first < rows; first += states) {
          for (ptrdiff_t state = 0; state < states; state += kTile) {
            V x[kOrders][kTile];
            far.Apply(first, first + state, x);
            const double* from = near + (block * rows + first + state) * kLanes + lane;
            COPPICE_UNROLL
            for (ptrdiff_t i = 0; i < kTile; ++i) {
              const V weighted = hn::Mul(Load(from + i * kLanes), All(weights[state + i]));
              COPPICE_UNROLL
              for (int order = 0; order < kOrders; ++order)
                sums[order] = Fma(weighted, x[order][i], sums[order]);
            }
          }
        }
        COPPICE_UNROLL
        for (int order = 0; order < kOrders; ++order)
          Store(sums[order], sites.order[order] + block * kLanes + lane);
      }
    }
  }

  template <int kOrders>
  static void Edge(Shape shape, const double* weights, const double* near, const Operand& far,
                   int blocks, SiteValues& sites) {
    (far.codes != nullptr
         ? EdgeTo<kOrders, Tip<kOrders>>
         : EdgeTo<kOrders, Inner<kOrders>>)(shape, weights, near, far, blocks, sites);
  }

  // x *= y, by the product rule.
  template <int kOrders>
  static HWY_INLINE void Multiply(V (&x)[kOrders][kTile], const V (&y)[kOrders][kTile]) {
    COPPICE_UNROLL
    for (int i = 0; i < kTile; ++i) {
      if constexpr (kOrders == 3) {
        x[2][i] = Fma(hn::Add(x[1][i], x[1][i]), y[1][i],
                      Fma(x[2][i], y[0][i], hn::Mul(x[0][i], y[2][i])));
        x[1][i] = Fma(x[1][i], y[0][i], hn::Mul(x[0][i], y[1][i]));
      }
      x[0][i] = hn::Mul(x[0][i], y[0][i]);
    }
  }

  template <int kOrders, typename A, typename B, typename C>
  static HWY_NOINLINE void NodeOf(Shape shape, const double* weights, const Operand* const* three,
                                  int blocks, SiteValues& HWY_RESTRICT sites) {
    const ptrdiff_t states = States(shape), rows = states * Categories(shape);
    A a(shape, *three[0]);
    B b(shape, *three[1]);
    C c(shape, *three[2]);
    for (ptrdiff_t block = 0; block < blocks; ++block) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        a.Seek(block, lane);
        b.Seek(block, lane);
        c.Seek(block, lane);
        V sums[kOrders];
        COPPICE_UNROLL
        for (V& sum : sums) sum = All(0);
        for (ptrdiff_t first = 0; first < rows; first += states) {
          for (ptrdiff_t state = 0; state < states; state += kTile) {
            V x[kOrders][kTile], y[kOrders][kTile];
            a.Apply(first, first + state, x);
            b.Apply(first, first + state, y);
            Multiply(x, y);
            c.Apply(first, first + state, y);
            Multiply(x, y);
            COPPICE_UNROLL
            for (int i = 0; i < kTile; ++i) {
              COPPICE_UNROLL
              for (int order = 0; order < kOrders; ++order)
                sums[order] = Fma(x[order][i], All(weights[state + i]), sums[order]);
            }
          }
        }
        COPPICE_UNROLL
        for (int order = 0; order < kOrders; ++order)
          Store(sums[order], sites.order[order] + block * kLanes + lane);
      }
    }
  }

  template <int kOrders>
  static void Node(Shape shape, const double* weights, const Operand* three, int blocks,
                   SiteValues& sites) {
    const Operand* tips_first[3];
    int tips = 0, inner = 3;
    for (int i = 0; i < 3; ++i)
      tips_first[three[i].codes != nullptr ? tips++ : --inner] = &three[i];
    using T = Tip<kOrders>;
    using I = Inner<kOrders>;
    constexpr std::array kByTips = {NodeOf<kOrders, I, I, I>, NodeOf<kOrders, T, I, I>,
                                    NodeOf<kOrders, T, T, I>, NodeOf<kOrders, T, T, T>};
    kByTips[tips](shape, weights, tips_first, blocks, sites);
  }

  static void Matrices(Shape shape, const Spectrum& spectrum, const MatrixJob* jobs, int count,
                       double* HWY_RESTRICT scratch) {
    const ptrdiff_t size =
        static_cast<ptrdiff_t>(kStates == 2 ? 1 : spectrum.terms) * Categories(shape);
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
    const ptrdiff_t size = static_cast<ptrdiff_t>(spectrum.terms) * Categories(shape),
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
    const ptrdiff_t states = States(shape), terms = kStates == 2 ? 1 : spectrum.terms;
    const ptrdiff_t order_stride = segments * states * Categories(shape) * kLanes;
    for (ptrdiff_t segment = 0; segment < segments; ++segment) {
      for (ptrdiff_t state = 0; state < states; state += kTile) {
        const ptrdiff_t row = segment * states + state;
        for (ptrdiff_t category = 0; category < Categories(shape); ++category) {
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
                out + ((segment * Categories(shape) + category) * states + state) * kLanes + lane;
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
