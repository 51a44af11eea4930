#ifndef CORE_ANALYSIS_LOGLIK_H_
#define CORE_ANALYSIS_LOGLIK_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"

namespace coppice {

// The log-likelihood of each tree. `spec` has LoglikOptions(), and a value for every parameter.
absl::StatusOr<std::vector<double>> Loglik(const Spec& spec, const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_LOGLIK_H_
