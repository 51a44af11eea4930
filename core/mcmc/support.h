#ifndef CORE_MCMC_SUPPORT_H_
#define CORE_MCMC_SUPPORT_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/posterior/model.h"
#include "core/tree/tree.h"

namespace coppice {

// The topologies that independent runs visited, as keys. Their length was fixed from warm-up,
// so that the probability of any one topology is about as exact as from 1,000 independent draws.
struct TopologyDraws {
  std::vector<std::vector<uint64_t>> unranked, ranked;  // By run; `ranked` is empty without ages.
  std::vector<std::vector<double>> log_likelihood;
  double sweeps = 0;  // Among all the iterations. Only they reach what warm-up never saw.
  bool converged = false;
};

// `visit` sees every kept tree. `stopped` is polled often, and gives Cancelled once it is true.
// `effort` scales the draws beyond the fewest; at 1, a support's error is at most 0.03.
absl::StatusOr<TopologyDraws> SampleTopologies(
    const Model& model, uint64_t seed,
    absl::FunctionRef<void(const Tree&)> visit = [](const Tree&) {},
    absl::FunctionRef<bool()> stopped = [] { return false; }, double effort = 1);

struct Support {
  double probability = 0;
  double mcse = 0;  // Never zero.
};

// The share of the draws with the tree's topology, whose inner edges of length zero are absent.
Support SupportOf(const TopologyDraws& draws, const Tree& tree, bool ranked = false);

}  // namespace coppice

#endif  // CORE_MCMC_SUPPORT_H_
