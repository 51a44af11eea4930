#ifndef CORE_ANALYSIS_SITE_MODELS_H_
#define CORE_ANALYSIS_SITE_MODELS_H_

#include "absl/status/status.h"
#include "core/analysis/analysis.h"
#include "core/analysis/parameters.h"

namespace coppice {

// Gives the model its parts, their substitution models and their relative rates.
absl::Status AddSiteModels(const Spec& spec, const Dataset& data, ParameterSettings& settings,
                           const Hooks& hooks, Analysis& analysis);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SITE_MODELS_H_
