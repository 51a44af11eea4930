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
  using Inner = std::conditional_t<kOrders == 1, typename Sizes::Message,
                                   typename Sizes::template Inner<kOrders>>;
  template <int kOrders>
  using Tip = typename Sizes::template Tip<kOrders>;

  // Gives use(row, lane, products) each tile of a b in one block.
  static HWY_INLINE void ForEachProduct(Shape shape, auto& a, auto& b, ptrdiff_t block,
                                        auto&& use) {
    const ptrdiff_t states = Sizes::States(shape), rows = states * Sizes::Categories(shape);
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      a.Seek(block, lane);
      b.Seek(block, lane);
      for (ptrdiff_t row = 0; row < rows; row += kTile) {
        V x[1][kTile], y[1][kTile];
        a.Apply(0, row, x);
        b.Apply(0, row, y);
        Multiply(x, y);
        use(row, lane, x[0]);
      }
    }
  }

  static HWY_INLINE void StoreProduct(Shape shape, auto& a, auto& b, ptrdiff_t block, double* to) {
    ForEachProduct(shape, a, b, block, [&](ptrdiff_t row, int lane, const V* x) HWY_ATTR {
      COPPICE_UNROLL
      for (ptrdiff_t i = 0; i < kTile; ++i) Store(x[i], to + (row + i) * kLanes + lane);
    });
  }

  // A matrix times one block. All its lanes go together, so that each entry is loaded once.
  static HWY_NOINLINE void Propagate(Shape shape, const double* matrix, const double* from,
                                     double* HWY_RESTRICT to) {
    constexpr ptrdiff_t kVectors = kLanes / kWidth, kRows = std::max<int>(kTile / kVectors, 1);
    const ptrdiff_t states = Sizes::States(shape), rows = states * Sizes::Categories(shape);
    for (ptrdiff_t first = 0; first < rows; first += states) {
      for (ptrdiff_t row = first; row < first + states; row += kRows) {
        V sums[kRows][kVectors];
        const auto add_column = [&](ptrdiff_t j, auto is_first) HWY_ATTR {
          const double* column = matrix + (j / kLanes * rows + row) * kLanes + j % kLanes;
          COPPICE_UNROLL
          for (ptrdiff_t i = 0; i < kRows; ++i) {
            COPPICE_UNROLL
            for (ptrdiff_t v = 0; v < kVectors; ++v) {
              const V entry = All(column[i * kLanes]);
              const V x = Load(from + (first + j) * kLanes + v * kWidth);
              sums[i][v] = is_first ? hn::Mul(entry, x) : Fma(entry, x, sums[i][v]);
            }
          }
        };
        add_column(0, std::true_type());
        if constexpr (kStates == 0) {
          for (ptrdiff_t j = 1; j < states; ++j) add_column(j, std::false_type());
        } else {
          COPPICE_UNROLL
          for (ptrdiff_t j = 1; j < kStates; ++j) add_column(j, std::false_type());
        }
        COPPICE_UNROLL
        for (ptrdiff_t i = 0; i < kRows; ++i) {
          COPPICE_UNROLL
          for (ptrdiff_t v = 0; v < kVectors; ++v)
            Store(sums[i][v], to + (row + i) * kLanes + v * kWidth);
        }
      }
    }
  }

  template <typename A, typename B>
  static HWY_NOINLINE void UpdateFrom(Shape shape, const Operand& left, const Operand& right,
                                      const double* matrix, int blocks, double* HWY_RESTRICT out) {
    const ptrdiff_t states = Sizes::States(shape),
                    size = states * Sizes::Categories(shape) * kLanes;
    A a(shape, left);
    B b(shape, right);
    if (matrix == nullptr) {
      for (ptrdiff_t block = 0; block < blocks; ++block)
        StoreProduct(shape, a, b, block, out + block * size);
    } else if constexpr (kTile == kStates) {  // The product stays in the registers.
      for (ptrdiff_t block = 0; block < blocks; ++block) {
        ForEachProduct(shape, a, b, block, [&](ptrdiff_t row, int lane, const V* x) HWY_ATTR {
          COPPICE_UNROLL
          for (ptrdiff_t i = 0; i < kTile; ++i) {
            const double* entries = matrix + (row + i) * kLanes;
            V sum = hn::Mul(All(entries[0]), x[0]);
            COPPICE_UNROLL
            for (ptrdiff_t j = 1; j < kTile; ++j) sum = Fma(All(entries[j]), x[j], sum);
            Store(sum, out + block * size + (row + i) * kLanes + lane);
          }
        });
      }
    } else {
      struct alignas(64) Row {
        double lanes[kLanes];
      };
      absl::FixedArray<Row, 80> product(size / kLanes);
      for (ptrdiff_t block = 0; block < blocks; ++block) {
        StoreProduct(shape, a, b, block, reinterpret_cast<double*>(product.data()));
        Propagate(shape, matrix, reinterpret_cast<double*>(product.data()), out + block * size);
      }
    }
  }

  static void Update(Shape shape, const Operand& a, const Operand& b, const double* matrix,
                     int blocks, double* out) {
    if (a.codes != nullptr && b.codes != nullptr) {
      UpdateFrom<Tip<1>, Tip<1>>(shape, a, b, matrix, blocks, out);
    } else if (a.codes != nullptr || b.codes != nullptr) {
      UpdateFrom<Tip<1>, Inner<1>>(shape, a.codes != nullptr ? a : b, a.codes != nullptr ? b : a,
                                   matrix, blocks, out);
    } else {
      UpdateFrom<Inner<1>, Inner<1>>(shape, a, b, matrix, blocks, out);
    }
  }

  template <typename Far>
  static HWY_NOINLINE void EdgeTo(Shape shape, const double* weights, const double* near,
                                  const Operand& operand, int blocks,
                                  SiteValues& HWY_RESTRICT sites) {
    constexpr int kOrders = 3;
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

  static void Edge(Shape shape, const double* weights, const double* near, const Operand& far,
                   int blocks, SiteValues& sites) {
    (far.codes != nullptr ? EdgeTo<Tip<3>> : EdgeTo<Inner<3>>)(shape, weights, near, far, blocks,
                                                               sites);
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
