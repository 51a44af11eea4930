#ifndef CORE_POSTERIOR_PRIOR_TERMS_H_
#define CORE_POSTERIOR_PRIOR_TERMS_H_

#include <cstdint>
#include <vector>

#include "core/kernels/kernels.h"
#include "core/posterior/target.h"
#include "core/priors/timeline.h"

namespace coppice {

// The clades of a tree, kept up to date through small changes.
struct Clades {
  void Assign(const Tree& tree);
  // Recomputes the nodes from `node` up to the root.
  void UpdatePath(const Tree& tree, int node);
  // Recomputes one node from its children.
  void Update(const Tree& tree, int node);

  std::vector<uint64_t> key;
  std::vector<uint8_t> holds_first_tip;
};

// The terms of the log prior, as sums that a small change updates in O(1). A copy is a checkpoint.
struct PriorSums {
  void AddEdge(const BranchPrior& prior, double length, bool external, int sign) {
    if (length == 0) return;
    edge_terms += sign * prior.Edge(length, external);
    total_length += sign * length;
    (external ? external_edges : inner_edges) += sign;
  }
  void AddRate(double rate, int sign);
  void AssignTree(const Target& target, const Tree& tree);
  void AssignParameters(const Target& target, const std::vector<double>& values);
  // Of `count` lognormal rates with mean 1.
  double LogRatesDensity(int count, double sd) const;

  double edge_terms = 0, total_length = 0;
  int external_edges = 0, inner_edges = 0;
  double log_rates = 0, squared_log_rates = 0;
  double topology = 0, parameters = 0;
};

// Finds the node of each of Target::required(). False if the tree lacks one.
bool FindRequired(const Target& target, const Tree& tree, const Clades& clades,
                  std::vector<int>& nodes);

}  // namespace coppice

#endif  // CORE_POSTERIOR_PRIOR_TERMS_H_
