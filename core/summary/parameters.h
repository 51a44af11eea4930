#ifndef CORE_SUMMARY_PARAMETERS_H_
#define CORE_SUMMARY_PARAMETERS_H_

#include <span>
#include <string>
#include <vector>

#include "core/summary/draws.h"
#include "core/summary/spread.h"

namespace coppice {

struct ParameterSummary {
  std::string name;
  Spread spread;
  double median = 0, sd = 0;
  double mcse = 0;  // Of the mean. Zero only for a constant.
  double ess = 0;   // Bulk ESS: that of the rank-normalised draws.
  double rhat = 1;  // Rank-normalised split R-hat: the larger of the bulk and the folded one.
};

// One for each column.
std::vector<ParameterSummary> SummarizeParameters(const Draws& draws);
// Of runs of equal length, laid end to end.
ParameterSummary SummarizeParameter(std::string name, std::span<const double> values, int runs);

}  // namespace coppice

#endif  // CORE_SUMMARY_PARAMETERS_H_
