#ifndef CORE_MOVES_PARAMETER_BLOCK_H_
#define CORE_MOVES_PARAMETER_BLOCK_H_

#include <span>
#include <vector>

#include "core/moves/ellipsoid.h"
#include "core/moves/move_context.h"

namespace coppice {

// Sampled parameters that move together, perhaps with the tree's size, in coordinates that range
// over all real numbers: logs, logits, and for a simplex the logs of ratios to its last component.
class ParameterBlock {
 public:
  ParameterBlock(const Target& target, std::vector<int> parameters, bool with_size);

  // The blocks of a model: each sampled parameter is in one, and the tree's size in at least one.
  static std::vector<ParameterBlock> AllOf(const Target& target);

  int dimension() const { return dimension_; }
  int parameter_dimension() const { return dimension_ - (with_size_ ? 1 : 0); }
  const std::vector<int>& parameters() const { return parameters_; }
  // Whether it is the clock's rate with the tree's size, and no more.
  bool only_clock() const {
    return parameters_.size() == 1 && parameters_[0] == target_->model().rate;
  }
  // Appends the state's coordinates.
  void Read(const State& state, std::vector<double>& point) const;
  // Writes the parameters at a point, leaving the size aside. Returns log |d values / d point|.
  double Write(std::span<const double> point, std::vector<double>& values) const;

  // The block's distribution given the rest of the present state, roughly.
  Ellipsoid FitLocally(Posterior& posterior) const;

  // `steps` has a size for each axis, one for a whole simplex, and one for leaps. They adapt.
  size_t num_steps() const { return dimension_ + 2; }
  std::vector<double> FirstSteps() const;
  void Update(const MoveContext& context, const Ellipsoid& shape, std::span<double> steps) const;

 private:
  // Edits the state, and returns the log of the change's Jacobian; or NaN, with nothing edited.
  double Move(Posterior& posterior, std::span<const double> from, std::span<const double> to) const;
  bool Propose(const MoveContext& context, std::span<const double> from, std::span<const double> to,
               double log_hastings) const;
  void WalkAlong(const MoveContext& context, int axis, double& step) const;
  void Leap(const MoveContext& context, const Ellipsoid& shape, double& step) const;

  const Target* target_;
  std::vector<int> parameters_;
  bool with_size_;
  bool prior_only_;  // Whether it holds parameters of the tree's prior, which cost no likelihood.
  int dimension_ = 0;
};

}  // namespace coppice

#endif  // CORE_MOVES_PARAMETER_BLOCK_H_
