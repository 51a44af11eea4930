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
      matrices_(sites, shape),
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
  for (const int end : {edge, tree.parent[edge]}) {
    if (end != kNone && along_[end] != edge) NeighboursChange(tree, end);
  }
}

void DirectedPartials::EverythingChanges() {
  std::ranges::fill(along_, kNone);
  matrices_.Forget();
}

Plan::Input DirectedPartials::Beyond(const Tree& tree, const Transitions& transitions, int node,
                                     int edge) const {
  const int far = FarEnd(tree, node, edge);
  if (far == kNone) return matrices_.RootInput(transitions);
  return tree.IsTip(far) ? Plan::Input{.tip = far} : Plan::Input{.partial = partials_[far]};
}

Plan::Input DirectedPartials::Across(const Tree& tree, Transitions& transitions, double rate,
                                     int node, int edge) {
  Plan::Input input = Beyond(tree, transitions, node, edge);
  if (edge != tree.root)
    matrices_.Across(transitions, edge, Distance(tree, edge, rate), edge == node, input);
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
      plan_.AddUpdate(Across(tree, transitions, rate, node, a),
                      Across(tree, transitions, rate, node, b), partials_[node]);
      along_[node] = edge;
      requests_.pop_back();
    }
  }
}

void DirectedPartials::PrepareEdge(const Tree& tree, Transitions& transitions, double rate,
                                   int edge) {
  plan_.Start(transitions);
  Require(tree, transitions, rate, {edge, edge});
  Require(tree, transitions, rate, {tree.parent[edge], edge});
}

void DirectedPartials::PrepareNode(const Tree& tree, Transitions& transitions, double rate,
                                   int node) {
  plan_.Start(transitions);
  for (const int edge : EdgesAt(tree, node))
    Require(tree, transitions, rate, {FarEnd(tree, node, edge), edge});
}

double DirectedPartials::AtEdge(const Tree& tree, Transitions& transitions, double rate, int edge) {
  PrepareEdge(tree, transitions, rate, edge);
  const int above = tree.parent[edge];
  plan_.EndAtEdge(partials_[above], Across(tree, transitions, rate, above, edge));
  return plan_.LogLikelihood();
}

Derivatives DirectedPartials::AlongEdge(const Tree& tree, Transitions& transitions, double rate,
                                        const Motion& motion) {
  PrepareEdge(tree, transitions, rate, motion.edge);
  const int above = tree.parent[motion.edge];
  Plan::Input far = Beyond(tree, transitions, above, motion.edge);
  matrices_.Trial(transitions, 0, motion.edge, rate * motion.distance, rate * motion.pace, false,
                  far);
  plan_.EndAtEdge(partials_[above], far);
  return plan_.LogDerivatives();
}

double DirectedPartials::AtNode(const Tree& tree, Transitions& transitions, double rate, int node) {
  PrepareNode(tree, transitions, rate, node);
  const auto [a, b, c] = EdgesAt(tree, node);
  plan_.EndAtNode({Across(tree, transitions, rate, node, a),
                   Across(tree, transitions, rate, node, b),
                   Across(tree, transitions, rate, node, c)});
  return plan_.LogLikelihood();
}

Derivatives DirectedPartials::AroundNode(const Tree& tree, Transitions& transitions, double rate,
                                         int node, const std::array<Motion, 3>& motions) {
  PrepareNode(tree, transitions, rate, node);
  std::array<Plan::Input, 3> inputs;
  for (int i = 0; i < 3; ++i) {
    const auto [edge, distance, pace] = motions[i];
    inputs[i] = Beyond(tree, transitions, node, edge);
    if (edge != tree.root)
      matrices_.Trial(transitions, i, edge, rate * distance, rate * pace, edge == node, inputs[i]);
  }
  plan_.EndAtNode(inputs);
  return plan_.LogDerivatives();
}

}  // namespace coppice
