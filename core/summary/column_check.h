#ifndef CORE_SUMMARY_COLUMN_CHECK_H_
#define CORE_SUMMARY_COLUMN_CHECK_H_

#include <span>
#include <string_view>

#include "core/summary/ranks.h"

namespace coppice {

// What the verdict and the table of parameters both say of a column.
struct ColumnCheck {
  bool constant = false;  // Up to rounding.
  double ess = 0;
  double rhat = 1;
  double discord = 0;  // See Discord. Measured only where R-hat is above 1.01.
};

// Runs are laid end to end. Unless the column is constant, `ranker` is left holding it.
ColumnCheck CheckColumn(std::string_view name, std::span<const double> values, int runs,
                        Ranker& ranker);

}  // namespace coppice

#endif  // CORE_SUMMARY_COLUMN_CHECK_H_
