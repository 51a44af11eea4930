#ifndef CORE_PRIORS_NESTED_TREES_H_
#define CORE_PRIORS_NESTED_TREES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/priors/tree_prior.h"
#include "core/random/random.h"
#include "core/tree/tree.h"

namespace coppice {

// A tree grown a tip at a time, so that each stage follows the prior and contains the one before.
// With a clock, a random tip splits and all tips lengthen: the newest is always in the youngest
// cherry, so a stage follows the prior only up to its labels. Without one, a new inner edge and a
// new tip go in at a random end of a random edge.
class NestedTrees {
 public:
  // A stretch of an edge, whose `id` and `length` are the same at every stage that has it.
  struct Piece {
    int edge = 0;
    uint64_t id = 0;
    double length = 0;
  };

  // True of kingman, coalescent and yule, and of uniform with independent lengths.
  static bool CanGrow(const TreePrior& prior);
  // The early stages do not depend on `tips`. `values` are those of TreePrior::LogDensity.
  static absl::StatusOr<NestedTrees> Grow(const TreePrior& prior, int tips, Random& random,
                                          std::span<const double> values = {});

  int min_tips() const { return dated_ ? 2 : 3; }
  int max_tips() const { return min_tips() + static_cast<int>(steps_.size()); }
  // The stage with the first `tips` tips. Its topology is the one that they induce in any later
  // stage, but its lengths are not: later growth is undone.
  Tree Restricted(int tips) const;
  // The pieces of the edges of Restricted(tips), those of each edge from the top down.
  std::vector<Piece> Pieces(int tips) const;

 private:
  struct Step {
    int place = 0;  // The tip that splits, or the edge that is chosen, by order of creation.
    bool at_top = false;
    double inner_length = 0;
    double tip_length = 0;  // With a clock, the holding time that every tip gains.
  };

  Tree GrowDated(int tips, std::vector<Piece>* pieces) const;
  Tree GrowUnrooted(int tips, std::vector<Piece>* pieces) const;

  bool dated_ = false;
  std::vector<double> first_lengths_;
  std::vector<Step> steps_;
};

}  // namespace coppice

#endif  // CORE_PRIORS_NESTED_TREES_H_
