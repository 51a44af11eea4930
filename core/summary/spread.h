#ifndef CORE_SUMMARY_SPREAD_H_
#define CORE_SUMMARY_SPREAD_H_

#include <span>

#include "core/math/elementary.h"

namespace coppice {

// A mean, and the shortest interval that holds 95% of the draws (the HPD interval).
struct Spread {
  double mean = kNaN;
  double low = kNaN, high = kNaN;
};

// All NaN if there are no values or one is NaN.
Spread SpreadOf(std::span<const double> values);
// Of values in increasing order.
Spread SpreadOfSorted(std::span<const double> sorted);
double MedianOfSorted(std::span<const double> sorted);

}  // namespace coppice

#endif  // CORE_SUMMARY_SPREAD_H_
