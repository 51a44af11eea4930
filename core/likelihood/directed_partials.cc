#include "core/likelihood/directed_partials.h"

#include <algorithm>
#include <utility>

namespace coppice {
namespace {

// The other end of an edge; kNone above the root.
int FarEnd(const Tree& tree, int node, int edge) { return edge == node ? tree.parent[node] : edge; }

std::array<int, 2> OtherEdges(const Tree& tree, int node, int edge) {
  const auto [a, b, c] = EdgesAt(tree, node);
  return {a == edge ? c : a, b == edge ? c : b};
}

}  // namespace

DirectedPartials::DirectedPartials(const SiteBlocks& sites, Shape shape, ThreadPool* pool)
    : plan_(sites, shape, sites.num_tips - 1, pool),
      matrices_(sites, shape, true),
      along_(2 * static_cast<size_t>(sites.num_tips), kNone),
      partials_(along_.size()) {
  for (int slot = 0; slot < sites.num_tips - 1; ++slot) {
    partials_[sites.num_tips + slot] = {.slot = slot, .kept = true};
  }
}

void DirectedPartials::NeighboursChange(const Tree& tree, int node) {
  // Whatever was computed from this partial lies along the way it points.
  while (node != kNone && along_[node] != kNone) {
    const int edge = std::exchange(along_[node], kNone);
    node = FarEnd(tree, node, edge);
    if (node != kNone && along_[node] == edge) return;
  }
}

void DirectedPartials::EdgeChanges(const Tree& tree, int edge) {
  for (const int end : {edge, tree.parent[edge]}) NeighboursChange(tree, end);
}

void DirectedPartials::EverythingChanges() {
  std::ranges::fill(along_, kNone);
  matrices_.Forget();
}

void DirectedPartials::SitesChange() {
  plan_.Divide();
  matrices_.Divide();
  EverythingChanges();
}

Plan::Input DirectedPartials::Arriving(const Tree& tree, Transitions& transitions, double rate,
                                       int node, int edge) {
  const int far = FarEnd(tree, node, edge);
  if (far == kNone) return matrices_.RootInput(transitions);
  const double distance = Distance(tree, edge, rate);
  if (!tree.IsTip(far)) return {.partial = partials_[far], .distance = distance};
  return matrices_.TipInput(transitions, far, distance);
}

Plan::Input DirectedPartials::Leaving(const Tree& tree, Transitions& transitions, double rate,
                                      int node, int edge, int slot) {
  const int far = FarEnd(tree, node, edge);
  if (far == kNone) return matrices_.RootInput(transitions);
  if (tree.IsTip(far)) return {.tip = far};
  const auto [a, b] = OtherEdges(tree, far, edge);
  for (const int other : {a, b})
    Require(tree, transitions, rate, {FarEnd(tree, far, other), other});
  Plan::Input input{.partial = {.slot = slot}};
  plan_.AddUpdate(Arriving(tree, transitions, rate, far, a),
                  Arriving(tree, transitions, rate, far, b), nullptr, input.partial);
  return input;
}

void DirectedPartials::Require(const Tree& tree, Transitions& transitions, double rate,
                               Request request) {
  const auto stale = [&](int node, int edge) {
    return node >= tree.num_tips && along_[node] != edge;
  };
  if (!stale(request.node, request.edge)) return;
  requests_.assign(1, request);
  while (!requests_.empty()) {
    const auto [node, edge] = requests_.back();
    const auto [a, b] = OtherEdges(tree, node, edge);
    if (const int far = FarEnd(tree, node, a); stale(far, a)) {
      requests_.push_back({far, a});
    } else if (const int other = FarEnd(tree, node, b); stale(other, b)) {
      requests_.push_back({other, b});
    } else {
      plan_.AddUpdate(Arriving(tree, transitions, rate, node, a),
                      Arriving(tree, transitions, rate, node, b),
                      matrices_.Of(transitions, edge, Distance(tree, edge, rate), edge != node),
                      partials_[node]);
      along_[node] = edge;
      requests_.pop_back();
    }
  }
}

Derivatives DirectedPartials::AlongEdge(const Tree& tree, Transitions& transitions, double rate,
                                        const Motion& motion) {
  plan_.Start(transitions);
  const auto [edge, distance, pace] = motion;
  const Plan::Input near = Leaving(tree, transitions, rate, edge, edge, 0);
  Plan::Input far = Leaving(tree, transitions, rate, tree.parent[edge], edge, 1);
  matrices_.Trial(transitions, 0, edge, rate * distance, rate * pace, false, far);
  plan_.EndAtEdge(near.partial, far);
  return plan_.LogDerivatives();
}

double DirectedPartials::AtNode(const Tree& tree, Transitions& transitions, double rate, int node) {
  plan_.Start(transitions);
  const auto [a, b, c] = EdgesAt(tree, node);
  for (const int edge : {a, b, c})
    Require(tree, transitions, rate, {FarEnd(tree, node, edge), edge});
  plan_.EndAtNode({Arriving(tree, transitions, rate, node, a),
                   Arriving(tree, transitions, rate, node, b),
                   Arriving(tree, transitions, rate, node, c)});
  return plan_.LogLikelihood();
}

Derivatives DirectedPartials::AroundNode(const Tree& tree, Transitions& transitions, double rate,
                                         int node, const std::array<Motion, 3>& motions) {
  plan_.Start(transitions);
  std::array<Plan::Input, 3> inputs;
  for (int i = 0; i < 3; ++i) {
    const auto [edge, distance, pace] = motions[i];
    inputs[i] = Leaving(tree, transitions, rate, node, edge, i);
    if (edge != tree.root)
      matrices_.Trial(transitions, i, edge, rate * distance, rate * pace, edge == node, inputs[i]);
  }
  plan_.EndAtNode(inputs);
  return plan_.LogDerivatives();
}

}  // namespace coppice
