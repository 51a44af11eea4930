#ifndef CORE_MCMC_START_TREE_H_
#define CORE_MCMC_START_TREE_H_

#include "core/posterior/target.h"
#include "core/random/random.h"

namespace coppice {

// A start for one chain: neighbour joining, or UPGMA under a clock, on a bootstrap sample of the
// sites, so that chains start apart but not far from the data. It has every clade of the model's
// constraints and of its start tree, and ages within the calibrations where that is possible.
State DrawStart(const Target& target, Random& random);

}  // namespace coppice

#endif  // CORE_MCMC_START_TREE_H_
