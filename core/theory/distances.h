#ifndef CORE_THEORY_DISTANCES_H_
#define CORE_THEORY_DISTANCES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/alignment/patterns.h"
#include "core/substitution/process.h"
#include "core/tree/tree.h"

// A tree's distribution over site patterns, and distances between two such distributions. Trees
// have the same two or more tips, and their lengths are distances. Under ascertainment the
// distribution is that of the variable patterns.
namespace coppice {

// How a sum over patterns is taken.
struct Summation {
  // The sites to simulate on each tree, or 0 to enumerate every pattern.
  int64_t sites = 0;
  uint64_t seed = 0;
};

// The patterns with their probabilities as weights: all of them, with the last tip's state varying
// fastest, or else those that were simulated, with their frequencies.
absl::StatusOr<Patterns> PatternProbabilities(const Tree& tree, const Process& process,
                                              const Summation& summation);

struct Distances {
  struct Value {
    double value = 0;
    double standard_error = 0;  // 0 if the patterns were enumerated.
  };

  // With p the first tree's distribution and q the other's:
  Value hellinger;  // sqrt(sum (sqrt p - sqrt q)^2 / 2), between 0 and 1.
  Value kl;         // The mean of log(p / q) under p.
  Value variation;  // Its variance under p.
};

// From `first` to each of `others`. `stopped` is polled, and gives Cancelled once it is true.
absl::StatusOr<std::vector<Distances>> DistancesFrom(
    const Tree& first, std::span<const Tree> others, const Process& process,
    const Summation& summation, absl::FunctionRef<bool()> stopped = [] { return false; });

}  // namespace coppice

#endif  // CORE_THEORY_DISTANCES_H_
