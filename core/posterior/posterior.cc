#include "core/posterior/posterior.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/math/elementary.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

constexpr int kDecisionWork = 300, kNodeWork = 40;

}  // namespace

Posterior::Posterior(const Target& target, ThreadPool* pool)
    : target_(target), model_(target.model()), likelihoods_(target, pool) {}

void Posterior::Load(const State& state, double power) {
  state_ = state;
  power_ = power;
  clades_.Assign(tree());
  RebuildFromTree();
  sums_.AssignParameters(target_, state_.values);
  tree_values_.clear();
  target_.Gather(state_.values, model_.tree_parameters, tree_values_);
  likelihoods_.Reset(state_);
  trial_log_likelihood_ = likelihoods_.Afresh(state_);
  trial_log_prior_ = FindRequired(target_, tree(), clades_, required_) ? LogPrior() : -kInfinity;
  Commit();
}

void Posterior::RebuildFromTree() {
  if (target_.dated()) timeline_.Assign(tree());
  sums_.AssignTree(target_, tree());
  work_ += static_cast<int64_t>(kNodeWork) * tree().num_nodes();
}

void Posterior::FillRow(std::vector<double>& row) const {
  // The relaxed clock's rates count as standard normals, whose density does not swing with rate_sd.
  const double log_prior = !target_.relaxed() ? log_prior_
                                              : log_prior_ + sums_.log_rates +
                                                    tree().num_nodes() * Log(value(model_.rate_sd));
  row.assign({log_likelihood_ + log_prior, log_likelihood_, log_prior, tree().TotalLength()});
  if (target_.dated()) {
    row.push_back(tree().age[tree().root]);
    if (model_.latest_date) row.push_back(*model_.latest_date - row.back());
  }
  if (target_.polytomies()) row.push_back(sums_.inner_edges + 1);
  for (int parameter = 0; parameter < model_.parameters.size(); ++parameter) {
    if (target_.sampled(parameter)) target_.Gather(state_.values, {&parameter, 1}, row);
  }
  for (int i = 0; i < model_.calibrations.size(); ++i) row.push_back(tree().age[CalibratedNode(i)]);
}

void Posterior::EdgeChanges(int edge) {
  if (!distances_held_) likelihoods_.EdgeChanges(tree(), edge);
}

// A dated edge that gets another parent gets another length.
void Posterior::SpansChange(std::initializer_list<int> edges) {
  if (!tree().dated()) return;
  for (const int edge : edges) likelihoods_.EdgeChanges(tree(), edge);
}

void Posterior::RefreshLength(int edge) {
  Tree& tree = state_.tree;
  if (tree.dated())
    tree.length[edge] = edge == tree.root ? 0 : tree.age[tree.parent[edge]] - tree.age[edge];
}

// Changes the tree and what mirrors it, but not the prior's sums: a roll-back copies those.
void Posterior::Apply(const Undo& edit) {
  Tree& tree = state_.tree;
  const int node = edit.node, other = edit.other;
  switch (edit.edit) {
    case Edit::kLength:
    case Edit::kRate:
      if (node != tree.root) EdgeChanges(node);
      (edit.edit == Edit::kRate ? tree.rate : tree.length)[node] = edit.value;
      return;
    case Edit::kAge:
      timeline_.Move(tree.IsTip(node), tree.age[node], edit.value);
      tree.age[node] = edit.value;
      if (node != tree.root) EdgeChanges(node);
      RefreshLength(node);
      for (int child = tree.first_child[node]; child != kNone; child = tree.next_sibling[child]) {
        EdgeChanges(child);
        RefreshLength(child);
      }
      return;
    case Edit::kSwap: {
      const int lower = tree.parent[node], upper = tree.parent[other];
      likelihoods_.NeighboursChange(tree, lower);
      likelihoods_.NeighboursChange(tree, upper);
      SpansChange({node, other});
      tree.Exchange(node, other);
      clades_.Update(tree, lower);
      RefreshLength(node);
      RefreshLength(other);
      return;
    }
    case Edit::kRegraft: {
      const int joint = tree.parent[node], left = tree.Sibling(node), above = tree.parent[joint];
      for (const int changed : {joint, above, tree.parent[other]})
        likelihoods_.NeighboursChange(tree, changed);
      SpansChange({left, other});
      // A node that becomes the root, or ceases to be, has another neighbour above.
      if (joint == tree.root) likelihoods_.NeighboursChange(tree, left);
      if (other == tree.root) likelihoods_.NeighboursChange(tree, other);
      const bool left_first = tree.first_child[joint] == left;
      tree.Detach(left);
      tree.Replace(joint, left);
      tree.Replace(other, joint);
      tree.Attach(other, joint);
      // The move back then restores the order of the children, on which a sweep's walk depends.
      if (left_first) tree.Exchange(node, other);
      clades_.UpdatePath(tree, above);
      clades_.UpdatePath(tree, joint);
      for (const int edge : {left, joint, other}) RefreshLength(edge);
      return;
    }
  }
}

