#ifndef CORE_ANALYSIS_GIVEN_TREE_H_
#define CORE_ANALYSIS_GIVEN_TREE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/analysis/dataset.h"
#include "core/base/hooks.h"
#include "core/tree/tree.h"

namespace coppice {

// The tree with the data's taxa as its tips. Deleted taxa are pruned.
absl::StatusOr<Tree> MatchTree(const Spec::LabelledTree& given, const Dataset& data);

// The tree of an option, from its file or else from `in_memory`, without nodes of one child.
absl::StatusOr<std::optional<Tree>> GivenTree(const Inputs& inputs, std::string_view option,
                                              const Spec::LabelledTree& in_memory,
                                              const Dataset& data, const Hooks& hooks);

// `the branch to "Gallus"`, or to a clade.
std::string BranchName(const Tree& tree, int node, const Dataset& data);

// Newick without lengths.
std::string TopologyText(const Tree& tree, const Dataset& data);

// The tips below a node, in increasing order.
std::vector<int> TipsBelow(const Tree& tree, int node);

}  // namespace coppice

#endif  // CORE_ANALYSIS_GIVEN_TREE_H_
