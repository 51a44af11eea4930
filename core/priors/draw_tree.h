#ifndef CORE_PRIORS_DRAW_TREE_H_
#define CORE_PRIORS_DRAW_TREE_H_

#include <span>

#include "absl/status/statusor.h"
#include "core/priors/tree_prior.h"
#include "core/random/random.h"
#include "core/tree/tree.h"

namespace coppice {

// A draw from the prior, labels included. `values` are those of TreePrior::LogDensity; `tip_ages`
// are for the coalescents, and empty if all are 0. A draw of kPolytomy has true multifurcations.
absl::StatusOr<Tree> DrawTree(const TreePrior& prior, int tips, Random& random,
                              std::span<const double> values = {},
                              std::span<const double> tip_ages = {});

// Whether a tree of this size can be drawn with these values.
absl::Status CheckDraw(const TreePrior& prior, int tips, std::span<const double> values);

}  // namespace coppice

#endif  // CORE_PRIORS_DRAW_TREE_H_
