#ifndef CORE_MOVES_SITE_BITS_H_
#define CORE_MOVES_SITE_BITS_H_

#include <cstddef>
#include <cstdint>

#include "core/kernels/aligned.h"
#include "core/kernels/kernels.h"
#include "core/posterior/target.h"

namespace coppice {

// A sample of the variable sites of all parts, a bit each, for parsimony and for distances.
struct SiteBits {
  // Takes at most `limit` sites, evenly. With `bootstrap` it takes a Bayesian bootstrap sample;
  // without, only the sites that favour some tree.
  SiteBits(const Target& target, int limit, Random* bootstrap);

  size_t size() const { return static_cast<size_t>(blocks) * states * kLanes; }
  const uint64_t* Sets(int tip) const { return &sets[tip * size()]; }
  const uint64_t* Known(int tip) const {
    return &known[static_cast<size_t>(tip) * blocks * kLanes];
  }

  int states = 1, blocks = 0, count = 0;
  double share = 0;               // Of all sites, those of the kind sampled.
  AlignedVector<uint64_t> sets;   // By tip, as Kernels::fitch_merge takes them.
  AlignedVector<uint64_t> known;  // By tip, whether the site has data.
};

}  // namespace coppice

#endif  // CORE_MOVES_SITE_BITS_H_
