#ifndef CORE_LIKELIHOOD_DIRECTED_PARTIALS_H_
#define CORE_LIKELIHOOD_DIRECTED_PARTIALS_H_

#include <array>
#include <vector>

#include "core/likelihood/edge_matrices.h"
#include "core/likelihood/plan.h"
#include "core/tree/tree.h"

namespace coppice {

// Which partials are up to date. Each inner node of a binary tree has one, a message that points
// along one of its edges: the likelihood of all the data behind it, carried across that edge. They
// are turned when needed, so a new length or an interchange beside the last change costs one
// product by a matrix, in a third of the memory of all directions.
class DirectedPartials {
 public:
  // How the distance of an edge depends on some variable, at one value of it.
  struct Motion {
    int edge = kNone;
    double distance = 0, pace = 0;
  };

  // The partials of a tree of `sites`. Every call gets the same tree, process and rate, but for
  // the changes that were announced.
  DirectedPartials(const SiteBlocks& sites, Shape shape, ThreadPool* pool = nullptr);

  // Announce changes to the topology before making them.
  void EdgeChanges(const Tree& tree, int edge);
  void NeighboursChange(const Tree& tree, int node);
  void EverythingChanges();
  // Call once the sites have been regrouped.
  void SitesChange();

  // From then on, using either loses the partials of the other.
  void ShareMemory(const DirectedPartials& other) { plan_.ShareMemory(other.plan_); }

  double AtNode(const Tree& tree, Transitions& transitions, double rate, int node);
  // Derivatives of the log-likelihood as one edge changes, or each of the edges at a node.
  Derivatives AlongEdge(const Tree& tree, Transitions& transitions, double rate,
                        const Motion& motion);
  Derivatives AroundNode(const Tree& tree, Transitions& transitions, double rate, int node,
                         const std::array<Motion, 3>& motions);

  int64_t work() const { return plan_.work(); }

 private:
  struct Request {
    int node, edge;
  };

  // Adds to the plan what it takes for a node's partial to point along an edge.
  void Require(const Tree& tree, Transitions& transitions, double rate, Request request);
  // The tip or message that reaches `node` across `edge`.
  Plan::Input Arriving(const Tree& tree, Transitions& transitions, double rate, int node, int edge);
  // The same before it has crossed the edge. An inner node's goes to `slot` of the scratch.
  Plan::Input Leaving(const Tree& tree, Transitions& transitions, double rate, int node, int edge,
                      int slot);

  Plan plan_;
  EdgeMatrices matrices_;
  std::vector<int> along_;  // The edge that each partial points along, or kNone.
  std::vector<Plan::Partial> partials_;
  std::vector<Request> requests_;
};

// The edges at an inner node of a binary tree. The last is the node's own, except at a root with
// three children.
inline std::array<int, 3> EdgesAt(const Tree& tree, int node) {
  const int first = tree.first_child[node], second = tree.next_sibling[first];
  return {first, second, tree.next_sibling[second] == kNone ? node : tree.next_sibling[second]};
}

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_DIRECTED_PARTIALS_H_
