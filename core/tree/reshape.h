#ifndef CORE_TREE_RESHAPE_H_
#define CORE_TREE_RESHAPE_H_

#include <span>
#include <vector>

#include "core/tree/tree.h"

namespace coppice {

// Hangs an unrooted tree from another inner node. Nodes keep their numbers.
void Rehang(Tree& tree, int node);

// Removes the marked inner nodes; their children move up and their edges grow by the lost length.
// The root stays. Inner nodes are renumbered in preorder, so the root is `num_tips`.
Tree WithoutNodes(const Tree& tree, const std::vector<bool>& removed);

// Joins the two edges at a root with two children, and drops ages and rates.
Tree Unrooted(const Tree& tree);

// Drops nodes with one child, and resolves multifurcations by edges of length zero.
Tree Binary(const Tree& tree);

// Collapses the inner edges of length zero.
Tree Collapsed(const Tree& tree);

}  // namespace coppice

#endif  // CORE_TREE_RESHAPE_H_
