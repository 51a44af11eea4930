#include "core/summary/parameters.h"

#include <cmath>
#include <utility>

#include "core/summary/column_check.h"
#include "core/summary/ess.h"

namespace coppice {
namespace {

ParameterSummary Summarize(std::string name, std::span<const double> values, int runs,
                           Ranker& ranker) {
  ParameterSummary summary = {.name = std::move(name)};
  if (values.empty()) return summary;
  const ColumnCheck check = CheckColumn(summary.name, values, runs, ranker);
  summary.ess = check.ess;
  summary.rhat = check.rhat;
  if (check.constant) {
    summary.spread = {values[0], values[0], values[0]};
    summary.median = values[0];
    return summary;
  }
  summary.spread = SpreadOfSorted(ranker.sorted());
  summary.median = MedianOfSorted(ranker.sorted());
  double squares = 0;
  for (const double value : values) squares += Square(value - summary.spread.mean);
  summary.sd = std::sqrt(squares / static_cast<double>(values.size() - 1));
  summary.mcse = summary.sd / std::sqrt(PrecisionOf(values, runs).ess);
  return summary;
}

}  // namespace

std::vector<ParameterSummary> SummarizeParameters(const Draws& draws) {
  const auto runs = static_cast<int>(draws.runs.size());
  Ranker ranker(runs == 0 ? 0 : draws.runs.size() * draws.runs[0].size());
  std::vector<ParameterSummary> summaries;
  summaries.reserve(draws.columns.size());
  for (int column = 0; column < std::ssize(draws.columns); ++column) {
    summaries.push_back(Summarize(draws.columns[column], draws.Column(column), runs, ranker));
  }
  return summaries;
}

ParameterSummary SummarizeParameter(std::string name, std::span<const double> values, int runs) {
  Ranker ranker(values.size());
  return Summarize(std::move(name), values, runs, ranker);
}

}  // namespace coppice
