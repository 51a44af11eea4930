#ifndef CORE_LIKELIHOOD_SITE_BLOCKS_H_
#define CORE_LIKELIHOOD_SITE_BLOCKS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/alignment/patterns.h"
#include "core/kernels/aligned.h"
#include "core/kernels/kernels.h"

namespace coppice {

// Patterns laid out for the kernels: tip by tip, in whole blocks, the most frequent first.
struct SiteBlocks {
  // Blocks that evolve at one multiple of the distances.
  struct Group {
    int first_block = 0, blocks = 0;
    double rate = 1;
  };
  // So many sites, of the pattern in one lane.
  struct Share {
    int lane = 0;
    double weight = 0;
  };

  // One group. With `ascertainment`, the constant patterns come first, with weight 0.
  SiteBlocks(const Patterns& patterns, bool ascertainment);

  // Becomes shares of the lanes of `all`, in a group for each rate that has any. Only the codes
  // and weights follow.
  void Regroup(const SiteBlocks& all, std::span<const std::vector<Share>> shares,
               std::span<const double> rates);

  size_t padded_size() const { return weights.size(); }
  const int32_t* Codes(int tip) const { return codes.data() + tip * padded_size(); }
  int Segments(int tip) const { return (num_codes[tip] + kLanes - 1) / kLanes; }

  int num_tips = 0, num_states = 0, blocks = 0;
  double num_sites = 0;
  std::vector<Group> groups;
  std::vector<StateSet> code_sets;  // The states, then the ambiguous codes by frequency.
  // These two end with one more tip, all code 0, that stands for the root's distribution.
  AlignedVector<int32_t> codes;
  std::vector<int> num_codes;
  AlignedVector<double> weights;
  std::vector<int> origin;         // The pattern in each lane, or -1.
  std::vector<StateSet> constant;  // The states that every tip could have.
};

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_SITE_BLOCKS_H_
