#include "core/moves/tree_size.h"

#include <algorithm>
#include <vector>

namespace coppice {
namespace {

void Scale(const MoveContext& context, int parameter, double factor) {
  const double value = context.posterior.value(parameter) * factor;
  context.posterior.SetParameter(parameter, {&value, 1});
}

}  // namespace

double TreeSize(const Tree& tree) {
  if (!tree.dated()) return tree.TotalLength();
  double size = 0;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node)
    size += tree.age[node] - OlderChildAge(tree, node);
  return size;
}

int Resize(Tree& tree, double log_factor) {
  const double factor = Exp(log_factor);
  const auto positive = [&] {
    return std::ranges::count_if(tree.length, [](double x) { return x > 0 && x < kInfinity; });
  };
  const auto edges = static_cast<int>(positive());
  if (tree.dated()) {
    for (int node = tree.FirstPostorder(); node != kNone; node = tree.NextPostorder(node)) {
      if (tree.IsTip(node)) continue;
      const int first = tree.first_child[node];
      tree.age[node] = OlderChildAge(tree, node) +
                       factor * std::min(tree.length[first], tree.length[tree.next_sibling[first]]);
    }
    tree.SetLengthsFromAges();
  } else {
    for (double& length : tree.length) length *= factor;
  }
  return positive() != edges ? 0 : tree.dated() ? tree.num_tips - 1 : edges;
}

bool StretchTime(const MoveContext& context, double step) {
  Posterior& posterior = context.posterior;
  const Model& model = context.model();
  const Tree& old = context.tree();
  // Half the time, the tips whose ages are sampled move too.
  std::vector<int> moving_tips;
  for (const Calibration& calibration : model.calibrations) {
    if (calibration.tips.size() == 1 && old.age[calibration.tips[0]] > 0)
      moving_tips.push_back(calibration.tips[0]);
  }
  if (!moving_tips.empty() && context.random.Coin()) moving_tips.clear();
  const bool level =
      std::count(old.age.begin(), old.age.begin() + old.num_tips, 0) + std::ssize(moving_tips) ==
      old.num_tips;
  const bool rate_moves = posterior.target().sampled(model.rate), relaxed = !old.rate.empty();
  if (relaxed || (level && rate_moves)) posterior.HoldDistances();

  const double log_factor = step * context.Step(), factor = Exp(log_factor);
  const std::vector<double> lengths = relaxed ? old.length : std::vector<double>();
  Tree& tree = posterior.EditTree();
  for (const int tip : moving_tips) tree.age[tip] *= factor;
  const int terms = Resize(tree, log_factor);
  if (terms == 0) {
    posterior.RollBack();
    return false;
  }
  double log_jacobian = static_cast<double>(terms + std::ssize(moving_tips)) * log_factor;
  for (int i = 0; i < model.parameters.size(); ++i) {
    const int power = i == model.rate ? -1 : model.parameters[i].time_power;
    if (power == 0 || !posterior.target().sampled(i)) continue;
    Scale(context, i, Exp(power * log_factor));
    log_jacobian += power * log_factor;
  }
  for (int edge = 0; relaxed && edge < tree.num_nodes(); ++edge) {
    if (edge == tree.root) continue;
    const double change = lengths[edge] / tree.length[edge] * (rate_moves ? factor : 1);
    tree.rate[edge] *= change;
    log_jacobian += Log(change);
  }
  return context.Decide(log_jacobian);
}

bool ShiftRates(const MoveContext& context, double step) {
  const double log_factor =
      step * context.posterior.value(context.model().rate_sd) * context.Step();
  const double factor = Exp(log_factor);
  context.posterior.HoldDistances();
  Scale(context, context.model().rate, factor);
  for (double& rate : context.posterior.EditTree().rate) rate /= factor;
  return context.Decide((1 - context.tree().num_nodes()) * log_factor);
}

// log r = sd z - sd^2 / 2, with z held. The step is on sd itself, which may be near zero.
bool SpreadRates(const MoveContext& context, double step) {
  const int parameter = context.model().rate_sd;
  const double old = context.posterior.value(parameter),
               fresh = std::abs(old + step * context.Step());
  context.posterior.SetParameter(parameter, {&fresh, 1});
  double log_jacobian = context.tree().num_nodes() * Log(fresh / old);
  for (double& rate : context.posterior.EditTree().rate) {
    const double log_rate = Log(rate), moved = (log_rate / old + (old - fresh) / 2) * fresh;
    rate = Exp(moved);
    log_jacobian += moved - log_rate;
  }
  return context.Decide(log_jacobian);
}

void UpdateTipAges(const MoveContext& context) {
  for (const Calibration& calibration : context.model().calibrations) {
    if (calibration.tips.size() != 1) continue;
    const int tip = calibration.tips[0];
    const double range = calibration.age.Quantile(0.9) - calibration.age.Quantile(0.1);
    const double size = range * Square(context.random.Uniform());
    const double age = context.tree().age[tip] + size * context.Step();
    if (age < std::max(calibration.age.lower(), 0.0) || age >= ParentAge(context.tree(), tip))
      continue;
    context.posterior.SetAge(tip, age);
    context.Decide(0);
  }
}

}  // namespace coppice
