#ifndef CORE_ANALYSIS_CHECK_H_
#define CORE_ANALYSIS_CHECK_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"

namespace coppice {

// A report on what was read and what is odd about it. `spec` has CheckOptions().
absl::StatusOr<std::string> CheckData(const Spec& spec, const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_CHECK_H_
