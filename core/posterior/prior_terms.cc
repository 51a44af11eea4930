#include "core/posterior/prior_terms.h"

#include <algorithm>
#include <numbers>

#include "core/math/elementary.h"

namespace coppice {

void Clades::Assign(const Tree& tree) {
  CladeKeys(tree, key);
  holds_first_tip.assign(tree.num_nodes(), 0);
  for (int node = 0; node != kNone; node = tree.parent[node]) holds_first_tip[node] = 1;
}

void Clades::Update(const Tree& tree, int node) {
  key[node] = holds_first_tip[node] = 0;
  for (int child = tree.first_child[node]; child != kNone; child = tree.next_sibling[child]) {
    key[node] ^= key[child];
    holds_first_tip[node] |= holds_first_tip[child];
  }
}

void Clades::UpdatePath(const Tree& tree, int node) {
  for (; node != kNone; node = tree.parent[node]) Update(tree, node);
}

void PriorSums::AddRate(double rate, int sign) {
  const double log_rate = Log(rate);
  log_rates += sign * log_rate;
  squared_log_rates += sign * log_rate * log_rate;
}

void PriorSums::AssignTree(const Target& target, const Tree& tree) {
  *this = {.parameters = parameters};
  for (const double rate : tree.rate) AddRate(rate, 1);
  if (target.dated()) return;
  const TreePrior& prior = target.model().tree_prior;
  for (int node = 0; node < tree.num_nodes(); ++node)
    AddEdge(prior.branch, tree.length[node], tree.IsTip(node), 1);
  topology = prior.LogTopologyMass(tree);
}

void PriorSums::AssignParameters(const Target& target, const std::vector<double>& values) {
  parameters = 0;
  for (int i = 0; i < target.model().parameters.size(); ++i) {
    const Parameter& parameter = target.model().parameters[i];
    if (!parameter.prior) continue;
    const std::span<const double> own = target.Values(values, i);
    parameters += parameter.positive && !(std::ranges::min(own) > 0)
                      ? -kInfinity
                      : parameter.prior->LogDensity(own);
  }
}

// log r is normal with mean -sd^2 / 2.
double PriorSums::LogRatesDensity(int count, double sd) const {
  const double variance = sd * sd;
  return -squared_log_rates / (2 * variance) - 1.5 * log_rates -
         count * (variance / 8 + Log(2 * std::numbers::pi * variance) / 2);
}

bool FindRequired(const Target& target, const Tree& tree, const Clades& clades,
                  std::vector<int>& nodes) {
  nodes.assign(target.required().size(), kNone);
  if (nodes.empty()) return true;
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (target.polytomies() && tree.length[node] == 0 && node != tree.root) continue;
    const int found = target.required().Find(
        target.SplitKey(clades.key[node], clades.holds_first_tip[node] != 0));
    if (found != kNone) nodes[found] = node;
  }
  return std::ranges::count(nodes, kNone) == 0;
}

}  // namespace coppice
