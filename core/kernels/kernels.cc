#include "core/kernels/kernels.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/base/status.h"

// Only AVX-512, AVX2 and the portable fallback are built.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/kernels.cc"
#include "hwy/foreach_target.h"
// These must come after foreach_target.h.
#include "core/kernels/fitch-inl.h"
#include "core/kernels/matrices-inl.h"
#include "core/kernels/pruning-inl.h"
#include "core/kernels/sites-inl.h"

namespace coppice::HWY_NAMESPACE {

// The rows that fit in the registers, for values and for derivatives.
constexpr int Tile(int states, int orders) {
  if (states != 20) return std::max(states, 1);
  return orders == 1 ? 10 : HWY_TARGET == HWY_AVX2 ? 4 : 5;
}

template <int kStates, int kCategories = 0,
          typename Values = Pruning<kStates, kCategories, Tile(kStates, 1)>,
          typename Slopes = Pruning<kStates, kCategories, Tile(kStates, 3)>>
constexpr Kernels kKernels = {
    .update = Values::Update,
    .node = Values::template Node<1>,
    .node_derivatives = Slopes::template Node<3>,
    .edge_derivatives = Slopes::Edge,
    .matrix_derivatives = Exponentials<kStates, kCategories, Tile(kStates, 3)>::MatrixDerivatives,
    .matrices = Exponentials<kStates, kCategories, Tile(kStates, 1)>::Matrices,
    .rescale = Rescale,
    .add_invariant = AddInvariant,
    .sum_logs = SumLogs,
    .sum_log_derivatives = SumLogDerivatives,
    .fitch_merge = Fitch<kStates>::Merge,
    .fitch_insertion = Fitch<kStates>::Insertion,
};

const Kernels& Select([[maybe_unused]] Shape shape) {
  // The fallback has only the general loops.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  if (shape.states == 2 && shape.categories == 1) return kKernels<2, 1>;
  if (shape.states == 4) return shape.categories == 1 ? kKernels<4, 1> : kKernels<4>;
  if (shape.states == 20) return kKernels<20>;
#endif
  return kKernels<0>;
}

}  // namespace coppice::HWY_NAMESPACE

#if HWY_ONCE
namespace coppice {
namespace {

constexpr std::array<std::string_view, 3> kNames = {"scalar", "avx2", "avx512"};

// Not hwy::SupportedTargets(), as loading its library would double the program's start-up time.
int64_t ProcessorTargets() {
#if HWY_ARCH_X86
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    return wide ? HWY_AVX3 | HWY_AVX2 : HWY_AVX2;
  }
#endif
  return 0;
}

std::string_view Setting() {
  const char* setting = std::getenv("COPPICE_SIMD");
  return setting == nullptr || *setting == '\0' ? kNames.back() : setting;
}

}  // namespace

Simd ChosenSimd() {
  static const Simd chosen = [] {
    const int64_t targets = ProcessorTargets() & HWY_TARGETS;
    const int best = (targets & HWY_AVX3) != 0 ? 2 : (targets & HWY_AVX2) != 0 ? 1 : 0;
    const auto cap = static_cast<int>(std::ranges::find(kNames, Setting()) - kNames.begin());
    return static_cast<Simd>(std::min(best, cap));
  }();
  return chosen;
}

std::string_view SimdName(Simd simd) { return kNames[static_cast<int>(simd)]; }

absl::Status CheckSimdSetting() {
  if (std::ranges::find(kNames, Setting()) != kNames.end()) return absl::OkStatus();
  return BadInput("COPPICE_SIMD is \"", Setting(), "\". Use avx512, avx2 or scalar.");
}

const Kernels& KernelsFor(Shape shape, [[maybe_unused]] Simd simd) {
#if HWY_TARGETS & HWY_AVX3
  if (simd == Simd::kAvx512) return N_AVX3::Select(shape);
#endif
#if HWY_TARGETS & HWY_AVX2
  if (simd == Simd::kAvx2) return N_AVX2::Select(shape);
#endif
  return HWY_STATIC_DISPATCH(Select)(shape);
}

}  // namespace coppice
#endif
