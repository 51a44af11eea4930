// Included once for each instruction set.
#if defined(CORE_KERNELS_PRUNING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_PRUNING_INL_H_
#undef CORE_KERNELS_PRUNING_INL_H_
#else
#define CORE_KERNELS_PRUNING_INL_H_
#endif

#include "core/kernels/operands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

// Felsenstein's pruning, as one template over the numbers of states and categories.
template <int kStates, int kCategories, int kTile>
struct Pruning {
  using Sizes = Operands<kStates, kCategories, kTile>;
  template <int kOrders>
  using Inner = typename Sizes::template Inner<kOrders>;
  template <int kOrders>
  using Tip = typename Sizes::template Tip<kOrders>;

  template <typename A, typename B>
  static HWY_NOINLINE void UpdateFrom(Shape shape, const Operand& left, const Operand& right,
                                      int blocks, double* HWY_RESTRICT out) {
    const ptrdiff_t states = Sizes::States(shape), rows = states * Sizes::Categories(shape);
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
    const ptrdiff_t states = Sizes::States(shape), rows = states * Sizes::Categories(shape);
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
    const ptrdiff_t states = Sizes::States(shape), rows = states * Sizes::Categories(shape);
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
};

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
