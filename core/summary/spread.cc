#include "core/summary/spread.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/summary/ranks.h"

namespace coppice {
namespace {

double Mean(std::span<const double> values) {
  // About the first value, so that a constant is its own mean.
  double sum = 0;
  for (const double value : values) sum += value - values[0];
  return values[0] + sum / static_cast<double>(values.size());
}

// The shortest interval between draws that are 95% of the ranks apart; at(rank) gives a draw.
Spread Shortest(double mean, size_t size, const auto& at) {
  if (std::isnan(mean)) return {};
  const size_t span = std::min(size - 1, (19 * size + 10) / 20), outside = size - 1 - span;
  Spread best = {mean, at(0), at(span)};
  for (size_t rank = 1; rank <= outside; ++rank) {
    const double low = at(rank), high = at(rank + span);
    if (high - low < best.high - best.low) best = {mean, low, high};
  }
  return best;
}

}  // namespace

Spread SpreadOf(std::span<const double> values) {
  if (values.empty()) return {};
  std::vector<int> places;
  SortPlaces(values, places);
  return Shortest(Mean(values), values.size(), [&](size_t rank) { return values[places[rank]]; });
}

Spread SpreadOfSorted(std::span<const double> sorted) {
  if (sorted.empty()) return {};
  return Shortest(Mean(sorted), sorted.size(), [&](size_t rank) { return sorted[rank]; });
}

double MedianOfSorted(std::span<const double> sorted) {
  if (sorted.empty()) return kNaN;
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

}  // namespace coppice
