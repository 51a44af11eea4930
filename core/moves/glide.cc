#include "core/moves/glide.h"

#include <algorithm>
#include <cmath>

namespace coppice {
namespace {

constexpr double kMostLeaps = 200;
constexpr int kLeapWork = 90;  // For each node.
// A rate's posterior is about this wide on the log scale, and a path should cross it.
constexpr double kUsualWidth = 0.2;

// The slope of a log density in log x. Zero outside its support, which is enough for a force.
double LogSlope(const Distribution& prior, double x) {
  constexpr double kStep = 1e-6;
  const double slope =
      (prior.LogDensity(x * (1 + kStep)) - prior.LogDensity(x * (1 - kStep))) / (2 * kStep);
  return std::isfinite(slope) ? slope : 0;
}

}  // namespace

// The masses are the curvatures that the counts imply, and depend on the topology alone.
void Glider::Read(const MoveContext& context, double usual_sd) {
  const Posterior& posterior = context.posterior;
  const Target& target = posterior.target();
  const Tree& tree = context.tree();
  rate_at_ = tree.num_tips - 1;
  sd_at_ = rate_at_ + 1;
  z_at_ = sd_at_ + 1;
  for (auto* values : {&position_, &momentum_, &force_, &inverse_mass_})
    values->assign(z_at_ + tree.rate.size(), 0);
  ages_ = tree.age;
  gaps_.resize(tree.num_nodes());
  distances_.resize(tree.num_nodes());
  older_child_.resize(tree.num_nodes());
  terms_.assign(tree.num_nodes(), {});
  postorder_.clear();
  total_count_ = 0;
  for (int node = tree.FirstPostorder(); node != kNone; node = tree.NextPostorder(node)) {
    if (node != tree.root) terms_[node] = context.counts->Of(posterior, node);
    if (tree.IsTip(node)) continue;
    postorder_.push_back(node);
    const int first = tree.first_child[node];
    const double a = terms_[first].count, b = terms_[tree.next_sibling[first]].count;
    position_[node - tree.num_tips] = Log(tree.age[node] - OlderChildAge(tree, node));
    inverse_mass_[node - tree.num_tips] = 1 / (1 + 2 * std::min(a, b));
  }

  for (const EdgeCounts::Term& term : terms_) total_count_ += term.count;
  by_age_ = postorder_;
  std::ranges::sort(by_age_, {}, [&](int node) { return tree.age[node]; });
  timeline_.Assign(tree);

  position_[rate_at_] = Log(posterior.clock_rate());
  if (target.sampled(target.model().rate)) inverse_mass_[rate_at_] = 1 / (1 + total_count_);
  if (!target.relaxed()) return;
  const double sd = position_[sd_at_] = posterior.value(target.model().rate_sd);
  if (target.sampled(target.model().rate_sd))
    inverse_mass_[sd_at_] = 1 / (1 / Square(usual_sd) + total_count_);
  for (int node = 0; node < tree.num_nodes(); ++node) {
    position_[z_at_ + node] = Log(tree.rate[node]) / sd + sd / 2;
    inverse_mass_[z_at_ + node] = 1 / (1 + Square(usual_sd) * terms_[node].count);
  }
}

void Glider::AddPriorOfAges(const MoveContext& context) {
  // An insertion sort, as the order changes little from leap to leap.
  for (size_t i = 0; i < by_age_.size(); ++i) {
    const int node = by_age_[i];
    size_t at = i;
    for (; at > 0 && timeline_.mergers[at - 1] > ages_[node]; --at) {
      by_age_[at] = by_age_[at - 1];
      timeline_.mergers[at] = timeline_.mergers[at - 1];
    }
    by_age_[at] = node;
    timeline_.mergers[at] = ages_[node];
  }
  const Model& model = context.model();
  model.tree_prior.Slopes(timeline_, context.posterior.tree_values(), merger_slopes_);
  for (size_t i = 0; i < by_age_.size(); ++i) age_slopes_[by_age_[i]] += merger_slopes_[i];
  for (int i = 0; i < model.calibrations.size(); ++i) {
    const int node = context.posterior.CalibratedNode(i);
    if (!context.tree().IsTip(node))
      age_slopes_[node] += LogSlope(model.calibrations[i].age, ages_[node]) / ages_[node];
  }
}

void Glider::Feel(const MoveContext& context) {
  const Tree& tree = context.tree();
  const Target& target = context.posterior.target();
  const bool relaxed = target.relaxed();
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node)
    gaps_[node] = Exp(position_[node - tree.num_tips]);
  for (const int node : postorder_) {
    const int a = tree.first_child[node], b = tree.next_sibling[a];
    older_child_[node] = ages_[a] > ages_[b] ? a : b;
    ages_[node] = ages_[older_child_[node]] + gaps_[node];
  }
  const double rate = Exp(position_[rate_at_]), s = position_[sd_at_];
  const auto length = [&](int edge) { return ages_[tree.parent[edge]] - ages_[edge]; };
  for (int edge = 0; edge < tree.num_nodes(); ++edge) {
    if (edge == tree.root) continue;
    distances_[edge] =
        rate * length(edge) * (relaxed ? Exp(s * (position_[z_at_ + edge] - s / 2)) : 1);
  }

