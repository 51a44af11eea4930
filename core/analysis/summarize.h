#ifndef CORE_ANALYSIS_SUMMARIZE_H_
#define CORE_ANALYSIS_SUMMARIZE_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "core/analysis/options.h"
#include "core/base/hooks.h"

namespace coppice {

OptionTable SummarizeOptions();

// Summarises one run folder, or tree files that are each a run. Returns the text of the tree that
// was asked for; the verdict and the rest go to `hooks.notice`. Writes tables only with --out.
absl::StatusOr<std::string> Summarize(std::span<const std::string> paths, const Options& options,
                                      const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SUMMARIZE_H_
