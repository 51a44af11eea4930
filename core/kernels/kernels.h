#ifndef CORE_KERNELS_KERNELS_H_
#define CORE_KERNELS_KERNELS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

// The vector loops. Patterns lie side by side in blocks of kLanes, and each lane sees the same
// operations in the same order on every instruction set, so all give the same bits.
namespace coppice {

inline constexpr int kLanes = 8;
inline constexpr int kMaxChunkBlocks = 64;

// A partial is [block][category][state][lane]. A matrix is [segment][category][row][kLanes]: its
// columns come in segments of kLanes, and go on past the states to a tip's ambiguous codes.
struct Shape {
  int states = 0, categories = 1;
};

// What arrives across one edge, for a range of blocks. A partial that has no matrix is a message:
// it has crossed the edge already.
struct Operand {
  const double* partial = nullptr;  // Or, at a tip, `codes`.
  const int32_t* codes = nullptr;
  int num_codes = 0;
  const double* matrix = nullptr;  // With derivatives, P, P' and P'', `order_stride` apart.
  int order_stride = 0;
};

// Site likelihoods and their first two derivatives.
struct alignas(64) SiteValues {
  double order[3][kMaxChunkBlocks * kLanes];
};

struct Derivatives {
  Derivatives& operator+=(const Derivatives& other) {
    slope += other.slope;
    curvature += other.curvature;
    return *this;
  }
  double slope = 0, curvature = 0;
};

// P(t) = identity + sum_k expm1(speeds[category][k] t) projectors[k].
struct Spectrum {
  int terms = 0;
  const double* speeds = nullptr;      // Padded to whole blocks.
  const double* identity = nullptr;    // [segment][row][kLanes]
  const double* projectors = nullptr;  // [segment][row][term][kLanes]
};

struct MatrixJob {
  int segments() const { return (columns + kLanes - 1) / kLanes; }

  double distance = 0;
  double* out = nullptr;
  int columns = 0;  // Those after may be left unset.
};

// The loops for one shape.
struct Kernels {
  // out = matrix (a b), from tips or messages. Without a matrix, their product state by state.
  void (*update)(Shape, const Operand& a, const Operand& b, const double* matrix, int blocks,
                 double* out);
  // The sum over categories and states of weight a b c, from tips or messages.
  void (*node)(Shape, const double* weights, const Operand* three, int blocks, SiteValues&);
  // The same with derivatives, of weight (P a) (P b) (P c) and of weight near (P far).
  void (*node_derivatives)(Shape, const double* weights, const Operand* three, int blocks,
                           SiteValues&);
  void (*edge_derivatives)(Shape, const double* weights, const double* near, const Operand& far,
                           int blocks, SiteValues&);
  // P, P' and P'' in a variable that moves the distance at `pace`. `scratch` is thrice `speeds`.
  void (*matrix_derivatives)(Shape, const Spectrum&, const MatrixJob&, double pace,
                             double* scratch);

  // P for several edges, whose exponentials share vectors. `scratch` holds a number for each speed
  // of each job, and a block more.
  void (*matrices)(Shape, const Spectrum&, const MatrixJob* jobs, int count, double* scratch);

  // Brings each pattern's largest entry to [1, 2), and adds the power of two to `exponents`.
  void (*rescale)(Shape, int blocks, double* partial, double* exponents);
  // Adds the likelihood of an invariant site. Where that is positive, the exponent becomes 0.
  void (*add_invariant)(const double* invariant, int orders, int blocks, double* exponents,
                        SiteValues&);
  // The sum of weight log(value 2^exponent); `exponents` may be null. Blocks are multiplied
  // together up to each that `ends_run`, so a run must have equal weights.
  double (*sum_logs)(const SiteValues&, const double* exponents, const double* weights,
                     const uint8_t* ends_run, int blocks);
  Derivatives (*sum_log_derivatives)(const SiteValues&, const double* weights, int blocks);

  // Fitch's state sets, as [block][state][lane] words with a bit for each site.
  void (*fitch_merge)(int states, int blocks, const uint64_t* a, const uint64_t* b, uint64_t* out);
  // The sites at which c needs a change if it joins the edge between a and b.
  int (*fitch_insertion)(int states, int blocks, const uint64_t* a, const uint64_t* b,
                         const uint64_t* c);
};

enum class Simd : uint8_t { kScalar, kAvx2, kAvx512 };

// The best that the processor has and COPPICE_SIMD allows.
Simd ChosenSimd();
std::string_view SimdName(Simd simd = ChosenSimd());
// Fails if COPPICE_SIMD is set to something unknown.
absl::Status CheckSimdSetting();

// `simd` must be at most ChosenSimd().
const Kernels& KernelsFor(Shape shape, Simd simd = ChosenSimd());

}  // namespace coppice

#endif  // CORE_KERNELS_KERNELS_H_
