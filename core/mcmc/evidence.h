#ifndef CORE_MCMC_EVIDENCE_H_
#define CORE_MCMC_EVIDENCE_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "core/base/hooks.h"
#include "core/posterior/model.h"

namespace coppice {

struct Evidence {
  double log_marginal_likelihood = 0;
  double standard_error = 0;
  std::string method;
  bool converged = false;
};

// Estimates the marginal likelihood to about `target_error` on the log scale.
absl::StatusOr<Evidence> EstimateEvidence(const Model& model, uint64_t seed, double target_error,
                                          int runs, int threads, const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_MCMC_EVIDENCE_H_
