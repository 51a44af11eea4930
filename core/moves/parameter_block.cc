#include "core/moves/parameter_block.h"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/moves/regression.h"
#include "core/moves/tree_size.h"

namespace coppice {
namespace {

double SquaredNorm(std::span<const double> x) {
  return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

std::pair<double, double> Bounds(const Parameter& parameter, const Distribution& prior) {
  return {parameter.positive ? std::max(prior.lower(), 0.0) : prior.lower(), prior.upper()};
}

// The unit of a parameter that has no bound.
double Unit(const Distribution& prior) { return prior.Quantile(0.75) - prior.Quantile(0.25); }

}  // namespace

void Ellipsoid::Learn(std::span<const double> points, int dimension) {
  *this = {};
  const size_t size = dimension, count = points.size() / size;
  if (count < 20 + 4 * size) return;
  std::vector<double> centre(size), lower(size * size);
  for (size_t i = 0; i < points.size(); ++i)
    centre[i % size] += points[i] / static_cast<double>(count);
  for (size_t at = 0; at < points.size(); at += size) {
    for (size_t i = 0; i < size; ++i) {
      for (size_t j = 0; j <= i; ++j)
        lower[i * size + j] += (points[at + i] - centre[i]) * (points[at + j] - centre[j]);
    }
  }
  // Correlations from few draws are shrunk.
  const double scale = 0.9 / static_cast<double>(count),
               shrinkage = 1 + static_cast<double>(size) / static_cast<double>(count);
  for (size_t i = 0; i < size; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      double entry = lower[i * size + j] * scale * (i == j ? shrinkage : 1);
      for (size_t k = 0; k < j; ++k) entry -= lower[i * size + k] * lower[j * size + k];
      if (i == j && !(entry > 1e-20)) return;
      lower[i * size + j] = i == j ? std::sqrt(entry) : entry / lower[j * size + j];
    }
  }
  mean = std::move(centre);
  factor = std::move(lower);
}

Ellipsoid Ellipsoid::First(size_t size) const {
  Ellipsoid first;
  for (size_t i = 0; i < size; ++i) {
    first.mean.push_back(mean[i]);
    for (size_t j = 0; j < size; ++j) first.factor.push_back(factor[i * mean.size() + j]);
  }
  return first;
}

std::vector<double> Ellipsoid::Standardise(std::span<const double> point) const {
  const size_t size = mean.size();
  std::vector<double> standard(size);
  for (size_t i = 0; i < size; ++i) {
    double rest = point[i] - mean[i];
    for (size_t j = 0; j < i; ++j) rest -= factor[i * size + j] * standard[j];
    standard[i] = rest / factor[i * size + i];
  }
  return standard;
}

std::vector<double> Ellipsoid::Restore(std::span<const double> standard) const {
  std::vector<double> point = mean;
  for (size_t i = 0; i < point.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) point[i] += factor[i * point.size() + j] * standard[j];
  }
  return point;
}

double Ellipsoid::LogDensity(std::span<const double> standard) const {
  const auto size = static_cast<double>(mean.size());
  double sum = LogStudentConstant(kFreedom, size);
  for (size_t i = 0; i < mean.size(); ++i) sum -= Log(factor[i * mean.size() + i]);
  return sum - (kFreedom + size) / 2 * Log1p(SquaredNorm(standard) / kFreedom);
}

std::vector<double> Ellipsoid::Draw(Random& random) const {
  const double scale = std::sqrt(kFreedom / (2 * random.Gamma(kFreedom / 2)));
  std::vector<double> standard(mean.size());
  for (double& x : standard) x = scale * random.Normal();
  return standard;
}

ParameterBlock::ParameterBlock(const Target& target, std::vector<int> parameters, bool with_size)
    : target_(&target),
      parameters_(std::move(parameters)),
      with_size_(with_size),
      dimension_(with_size ? 1 : 0) {
  for (const int index : parameters_)
    dimension_ += std::max(static_cast<int>(target.model().parameters[index].value.size()) - 1, 1);
}

std::vector<ParameterBlock> ParameterBlock::AllOf(const Target& target) {
  const Model& model = target.model();
  std::vector<ParameterBlock> blocks;
  std::vector<bool> taken(model.parameters.size());
  const auto add = [&](std::vector<int> parameters, bool with_size) {
    std::erase_if(parameters, [&](int i) { return !target.sampled(i) || taken[i]; });
    for (const int i : parameters) taken[i] = true;
    if (with_size || !parameters.empty())
      blocks.emplace_back(target, std::move(parameters), with_size);
  };
  // Rate variation and the size of the tree trade off, unless a rate stands between them.
  const bool size_joins =
      model.part_rates == kNone && !target.sampled(model.rate) && !model.parts.empty();
  for (size_t part = 0; part < model.parts.size(); ++part)
    add(model.parts[part].parameters, size_joins && part == 0);
  if (!size_joins) add({model.part_rates, model.rate}, true);
  for (int parameter = 0; parameter < model.parameters.size(); ++parameter) add({parameter}, false);
  return blocks;
}

