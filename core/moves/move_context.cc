#include "core/moves/move_context.h"

namespace coppice {

double Covariate(const Target& target, const std::vector<double>& values) {
  return target.sampled(target.model().rate) ? Log(values[target.offset(target.model().rate)])
                                             : kNaN;
}

bool MoveContext::DecideTopology(double log_hastings) const {
  constexpr double kNear = -6;
  constexpr int kMostNearMisses = 400;
  if (near_misses == nullptr || near_misses->size() >= kMostNearMisses) return Decide(log_hastings);
  const double log_ratio = LogRatio(log_hastings);
  if (log_ratio > kNear && log_ratio < 0) {
    near_misses->Append(tree(), std::array{Exp(log_ratio), Covariate(posterior.target(),
                                                                     posterior.state().values)});
  }
  return posterior.Settle(log_ratio, random);
}

bool MoveContext::DecideWithAge(int node, double log_hastings) const {
  const Hump hump = FitAge(node);
  const double age = hump.Draw(random);
  if (!hump.Holds(age)) {
    posterior.RollBack();
    return false;
  }
  posterior.SetAge(node, age);
  return DecideTopology(log_hastings - hump.LogDensity(age));
}

Hump MoveContext::FitLength(int edge) const {
  double start = phase == Phase::kClimb ? tree().length[edge] : Recall(edge).typical;
  if (start == 0) start = model().tree_prior.branch.Typical(tree().num_nodes() - 1);
  return Hump::Fit(0, kInfinity, start,
                   [&](double length) { return posterior.InLength(edge, length); });
}

Hump MoveContext::FitAge(int node, bool rough) const {
  const double lower = OlderChildAge(tree(), node), upper = ParentAge(tree(), node);
  double start = phase == Phase::kClimb ? tree().age[node] : Recall(node).typical;
  const double room = node == tree().root ? lower : upper - lower;
  if (!(start > lower + room / 50 && start < upper - room / 50))
    start = room > 0 ? lower + room / 2 : std::max(start, 1e-3);
  return Hump::Fit(lower, upper, start, [&](double age) {
    return posterior.PriorInAge(node, age, std::min(age - lower, upper - age) / 2) +=
           rough && counts != nullptr ? counts->InAge(posterior, node, age)
                                      : posterior.LikelihoodInAge(node, age);
  });
}

Hump MoveContext::FitRate(int edge, bool rough) const {
  return Hump::Fit(0, kInfinity, 1, [&](double rate) {
    return posterior.PriorInRate(rate) += rough && counts != nullptr
                                              ? counts->InRate(posterior, edge, rate)
                                              : posterior.LikelihoodInRate(edge, rate);
  });
}

}  // namespace coppice
