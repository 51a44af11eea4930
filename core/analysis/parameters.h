#ifndef CORE_ANALYSIS_PARAMETERS_H_
#define CORE_ANALYSIS_PARAMETERS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/wording.h"
#include "core/posterior/model.h"

namespace coppice {

// The values of --param. Each must be asked for, so that a misspelt one is not passed over.
class ParameterSettings {
 public:
  static absl::StatusOr<ParameterSettings> Parse(std::span<const std::string> settings);

  // The value for `name`, such as "gene1.alpha", or else for `general`, such as "alpha".
  std::optional<std::string> Take(const std::string& name, const std::string& general = "");
  // Fails if a setting was never asked for.
  absl::Status CheckAllTaken() const;

 private:
  std::vector<Assignment> settings_;
  std::vector<bool> taken_;
  std::vector<std::string> known_;
};

// The numbers of "2", "0.1,0.9" or "{0.1,0.9}", or nothing if the text is anything else.
std::optional<std::vector<double>> ParseNumbers(std::string_view text);

// Fixes a parameter or gives it a prior, as `setting` says. Its value is kept as the start if the
// prior makes it likely, and may be empty.
absl::StatusOr<Parameter> WithSetting(Parameter parameter, std::string_view setting);

// The quantile of a prior that is cut off below `floor`.
double QuantileAbove(const Distribution& prior, double floor, double probability);
// "median 0.69, 95% interval 0.025 to 3.7".
std::string PriorRange(const Distribution& prior, double floor);
// The same for a parameter with a prior, or for each component of a simplex.
std::string PriorRange(const Parameter& parameter);

}  // namespace coppice

#endif  // CORE_ANALYSIS_PARAMETERS_H_