void ParameterBlock::Read(const State& state, std::vector<double>& point) const {
  for (const int index : parameters_) {
    const Parameter& parameter = target_->model().parameters[index];
    const std::span<const double> values = target_->Values(state.values, index);
    if (values.size() > 1) {
      for (const double value : values.first(values.size() - 1))
        point.push_back(Log(value / values.back()));
      continue;
    }
    const auto [lower, upper] = Bounds(parameter, target_->prior(index));
    point.push_back(lower == -kInfinity
                        ? values[0] / Unit(target_->prior(index))
                        : Log((values[0] - lower) / (upper < kInfinity ? upper - values[0] : 1)));
  }
  if (with_size_) point.push_back(Log(TreeSize(state.tree)));
}

double ParameterBlock::Write(std::span<const double> point, std::vector<double>& all_values) const {
  double log_jacobian = 0;
  auto next = point.begin();
  for (const int index : parameters_) {
    const Parameter& parameter = target_->model().parameters[index];
    const std::span<double> values =
        std::span(all_values).subspan(target_->offset(index), parameter.value.size());
    if (values.size() > 1) {
      double total = values.back() = 1;
      for (double& value : values.first(values.size() - 1)) total += value = Exp(*next++);
      for (double& value : values) log_jacobian += Log(value /= total);
      continue;
    }
    const auto [lower, upper] = Bounds(parameter, target_->prior(index));
    const double x = *next++;
    if (lower == -kInfinity) {
      const double unit = Unit(target_->prior(index));
      values[0] = x * unit;
      log_jacobian += Log(unit);
    } else if (upper == kInfinity) {
      values[0] = lower + Exp(x);
      log_jacobian += Log(values[0] - lower);
    } else {
      values[0] = lower + (upper - lower) / (1 + Exp(-x));
      log_jacobian += Log((values[0] - lower) * (upper - values[0]) / (upper - lower));
    }
  }
  return log_jacobian;
}

bool ParameterBlock::Propose(const MoveContext& context, std::span<const double> from,
                             std::span<const double> to, double log_hastings) const {
  Posterior& posterior = context.posterior;
  std::vector<double> values = posterior.state().values;
  log_hastings -= Write(from, values);
  log_hastings += Write(to, values);
  if (!std::isfinite(log_hastings)) return false;
  for (const int index : parameters_) posterior.SetParameter(index, target_->Values(values, index));
  if (with_size_ && to.back() != from.back()) {
    const int terms = Resize(posterior.EditTree(), to.back() - from.back());
    if (terms == 0) {
      posterior.RollBack();
      return false;
    }
    log_hastings += terms * (to.back() - from.back());
  }
  // A climb keeps the Jacobians: a prior's density alone may have no maximum.
  return posterior.Decide(log_hastings, context.random);
}

// The axis past the last moves the last component of a simplex, against all the others.
void ParameterBlock::WalkAlong(const MoveContext& context, int axis, double& step) const {
  std::vector<double> from;
  Read(context.posterior.state(), from);
  std::vector<double> to = from;
  const double change = step * context.Step();
  if (axis < dimension_) {
    to[axis] += change;
  } else {
    const int chosen = parameters_[context.random.Below(static_cast<int>(parameters_.size()))];
    auto next = to.begin();
    for (const int index : parameters_) {
      const size_t size = std::max<size_t>(target_->model().parameters[index].value.size() - 1, 1);
      for (size_t i = 0; i < size; ++i) *next++ += index == chosen ? change : 0;
    }
  }
  context.Adapt(step, Propose(context, from, to, 0));
}

// An autoregressive step that is reversible for the fitted t distribution; at size 1 it forgets
// where it was. The t is a normal whose variance is drawn first, given the present point.
void ParameterBlock::Leap(const MoveContext& context, const Ellipsoid& shape, double& step) const {
  std::vector<double> from;
  Read(context.posterior.state(), from);
  std::vector<double> standard = shape.Standardise(from);
  const double log_from = shape.LogDensity(standard), kept = std::sqrt(1 - step * step);
  const double variance = (Ellipsoid::kFreedom + SquaredNorm(standard)) /
                          (2 * context.random.Gamma((Ellipsoid::kFreedom + dimension_) / 2));
  for (double& x : standard) x = kept * x + step * std::sqrt(variance) * context.random.Normal();
  context.Adapt(
      step, Propose(context, from, shape.Restore(standard), log_from - shape.LogDensity(standard)),
      1);
}

void ParameterBlock::Update(const MoveContext& context, const Ellipsoid& shape,
                            std::span<double> steps) const {
  const int axes = dimension_ + (dimension_ > 2 ? 1 : 0);
  // The tree's size alone has a sweep to move it too.
  const bool only_size = parameters_.empty();
  if (shape.empty() || only_size) {
    for (int axis = 0; axis < axes; ++axis) WalkAlong(context, axis, steps[axis]);
    return;
  }
  const int axis = context.random.Below(axes);
  WalkAlong(context, axis, steps[axis]);
  // A leap of size s forgets about s^2 of the past.
  const auto leaps =
      static_cast<int>(std::min((1 + dimension_ / 5.5) / Square(steps.back()), 2.0 + dimension_));
  for (int leap = 0; leap < leaps; ++leap) Leap(context, shape, steps.back());
}

}  // namespace coppice
