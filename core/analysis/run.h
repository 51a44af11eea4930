#ifndef CORE_ANALYSIS_RUN_H_
#define CORE_ANALYSIS_RUN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/fit.h"
#include "core/analysis/options.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"

// Sampling a posterior. However a run is stopped and taken up again, it ends with the same draws.
// An interrupt gives a Cancelled status, after a checkpoint if the run has a folder. A run that
// --max-seconds stops gives a Fit that has not converged.
namespace coppice {

// Resolves a spec of RunOptions() without sampling: the dry run.
absl::StatusOr<Description> Describe(const Spec& spec, const Hooks& hooks);

// `spec` has RunOptions(). Touches the disk only with --out, for checkpoints and results.
absl::StatusOr<Fit> Run(const Spec& spec, const Hooks& hooks);

// Go on with a fit, or with the run in a folder. `options` are ResumeOptions().
absl::StatusOr<Fit> Extend(const Fit& fit, const Options& options, const Hooks& hooks);
absl::StatusOr<Fit> Resume(const std::string& folder, const Options& options, const Hooks& hooks);

// The run in a folder as of its last checkpoint, even if it is still going.
absl::StatusOr<Fit> ReadRun(const std::string& folder);
// Writes the folder that Run would have. `force` replaces a run folder, and nothing else.
absl::Status WriteRun(const Fit& fit, const std::string& folder, bool force);

// For a dated fit, each tip's distance from the root in substitutions per site, with lengths fitted
// without a clock on the maximum clade credibility topology.
absl::StatusOr<std::vector<double>> RootToTipDistances(const Fit& fit, const Hooks& hooks);

// "woodmouse.coppice" for "data/woodmouse.fasta.gz".
std::string DefaultFolder(const std::string& alignment_path);

}  // namespace coppice

#endif  // CORE_ANALYSIS_RUN_H_
