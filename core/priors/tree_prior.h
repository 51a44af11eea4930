#ifndef CORE_PRIORS_TREE_PRIOR_H_
#define CORE_PRIORS_TREE_PRIOR_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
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

  // Reads `uniform`, `birth-death` and so on.
  static absl::StatusOr<Kind> ParseKind(std::string_view name);
  std::string_view name() const;
  // Those listed above. The skyline's one name stands for each of its groups.
  std::vector<std::string> ParameterNames() const;

  bool dated() const { return kind >= Kind::kKingman; }
  bool rooted() const { return dated() || kind == Kind::kRootedUniform; }

  // Without a clock: the log probability of a binary tree's topology. Under kPolytomy an inner
  // edge of length zero is absent, and a topology's mass is shared among its binary resolutions.
  double LogTopologyMass(const Tree& tree) const;

  // With a clock: the normalised log density of a labelled topology and its inner ages.
  // `values` are the parameters listed above. A pair of lineages merges at rate 1 / N(t), and under
  // growth N(t) = pop_size exp(-growth_rate t). Yule and birth-death trees are conditioned on their
  // number of tips, with a flat prior on their origin; turnover is death rate / birth rate.
  double LogDensity(const Timeline& timeline, std::span<const double> values) const;

  // Its slope in the age of each of the timeline's mergers.
  void Slopes(const Timeline& timeline, std::span<const double> values,
              std::vector<double>& slopes) const;

  Kind kind = Kind::kUniform;
  BranchPrior branch;
  // Under kPolytomy, whether each number of inner nodes is equally likely, not each topology.
  bool equal_classes = false;
};

// Group g of a skyline ends with the merger before this one, counted from the latest.
constexpr int SkylineGroupEnd(int group, int groups, int mergers) {
  return static_cast<int>(int64_t{group + 1} * mergers / groups);
}

}  // namespace coppice

#endif  // CORE_PRIORS_TREE_PRIOR_H_
