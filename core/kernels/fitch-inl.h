// Included once for each instruction set.
#if defined(CORE_KERNELS_FITCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CORE_KERNELS_FITCH_INL_H_
#undef CORE_KERNELS_FITCH_INL_H_
#else
#define CORE_KERNELS_FITCH_INL_H_
#endif

#include "core/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

template <int kStates>
struct Fitch {
  using Words = hn::RebindToUnsigned<Doubles>;
  using VW = hn::Vec<Words>;
  static constexpr Words kW{};

  // The sites at which two sets share a state.
  static HWY_INLINE VW Shared(ptrdiff_t size, const uint64_t* a, const uint64_t* b) {
    VW shared = hn::Zero(kW);
    for (ptrdiff_t i = 0; i < size; i += kLanes)
      shared = hn::Or(shared, hn::And(hn::LoadU(kW, a + i), hn::LoadU(kW, b + i)));
    return shared;
  }

  // The intersection where there is one, else the union.
  static HWY_INLINE VW Merged(VW shared, const uint64_t* a, const uint64_t* b) {
    const VW x = hn::LoadU(kW, a), y = hn::LoadU(kW, b);
    return hn::Or(hn::And(x, y), hn::AndNot(shared, hn::Or(x, y)));
  }

  static void Merge(int states, int blocks, const uint64_t* a, const uint64_t* b, uint64_t* out) {
    const ptrdiff_t size = static_cast<ptrdiff_t>(kStates == 0 ? states : kStates) * kLanes;
    for (ptrdiff_t block = 0; block < blocks * size; block += size) {
      for (ptrdiff_t at = block; at < block + kLanes; at += kWidth) {
        const VW shared = Shared(size, a + at, b + at);
        for (ptrdiff_t i = at; i < at + size; i += kLanes)
          hn::StoreU(Merged(shared, a + i, b + i), kW, out + i);
      }
    }
  }

  static int Insertion(int states, int blocks, const uint64_t* a, const uint64_t* b,
                       const uint64_t* c) {
    const ptrdiff_t size = static_cast<ptrdiff_t>(kStates == 0 ? states : kStates) * kLanes;
    VW changes = hn::Zero(kW);
    for (ptrdiff_t block = 0; block < blocks * size; block += size) {
      for (ptrdiff_t at = block; at < block + kLanes; at += kWidth) {
        const VW shared = Shared(size, a + at, b + at);
        VW free = hn::Zero(kW);
        for (ptrdiff_t i = at; i < at + size; i += kLanes)
          free = hn::Or(free, hn::And(Merged(shared, a + i, b + i), hn::LoadU(kW, c + i)));
        changes = hn::Add(changes, hn::PopulationCount(hn::Not(free)));
      }
    }
    return static_cast<int>(hn::GetLane(hn::SumOfLanes(kW, changes)));
  }
};

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
