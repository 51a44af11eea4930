#ifndef CORE_LIKELIHOOD_TRANSITIONS_H_
#define CORE_LIKELIHOOD_TRANSITIONS_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/kernels/aligned.h"
#include "core/kernels/kernels.h"
#include "core/likelihood/site_blocks.h"
#include "core/substitution/process.h"

namespace coppice {

// The sum of a value for each state in a set.
inline double SumOver(StateSet set, const double* values) {
  double sum = 0;
  for (; set != 0; set &= set - 1) sum += values[std::countr_zero(set)];
  return sum;
}

// A Process in the form that the kernels take, for the codes of some sites.
//
// A reversible process uses P in both directions and weights the states by the root's distribution
// wherever the likelihood is taken. Any other uses the transpose of P for what comes from above,
// and its root's distribution enters as one more tip.
class Transitions {
 public:
  void Assign(Process process, const SiteBlocks& sites, Simd simd = ChosenSimd());

  const Process& process() const { return process_; }
  const Kernels& kernels() const { return *kernels_; }
  Shape shape() const { return shape_; }
  int rows() const { return shape_.states * shape_.categories; }
  const double* state_weights() const { return state_weights_.data(); }
  // The matrix of the root's tip, followed by derivatives of zero.
  const double* root_matrix() const { return root_matrix_.data(); }
  // Each lane's likelihood as an invariant site; null without +I.
  const double* invariant() const { return process_.invariant > 0 ? invariant_.data() : nullptr; }

  // Queues P for an edge. Flush writes all that are queued.
  void Queue(const MatrixJob& job, bool from_above) {
    if (Spectral(from_above)) {
      jobs_.push_back(job);
    } else {
      FillPlainly(job, from_above, 1, 0);
    }
  }
  void Flush() {
    if (jobs_.empty()) return;
    const size_t needed = (jobs_.size() + 2) * speeds_.size();
    if (scratch_.size() < needed) scratch_.resize(needed, 0);
    kernels_->matrices(shape_, spectrum_, jobs_.data(), static_cast<int>(jobs_.size()),
                       scratch_.data());
    jobs_.clear();
  }
  // Writes P, P' and P'' in a variable that moves the distance at `pace`.
  void FillWithDerivatives(const MatrixJob& job, bool from_above, double pace) {
    if (Spectral(from_above)) {
      kernels_->matrix_derivatives(shape_, spectrum_, job, pace, scratch_.data());
    } else {
      FillPlainly(job, from_above, 3, pace);
    }
  }

  // At most how many bits a partial's largest entry loses at a node whose longer edge is this.
  int BitsLost(double distance) const {
    const int exponent =
        static_cast<int>(std::bit_cast<uint64_t>(distance * fastest_) >> 52) - 1023;
    return base_bits_ + steps_ * std::clamp(-exponent, 0, 60);
  }

 private:
  // Writes a matrix's row, and its sums over ambiguous codes, to segments that are `stride` apart.
  void Spread(const double* row, int segments, size_t stride, double* out) const;
  bool Spectral(bool from_above) const {
    return spectrum_.terms > 0 && (process_.reversible || !from_above);
  }
  void FillPlainly(const MatrixJob& job, bool transpose, int orders, double pace) const;
  void BoundLosses();

  Process process_;
  const SiteBlocks* sites_ = nullptr;
  const Kernels* kernels_ = nullptr;
  Shape shape_;
  Spectrum spectrum_;
  AlignedVector<double> speeds_, identity_, projectors_, scratch_, root_matrix_, invariant_;
  std::vector<double> state_weights_;
  std::vector<MatrixJob> jobs_;
  double fastest_ = 1;
  int base_bits_ = 0, steps_ = 1;
};

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_TRANSITIONS_H_
