#ifndef CORE_MOVES_PARAMETER_BLOCK_H_
#define CORE_MOVES_PARAMETER_BLOCK_H_

#include <span>
#include <vector>

#include "core/moves/move_context.h"

namespace coppice {

// A multivariate t distribution, fitted to draws.
struct Ellipsoid {
  static constexpr double kFreedom = 10;

  // `points` are end to end. Stays empty if they are too few or too alike.
  void Learn(std::span<const double> points, int dimension);
  bool empty() const { return mean.empty(); }
  // The marginal distribution of the leading coordinates.
  Ellipsoid First(size_t size) const;
  // Between a point and its standardised form.
  std::vector<double> Standardise(std::span<const double> point) const;
  std::vector<double> Restore(std::span<const double> standard) const;
  double LogDensity(std::span<const double> standard) const;
  std::vector<double> Draw(Random& random) const;
  void Fields(auto& archive) { archive(mean, factor); }

  std::vector<double> mean;
  std::vector<double> factor;  // The lower Cholesky factor of the scale, row-major.
};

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
  // Appends the state's coordinates.
  void Read(const State& state, std::vector<double>& point) const;
  // Writes the parameters at a point, leaving the size aside. Returns log |d values / d point|.
  double Write(std::span<const double> point, std::vector<double>& values) const;

  // `steps` has dimension() + 2 sizes, which adapt.
  void Update(const MoveContext& context, const Ellipsoid& shape, std::span<double> steps) const;

 private:
  bool Propose(const MoveContext& context, std::span<const double> from, std::span<const double> to,
               double log_hastings) const;
  void WalkAlong(const MoveContext& context, int axis, double& step) const;
  void Leap(const MoveContext& context, const Ellipsoid& shape, double& step) const;

  const Target* target_;
  std::vector<int> parameters_;
  bool with_size_;
  int dimension_ = 0;
};

}  // namespace coppice

#endif  // CORE_MOVES_PARAMETER_BLOCK_H_
