#ifndef CORE_ANALYSIS_START_TREE_H_
#define CORE_ANALYSIS_START_TREE_H_

#include <span>

#include "absl/status/status.h"
#include "core/analysis/analysis.h"

namespace coppice {

// Gives the model its start tree or fixed topology, rooted as the prior needs and with every
// constraint, and says what the sampler will have to repair.
absl::Status AddStartTree(const Inputs& inputs, const Dataset& data,
                          std::span<const NamedSet> constraints, const Hooks& hooks,
                          Analysis& analysis);

}  // namespace coppice

#endif  // CORE_ANALYSIS_START_TREE_H_
