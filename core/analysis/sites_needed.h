#ifndef CORE_ANALYSIS_SITES_NEEDED_H_
#define CORE_ANALYSIS_SITES_NEEDED_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"

namespace coppice {

// How many sites, simulated on a tree, bring the mean posterior support of its topology to a
// target.
struct SitesNeeded {
  struct Point {
    int sites = 0;
    double support = 0;         // The mean over the replicates.
    double standard_error = 0;  // NaN for one replicate.
    int unconverged = 0;
  };

  // Interpolated in log k, with a 95% interval for the error of having few replicates. Each is
  // infinite if it lies beyond `max-sites`. The interval is NaN for one replicate.
  double sites = 0, lower = 0, upper = 0;
  double target = 0;
  std::vector<Point> curve;  // What was tried, by increasing sites.
  std::string model, prior;
  uint64_t seed = 0;
};

OptionTable SitesNeededOptions();

// `spec` has SitesNeededOptions() and a tree, in `trees` or as the option `tree`.
absl::StatusOr<SitesNeeded> EstimateSitesNeeded(const Spec& spec, const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SITES_NEEDED_H_
