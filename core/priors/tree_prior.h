#ifndef CORE_PRIORS_TREE_PRIOR_H_
#define CORE_PRIORS_TREE_PRIOR_H_

#include <cstdint>
#include <span>

#include "core/priors/branch_prior.h"
#include "core/priors/timeline.h"
#include "core/tree/tree.h"

namespace coppice {

struct TreePrior {
  enum class Kind : uint8_t {
    kUniform,
    kRootedUniform,
    kPolytomy,
    kKingman,
    kCoalescent,  // pop_size
    kGrowth,      // pop_size, growth_rate
    kSkyline,     // pop_size for each group of mergers, latest first
    kYule,        // birth_rate
    kBirthDeath,  // diversification, turnover, sampling_fraction
  };

  bool dated() const { return kind >= Kind::kKingman; }
  bool rooted() const { return dated() || kind == Kind::kRootedUniform; }

  // Without a clock: the log probability of a binary tree's topology. Under kPolytomy an inner
  // edge of length zero is absent, and a topology's mass is shared among its binary resolutions.
  double LogTopologyMass(const Tree& tree) const;

  // With a clock: the normalised log density of a labelled topology and its inner ages.
  // `values` are the parameters listed above.
  double LogDensity(const Timeline& timeline, std::span<const double> values) const;

  Kind kind = Kind::kUniform;
  BranchPrior branch;
  // Under kPolytomy, whether each number of inner nodes is equally likely, not each topology.
  bool equal_classes = false;
};

}  // namespace coppice

#endif  // CORE_PRIORS_TREE_PRIOR_H_
