#ifndef CORE_ANALYSIS_COMPARISON_H_
#define CORE_ANALYSIS_COMPARISON_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"
#include "core/mcmc/evidence.h"

namespace coppice {

struct ModelEvidence {
  std::string model;
  Evidence evidence;
  double log_bayes_factor = 0;  // Against the best model, so at most 0.
  double log_bayes_factor_error = 0;
  double probability = 0;  // If the models are equally likely beforehand.
  uint64_t seed = 0;
};

// `spec` has EvidenceOptions(). Each --model that names no part is one model to compare, and has
// a row, in the order given.
absl::StatusOr<std::vector<ModelEvidence>> CompareModels(const Spec& spec, const Hooks& hooks);

// The dry run: each model as resolved.
absl::StatusOr<std::string> DescribeModels(const Spec& spec, const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_COMPARISON_H_