  age_slopes_.assign(tree.num_nodes(), 0);
  double in_rate = 1, in_sd = 0;
  for (int edge = 0; edge < tree.num_nodes(); ++edge) {
    double slope = 0;  // In the log of the edge's distance.
    if (const int parent = tree.parent[edge]; parent != kNone) {
      const double own = distances_[edge];
      const double share = parent == tree.root ? own / (own + distances_[tree.Sibling(edge)]) : 1;
      slope = terms_[edge].count * share - terms_[edge].sites * own;
      const double in_length = slope / length(edge);
      age_slopes_[parent] += in_length;
      age_slopes_[edge] -= in_length;
      in_rate += slope;
    }
    if (!relaxed) continue;
    force_[z_at_ + edge] = s * slope - position_[z_at_ + edge];
    in_sd += slope * (position_[z_at_ + edge] - s);
  }
  if (inverse_mass_[rate_at_] > 0)
    force_[rate_at_] = in_rate + LogSlope(target.prior(target.model().rate), rate);
  if (inverse_mass_[sd_at_] > 0)
    force_[sd_at_] = in_sd + LogSlope(target.prior(target.model().rate_sd), std::abs(s)) / s;

  AddPriorOfAges(context);
  for (auto node = postorder_.rbegin(); node != postorder_.rend(); ++node) {
    force_[*node - tree.num_tips] = 1 + age_slopes_[*node] * gaps_[*node];
    age_slopes_[older_child_[*node]] += age_slopes_[*node];
  }
}

double Glider::LogLikeness(const Tree& tree) const {
  const int first = tree.first_child[tree.root], second = tree.next_sibling[first];
  double sum = 0;
  for (int edge = 0; edge < tree.num_nodes(); ++edge) {
    if (edge == tree.root || edge == second) continue;
    const double distance = distances_[edge] + (edge == first ? distances_[second] : 0);
    sum += terms_[edge].count * Log(distance) - terms_[edge].sites * distance;
  }
  return sum;
}

double Glider::LogVolume(const Tree& tree) const {
  const double s = position_[sd_at_];
  double sum = tree.rate.empty() ? 0 : tree.num_nodes() * Log(std::abs(s));
  for (int i = 0; i < position_.size(); ++i) {
    if (i != sd_at_) sum += i < sd_at_ ? position_[i] : s * (position_[i] - s / 2);
    sum -= Square(momentum_[i]) * inverse_mass_[i] / 2;
  }
  return sum;
}

void Glider::Write(const MoveContext& context) const {
  Posterior& posterior = context.posterior;
  const double rate = Exp(position_[rate_at_]), s = position_[sd_at_], sd = std::abs(s);
  if (inverse_mass_[rate_at_] > 0) posterior.SetParameter(context.model().rate, {&rate, 1});
  if (inverse_mass_[sd_at_] > 0) posterior.SetParameter(context.model().rate_sd, {&sd, 1});
  Tree& tree = posterior.EditTree();
  tree.age = ages_;
  tree.SetLengthsFromAges();
  for (size_t node = 0; node < tree.rate.size(); ++node)
    tree.rate[node] = Exp(s * (position_[z_at_ + node] - s / 2));
}

bool Glider::Propose(const MoveContext& context, double usual_sd, Sizes& sizes) {
  Posterior& posterior = context.posterior;
  const Tree& tree = context.tree();
  Read(context, usual_sd);
  for (size_t i = 0; i < momentum_.size(); ++i) {
    if (inverse_mass_[i] > 0) momentum_[i] = context.random.Normal() / std::sqrt(inverse_mass_[i]);
  }
  const double longest = 2 + kUsualWidth * std::sqrt(total_count_);
  const int leaps = 1 + static_cast<int>(std::min(sizes.reach * longest / sizes.step, kMostLeaps));
  const double step = sizes.step * (0.5 + context.random.Uniform());
  posterior.CountWork(int64_t{kLeapWork} * (leaps + 4) * tree.num_nodes());

  Feel(context);
  const double volume = LogVolume(tree);
  const double error = posterior.power() * posterior.log_likelihood() - LogLikeness(tree);
  for (int leap = 0; leap < leaps && std::isfinite(force_[0]); ++leap) {
    for (size_t i = 0; i < position_.size(); ++i) {
      momentum_[i] += (leap == 0 ? step / 2 : step) * force_[i];
      position_[i] += step * inverse_mass_[i] * momentum_[i];
    }
    Feel(context);
  }
  for (size_t i = 0; i < position_.size(); ++i) momentum_[i] += step / 2 * force_[i];

  // A distance that has rounded to zero, or a path that has flown off, leaves no finite likeness.
  const double log_hastings = LogVolume(tree) - volume, likeness = LogLikeness(tree);
  double drift = kInfinity;  // Of the energy, were the likeness true.
  bool accepted = false;
  if (std::isfinite(log_hastings + likeness)) {
    Write(context);
    const double log_ratio = context.LogRatio(log_hastings);
    drift = log_ratio - (posterior.power() * posterior.trial_log_likelihood() - likeness - error);
    accepted = posterior.Settle(log_ratio, context.random);
    // A bound on a calibration is no fault of the step's.
    if (log_ratio == -kInfinity) drift = 0;
  }
  const bool steady = std::abs(drift) < 1;
  if (context.phase == Phase::kFrozen) return accepted;
  // The step keeps most paths steady, and the reach gets a quarter of those accepted.
  sizes.step = std::clamp(sizes.step * (steady ? 1.03 : 0.9), 1e-3, 0.5);
  if (steady) sizes.reach = std::clamp(sizes.reach * (accepted ? 1.06 : 0.98), 0.01, 1.0);
  return accepted;
}

}  // namespace coppice
