#include "core/moves/parameter_block.h"

#include <algorithm>

#include <utility>

#include "core/moves/tree_size.h"

namespace coppice {
namespace {

std::pair<double, double> Bounds(const Parameter& parameter, const Distribution& prior) {
  return {parameter.positive ? std::max(prior.lower(), 0.0) : prior.lower(), prior.upper()};
}

// The unit of a parameter that has no bound.
double Unit(const Distribution& prior) { return prior.Quantile(0.75) - prior.Quantile(0.25); }

}  // namespace

ParameterBlock::ParameterBlock(const Target& target, std::vector<int> parameters, bool with_size)
    : target_(&target),
      parameters_(std::move(parameters)),
      with_size_(with_size),
      prior_only_(!parameters_.empty() &&
                  std::ranges::count(target.model().tree_parameters, parameters_[0]) > 0),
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

double ParameterBlock::Move(Posterior& posterior, std::span<const double> from,
                            std::span<const double> to) const {
  std::vector<double> values = posterior.state().values;
  double log_jacobian = -Write(from, values);
  log_jacobian += Write(to, values);
  if (!std::isfinite(log_jacobian)) return kNaN;
  for (const int index : parameters_) posterior.SetParameter(index, target_->Values(values, index));
  if (!with_size_ || to.back() == from.back()) return log_jacobian;
  const int terms = Resize(posterior.EditTree(), to.back() - from.back());
  if (terms > 0) return log_jacobian + terms * (to.back() - from.back());
  posterior.RollBack();
  return kNaN;
}

bool ParameterBlock::Propose(const MoveContext& context, std::span<const double> from,
                             std::span<const double> to, double log_hastings) const {
  const double log_jacobian = Move(context.posterior, from, to);
  return !std::isnan(log_jacobian) && context.Decide(log_hastings + log_jacobian);
}

Ellipsoid ParameterBlock::FitLocally(Posterior& posterior) const {
  std::vector<double> from;
  Read(posterior.state(), from);
  const auto log_density = [&](std::span<const double> to) {
    const double log_jacobian = Move(posterior, from, to);
    if (std::isnan(log_jacobian)) return kNaN;
    const double log_ratio = posterior.LogRatio(log_jacobian);
    posterior.RollBack();
    return log_ratio;
  };
  return Ellipsoid::AtMode(log_density, from);
}

std::vector<double> ParameterBlock::FirstSteps() const {
  std::vector<double> steps(num_steps(), 0.3);
  steps.back() = 1;
  return steps;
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

void ParameterBlock::Leap(const MoveContext& context, const Ellipsoid& shape, double& step) const {
  std::vector<double> from;
  Read(context.posterior.state(), from);
  std::vector<double> standard = shape.Standardise(from);
  const double log_from = shape.LogDensity(standard);
  shape.Step(step, context.random, standard);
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
  // Walks guard against a poor fit, which shows in short leaps.
  if (context.random.Uniform() > 0.7 * steps.back()) {
    const int axis = context.random.Below(axes);
    WalkAlong(context, axis, steps[axis]);
  }
  // A leap of size s forgets about s^2 of the past.
  const auto leaps = static_cast<int>(
      std::min((1.6 + dimension_ / 10.0) / Square(steps.back()), 2.0 + dimension_) +
      context.random.Uniform());
  for (int leap = 0; leap < (prior_only_ ? 3 * leaps : leaps); ++leap)
    Leap(context, shape, steps.back());
}

}  // namespace coppice
