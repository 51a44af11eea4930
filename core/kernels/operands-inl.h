// Included once for each instruction set.
#if defined(CORE_KERNELS_OPERANDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_OPERANDS_INL_H_
#undef CORE_KERNELS_OPERANDS_INL_H_
#else
#define CORE_KERNELS_OPERANDS_INL_H_
#endif

#include <type_traits>

#include "absl/container/fixed_array.h"
#include "core/kernels/lanes-inl.h"

#define COPPICE_UNROLL _Pragma("GCC unroll 20")

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

// A matrix applied to what lies across its edge, kTile rows at a time: as many as the registers
// hold. 0 states or categories stands for any number.
template <int kStates, int kCategories, int kTile>
struct Operands {
  static HWY_INLINE int States(Shape shape) { return kStates == 0 ? shape.states : kStates; }

  static HWY_INLINE int Categories(Shape shape) {
    return kCategories == 0 ? shape.categories : kCategories;
  }

  static HWY_INLINE VI Codes(const int32_t* codes, ptrdiff_t block, int lane) {
    return hn::PromoteTo(kI,
                         hn::LoadU(hn::Rebind<int32_t, Doubles>(), codes + block * kLanes + lane));
  }

  // Rows [row, row + kTile) of a message.
  class Message {
   public:
    HWY_INLINE Message(Shape shape, const Operand& operand)
        : rows_(static_cast<ptrdiff_t>(States(shape)) * Categories(shape)),
          partial_(operand.partial) {}

    HWY_INLINE void Seek(ptrdiff_t block, int lane) {
      at_ = partial_ + block * rows_ * kLanes + lane;
    }

    HWY_INLINE void Apply(ptrdiff_t /*first_row*/, ptrdiff_t row, V (&out)[1][kTile]) const {
      COPPICE_UNROLL
      for (ptrdiff_t i = 0; i < kTile; ++i) out[0][i] = Load(at_ + (row + i) * kLanes);
    }

   private:
    ptrdiff_t rows_;
    const double *partial_, *at_ = nullptr;
  };

  // The same rows of P, and of its derivatives, applied to a partial.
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
  class ShuffledTip {
   public:
    HWY_INLINE ShuffledTip(Shape shape, const Operand& operand)
        : rows_(static_cast<size_t>(States(shape)) * Categories(shape)),
          num_codes_(operand.num_codes),
          codes_(operand.codes),
          matrix_(operand.matrix),
          order_stride_(operand.order_stride) {}

    HWY_INLINE void Seek(ptrdiff_t block, int lane) { code_ = Codes(codes_, block, lane); }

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

#if HWY_TARGET == HWY_AVX2
  // AVX2 shuffles slowly, and among only four columns. So the matrix is copied with its rows in
  // pairs, and each lane loads the pair of its code.
  template <int kOrders>
  class PairedTip {
   public:
    HWY_INLINE PairedTip(Shape shape, const Operand& operand)
        : pairs_(States(shape) * Categories(shape) / 2),
          stride_((static_cast<ptrdiff_t>(operand.num_codes) + 3) / 4 * 8),
          codes_(operand.codes),
          table_(kOrders * pairs_ * stride_) {
      for (ptrdiff_t order = 0; order < kOrders; ++order) {
        for (ptrdiff_t code = 0; code < operand.num_codes; code += 4) {
          const double* from = operand.matrix + order * operand.order_stride +
                               code / kLanes * 2 * pairs_ * kLanes + code % kLanes;
          double* to = table_.data() + order * pairs_ * stride_ + 2 * code;
          for (ptrdiff_t pair = 0; pair < pairs_; ++pair) {
            const V a = Load(from + 2 * pair * kLanes), b = Load(from + (2 * pair + 1) * kLanes);
            const V even = hn::InterleaveLower(kD, a, b), odd = hn::InterleaveUpper(kD, a, b);
            Store(hn::ConcatLowerLower(kD, odd, even), to + pair * stride_);
            Store(hn::ConcatUpperUpper(kD, odd, even), to + pair * stride_ + 4);
          }
        }
      }
    }

    HWY_INLINE void Seek(ptrdiff_t block, int lane) {
      COPPICE_UNROLL
      for (int i = 0; i < 4; ++i)
        at_[i] = table_.data() + ptrdiff_t{2} * codes_[block * kLanes + lane + i];
    }

    HWY_INLINE void Apply(ptrdiff_t /*first_row*/, ptrdiff_t row, V (&out)[kOrders][kTile]) const {
      constexpr hn::Half<Doubles> kPair;
      COPPICE_UNROLL
      for (ptrdiff_t order = 0; order < kOrders; ++order) {
        COPPICE_UNROLL
        for (ptrdiff_t i = 0; i < kTile; i += 2) {
          const ptrdiff_t pair = (order * pairs_ + (row >> 1) + i / 2) * stride_;
          const V even =
              hn::Combine(kD, hn::LoadU(kPair, at_[2] + pair), hn::LoadU(kPair, at_[0] + pair));
          const V odd =
              hn::Combine(kD, hn::LoadU(kPair, at_[3] + pair), hn::LoadU(kPair, at_[1] + pair));
          out[order][i] = hn::InterleaveLower(kD, even, odd);
          out[order][i + 1] = hn::InterleaveUpper(kD, even, odd);
        }
      }
    }

   private:
    ptrdiff_t pairs_, stride_;
    const int32_t* codes_;
    const double* at_[4] = {};
    absl::FixedArray<double, size_t{4} * kOrders * kStates*(kStates + 12)> table_;
  };

  // Two states make at most four codes, and a blend chooses its column.
  template <int kOrders>
  class BinaryTip {
   public:
    HWY_INLINE BinaryTip(Shape /*shape*/, const Operand& operand) : operand_(operand) {}

    HWY_INLINE void Seek(ptrdiff_t block, int lane) { code_ = Codes(operand_.codes, block, lane); }

    HWY_INLINE void Apply(ptrdiff_t /*first_row*/, ptrdiff_t row, V (&out)[kOrders][kTile]) const {
      const auto beyond = [&](int code) HWY_ATTR {
        return hn::RebindMask(kD, hn::Gt(code_, hn::Set(kI, code)));
      };
      COPPICE_UNROLL
      for (ptrdiff_t order = 0; order < kOrders; ++order) {
        COPPICE_UNROLL
        for (ptrdiff_t i = 0; i < kTile; ++i) {
          const double* p = operand_.matrix + order * operand_.order_stride + (row + i) * kLanes;
          out[order][i] = hn::IfThenElse(beyond(0), All(p[1]), All(p[0]));
          if (operand_.num_codes <= 2) continue;
          out[order][i] = hn::IfThenElse(beyond(1), hn::IfThenElse(beyond(2), All(p[3]), All(p[2])),
                                         out[order][i]);
        }
      }
    }

   private:
    VI code_ = hn::Zero(kI);
    Operand operand_;
  };

  template <int kOrders>
  using Tip =
      std::conditional_t<kStates == 0, ShuffledTip<kOrders>,
                         std::conditional_t<kStates == 2, BinaryTip<kOrders>, PairedTip<kOrders>>>;
#else
  template <int kOrders>
  using Tip = ShuffledTip<kOrders>;
#endif
};

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
