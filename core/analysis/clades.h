#ifndef CORE_ANALYSIS_CLADES_H_
#define CORE_ANALYSIS_CLADES_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/analysis.h"

namespace coppice {

// The file's taxsets, then the clades of the options.
absl::StatusOr<std::vector<NamedSet>> NamedClades(const Spec& spec, const Dataset& data);

// Sets the outgroup and the model's constraints: named clades, calibrated clades, a constraint tree
// and, in a rooted tree, the two sides of the root. Gives them with their names, for messages.
absl::StatusOr<std::vector<NamedSet>> AddConstraints(const Inputs& inputs, const Dataset& data,
                                                     std::span<const NamedSet> clades,
                                                     const Hooks& hooks, Analysis& analysis);

// The tips of [0, num_taxa) that are not in `tips`, which are in increasing order.
std::vector<int> OtherTips(std::span<const int> tips, int num_taxa);

}  // namespace coppice

#endif  // CORE_ANALYSIS_CLADES_H_
