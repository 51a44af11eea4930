#ifndef CORE_ANALYSIS_CLOCK_H_
#define CORE_ANALYSIS_CLOCK_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "core/analysis/analysis.h"
#include "core/analysis/parameters.h"
#include "core/analysis/tip_times.h"
#include "core/summary/draws.h"

namespace coppice {

// Gives the model its rate and, if its trees are dated, its clock and the parameters of its tree
// prior. Default priors are multiples of the time scale, so the unit of time changes nothing else.
absl::Status AddClock(const Options& options, const TipTimes& times, ParameterSettings& settings,
                      const Hooks& hooks, Analysis& analysis);

// A warning if tip dates should identify the rate but have hardly narrowed its prior.
std::optional<std::string> MissingDateSignal(const Analysis& analysis, const Draws& draws);

}  // namespace coppice

#endif  // CORE_ANALYSIS_CLOCK_H_
