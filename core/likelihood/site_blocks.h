#ifndef CORE_LIKELIHOOD_SITE_BLOCKS_H_
#define CORE_LIKELIHOOD_SITE_BLOCKS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/alignment/patterns.h"
#include "core/kernels/aligned.h"
#include "core/kernels/kernels.h"

namespace coppice {

// Patterns laid out for the kernels: tip by tip, in whole blocks, the most frequent first.
struct SiteBlocks {
  // With `ascertainment`, the constant patterns come first, with weight 0.
  SiteBlocks(const Patterns& patterns, bool ascertainment);

  size_t padded_size() const { return weights.size(); }
  const int32_t* Codes(int tip) const { return codes.data() + tip * padded_size(); }
  int Segments(int tip) const { return (num_codes[tip] + kLanes - 1) / kLanes; }

  int num_tips = 0, num_states = 0, blocks = 0;
  double num_sites = 0;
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
