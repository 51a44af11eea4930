#ifndef CORE_SUMMARY_SUMMARY_TREE_H_
#define CORE_SUMMARY_SUMMARY_TREE_H_

#include <span>
#include <vector>

#include "core/summary/spread.h"
#include "core/summary/tree_sample.h"
#include "core/tree/tree.h"

namespace coppice {

// A row of the node table. Each spread is over the trees that have the node's clade or split, and
// NaN if there is none or the trees lack that quantity.
struct NodeSummary {
  Frequency support;
  Spread length, age, rate;
};

struct SummaryTree {
  // With mean lengths or, if the sample is dated, mean ages. An age is raised where needed to that
  // of the node's oldest child; `nodes` has the plain mean.
  Tree tree;
  std::vector<NodeSummary> nodes;
};

// Measures the nodes of given trees, which keep their numbers, in one pass over the sample. Nodes
// are matched by split in an unrooted sample, so a tree may be rooted anywhere: the two edges at
// such a root share their split's support and each get half its length. Means use every tree;
// intervals use at most 4,096, evenly spaced, and are left out for lengths unless asked for.
std::vector<SummaryTree> Describe(const TreeSample& sample, std::span<const Tree> trees,
                                  bool length_intervals = false);

struct Rooting {
  Tree tree;
  bool exact = true;  // Whether the outgroup is one side of the root.
};

// Roots an unrooted tree in the middle of the edge that best parts the outgroup from the rest.
// A rooted tree, or any tree with an empty outgroup, is returned as it is.
Rooting RootOnOutgroup(const Tree& tree, std::span<const int> outgroup);

}  // namespace coppice

#endif  // CORE_SUMMARY_SUMMARY_TREE_H_
