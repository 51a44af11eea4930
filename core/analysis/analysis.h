#ifndef CORE_ANALYSIS_ANALYSIS_H_
#define CORE_ANALYSIS_ANALYSIS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/dataset.h"
#include "core/analysis/fit.h"
#include "core/analysis/inputs.h"
#include "core/analysis/parameters.h"
#include "core/base/hooks.h"
#include "core/posterior/model.h"

namespace coppice {

// The posterior that some inputs ask for, and its description.
struct Analysis {
  // Adds a row to summary.tsv, and a line with a remark to the printed description.
  void Record(std::string name, std::string value, std::string_view remark = {});
  void Cite(std::string reference);
  // Adds a parameter to the model and gives its place.
  int Add(Parameter parameter);

  Model model;
  Description description;
  // Whether the tips' dates alone tell the rate from the ages.
  bool rate_from_dates = false;
};

// Leaves it to the caller to check that every setting was taken.
absl::StatusOr<Analysis> ResolveAnalysis(const Inputs& inputs, const Dataset& data,
                                         ParameterSettings& settings, const Hooks& hooks);
absl::StatusOr<Analysis> ResolveAnalysis(const Inputs& inputs, const Hooks& hooks);

// Refuses work that needs more memory than this process may have.
absl::Status CheckMemory(double bytes);

}  // namespace coppice

#endif  // CORE_ANALYSIS_ANALYSIS_H_