void Posterior::SetLength(int edge, double length) {
  const double old = tree().length[edge];
  sums_.AddEdge(model_.tree_prior.branch, old, tree().IsTip(edge), -1);
  sums_.AddEdge(model_.tree_prior.branch, length, tree().IsTip(edge), 1);
  topology_changed_ |= old == 0 || length == 0;
  journal_.push_back({Edit::kLength, edge, kNone, old});
  Apply({Edit::kLength, edge, kNone, length});
  FocusOn(edge);
}

void Posterior::SetAge(int node, double age) {
  journal_.push_back({Edit::kAge, node, kNone, tree().age[node]});
  Apply({Edit::kAge, node, kNone, age});
  FocusOn(node);
}

void Posterior::SetRate(int edge, double rate) {
  sums_.AddRate(tree().rate[edge], -1);
  sums_.AddRate(rate, 1);
  journal_.push_back({Edit::kRate, edge, kNone, tree().rate[edge]});
  Apply({Edit::kRate, edge, kNone, rate});
  if (edge != tree().root) FocusOn(edge);
}

void Posterior::Swap(int child, int uncle) {
  topology_changed_ = true;
  journal_.push_back({Edit::kSwap, uncle, child, 0});
  Apply({Edit::kSwap, child, uncle, 0});
}

void Posterior::Regraft(int subtree, int onto) {
  topology_changed_ = true;
  journal_.push_back({Edit::kRegraft, subtree, tree().Sibling(subtree), 0});
  Apply({Edit::kRegraft, subtree, onto, 0});
}

void Posterior::SetParameter(int parameter, std::span<const double> values) {
  if (!std::exchange(values_saved_, true)) saved_.values = state_.values;
  std::ranges::copy(values, state_.values.begin() + target_.offset(parameter));
  if (!distances_held_) likelihoods_.ParameterChanges(parameter);
}

void Posterior::SaveTree() {
  tree_saved_ = topology_changed_ = true;
  std::swap(timeline_, saved_timeline_);
  if (!distances_held_) likelihoods_.WholeTreeChanges();
}

Tree& Posterior::EditTree() {
  if (!tree_saved_) {
    saved_.tree = state_.tree;
    SaveTree();
  }
  return state_.tree;
}

void Posterior::ReplaceTree(Tree& tree) {
  std::swap(saved_.tree, state_.tree);
  std::swap(state_.tree, tree);
  SaveTree();
}

bool Posterior::MeetsConstraints() {
  if (!topology_changed_ || required_.empty()) return true;
  if (!std::exchange(required_saved_, true)) saved_required_ = required_;
  return FindRequired(target_, tree(), clades_, required_);
}

double Posterior::LogAgesDensity() {
  work_ += 4 * static_cast<int64_t>(tree().num_nodes());
  double sum = model_.tree_prior.LogDensity(timeline_, tree_values_);
  for (int i = 0; i < model_.calibrations.size(); ++i) {
    sum += model_.calibrations[i].age.LogDensity(tree().age[CalibratedNode(i)]);
  }
  return sum;
}

double Posterior::LogPrior() {
  if (!(sums_.parameters > -kInfinity)) return -kInfinity;
  if (!target_.dated()) {
    return sums_.parameters + sums_.topology + sums_.edge_terms +
           model_.tree_prior.branch.Total(sums_.total_length, sums_.external_edges,
                                          sums_.inner_edges);
  }
  const double rates =
      target_.relaxed() ? sums_.LogRatesDensity(tree().num_nodes(), value(model_.rate_sd)) : 0;
  return sums_.parameters + rates + LogAgesDensity();
}

double Posterior::Evaluate() {
  work_ += kDecisionWork;
  if (tree_saved_) RebuildFromTree();
  // Only constraints need the clades of a whole tree that may be rejected.
  if (tree_saved_ && !required_.empty()) clades_.Assign(tree());
  if (values_saved_) {
    sums_.AssignParameters(target_, state_.values);
    tree_values_.clear();
    target_.Gather(state_.values, model_.tree_parameters, tree_values_);
  }
  if (!MeetsConstraints()) return -kInfinity;
  if (topology_changed_ && target_.polytomies())
    sums_.topology = model_.tree_prior.LogTopologyMass(tree());
  trial_log_prior_ = LogPrior();
  if (!std::isfinite(trial_log_prior_)) return -kInfinity;

  if (distances_held_) {
    trial_log_likelihood_ = log_likelihood_;
  } else if (focus_ == kNone) {
    trial_log_likelihood_ = likelihoods_.Afresh(state_);
  } else {
    trial_log_likelihood_ = likelihoods_.AtNode(tree(), focus_);
  }
  return std::isfinite(trial_log_likelihood_) ? trial_log_prior_ + power_ * trial_log_likelihood_
                                              : -kInfinity;
}

bool Posterior::Settle(double log_ratio, Random& random) {
  // A ratio that is not a number fails both tests.

  const bool accepted = log_ratio >= 0 || (log_ratio > -37 && random.Uniform() < Exp(log_ratio));
  if (accepted) {
    Commit();
  } else {
    RollBack();
  }
  return accepted;
}

