#include "core/summary/column_check.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/summary/ess.h"

namespace coppice {

ColumnCheck CheckColumn(std::string_view name, std::span<const double> values, int runs,
                        Ranker& ranker) {
  // A log density that should be constant, perhaps at 0, varies by the rounding of its terms.
  const double rounding =
      std::max(1e-11 * std::abs(values[0]), name.starts_with("log_") ? 1e-9 : 0.0);
  const auto same = [&](double x) { return x == values[0] || std::abs(x - values[0]) < rounding; };
  if (std::ranges::all_of(values, same)) {
    return {.constant = true, .ess = static_cast<double>(values.size())};
  }
  ranker.Rank(values);
  const Precision bulk = PrecisionOf(ranker.scores(), runs);
  ColumnCheck check = {.ess = bulk.ess,
                       .rhat = std::max(bulk.rhat, SplitRhat(ranker.FoldedScores(), runs))};
  if (bulk.rhat > 1.01) {
    const size_t size = values.size() / runs;
    std::vector<Precision> each(runs);
    for (int run = 0; run < runs; ++run) {
      each[run] = PrecisionOf(ranker.scores().subspan(run * size, size), 1);
    }
    check.discord = Discord(each, bulk.variance, static_cast<int>(size));
  }
  return check;
}

}  // namespace coppice