void Posterior::Commit() {
  if (tree_saved_ && required_.empty()) clades_.Assign(tree());
  likelihoods_.Commit(state_);
  log_likelihood_ = trial_log_likelihood_;
  log_prior_ = trial_log_prior_;
  saved_sums_ = sums_;
  Clear();
}

void Posterior::RollBack() {
  for (auto undo = journal_.rbegin(); undo != journal_.rend(); ++undo) Apply(*undo);
  if (tree_saved_) {
    std::swap(state_.tree, saved_.tree);
    if (!required_.empty()) clades_.Assign(tree());
    std::swap(timeline_, saved_timeline_);
  }
  if (values_saved_) {
    state_.values.swap(saved_.values);
    tree_values_.clear();
    target_.Gather(state_.values, model_.tree_parameters, tree_values_);
  }
  if (required_saved_) required_.swap(saved_required_);
  sums_ = saved_sums_;
  likelihoods_.RollBack();
  Clear();
}

void Posterior::Clear() {
  journal_.clear();
  tree_saved_ = values_saved_ = required_saved_ = topology_changed_ = distances_held_ = false;
  focus_ = kNone;
}

void Posterior::GivenSiteRates(Random& random, absl::FunctionRef<void()> moves) {
  log_likelihood_ = likelihoods_.DrawRates(tree(), random);
  likelihoods_.Commit(state_);
  moves();
  log_likelihood_ = likelihoods_.ForgetRates(state_);
  likelihoods_.Commit(state_);
}

void Posterior::Rehang(int node) {
  for (int at = node; at != kNone; at = tree().parent[at])
    likelihoods_.NeighboursChange(tree(), at);
  const int old_root = tree().root;
  coppice::Rehang(state_.tree, node);
  clades_.UpdatePath(tree(), old_root);
  FindRequired(target_, tree(), clades_, required_);
  // The sums are taken again now and then, so that rounding does not build up.
  sums_.AssignTree(target_, tree());
  saved_sums_ = sums_;
}

void Posterior::ShuffleChildren(Random& random) {
  Tree& tree = state_.tree;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    const std::array<int, 3> edges = EdgesAt(tree, node);
    if (edges[2] != node) {
      if (const int other = edges[random.Below(3)]; other != edges[2])
        tree.Exchange(other, edges[2]);
    }
    const int first = tree.first_child[node];
    if (random.Coin()) tree.Exchange(first, tree.next_sibling[first]);
  }
}

Derivatives Posterior::InLength(int edge, double length) {
  const double now = tree().length[edge];
  const auto prior = model_.tree_prior.branch.Along(
      length, tree().IsTip(edge), std::max(sums_.total_length - now, 0.0) + length,
      sums_.external_edges, sums_.inner_edges + (now == 0 ? 1 : 0));
  return Tempered(likelihoods_.AlongEdge(tree(), {edge, length, 1})) +=
         {prior.slope, prior.curvature};
}

Derivatives Posterior::PriorInRate(double rate) const {
  const double precision = 1 / Square(value(model_.rate_sd)), pull = 1.5 + Log(rate) * precision;
  return {-pull / rate, (pull - precision) / (rate * rate)};
}

Derivatives Posterior::LikelihoodInRate(int edge, double rate) {
  const double length = tree().length[edge];
  return Tempered(likelihoods_.AlongEdge(tree(), {edge, rate * length, length}));
}

Derivatives Posterior::LikelihoodInDistance(int edge) {
  return likelihoods_.AlongEdge(tree(), {edge, Distance(tree(), edge, 1), 1 / clock_rate()});
}

// The prior has a kink at each age of another node, so it is taken by differences over `margin`.
Derivatives Posterior::PriorInAge(int node, double age, double margin) {
  Tree& tree = state_.tree;
  const double now = tree.age[node];
  if (!MeetsConstraints()) return {};
  const auto place = [&](double to) {
    timeline_.Move(false, tree.age[node], to);
    tree.age[node] = to;
  };
  std::array<double, 3> prior{};
  for (int i = 0; i < 3; ++i) {
    place(age + (i - 1) * margin);
    prior[i] = LogAgesDensity();
  }
  place(now);
  const double bend = prior[0] - 2 * prior[1] + prior[2];
  if (!std::isfinite(bend)) return {};
  return {(prior[2] - prior[0]) / (2 * margin), bend / Square(margin)};
}

std::array<DirectedPartials::Motion, 3> Posterior::MotionsOfAge(int node, double age) const {
  const Tree& tree = state_.tree;
  std::array<DirectedPartials::Motion, 3> motions;
  const std::array<int, 3> edges = EdgesAt(tree, node);
  for (int i = 0; i < 3; ++i) {
    const int edge = edges[i];
    const double pace = (edge == node ? -1 : 1) * (tree.rate.empty() ? 1 : tree.rate[edge]);
    const int far = edge == node ? tree.parent[node] : edge;
    motions[i] = {edge, far == kNone ? 0 : pace * (age - tree.age[far]), pace};
  }
  return motions;
}

Derivatives Posterior::LikelihoodInAge(int node, double age) {
  return Tempered(likelihoods_.AroundNode(tree(), node, MotionsOfAge(node, age)));
}

}  // namespace coppice
