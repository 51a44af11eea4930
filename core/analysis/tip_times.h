#ifndef CORE_ANALYSIS_TIP_TIMES_H_
#define CORE_ANALYSIS_TIP_TIMES_H_

#include <span>

#include "absl/status/statusor.h"
#include "core/analysis/analysis.h"

namespace coppice {

// What dates and calibrations say about time.
struct TipTimes {
  bool given = false;  // Whether the tips have dates or ages.
  bool asked = false;  // Whether those came from an option, not from the alignment's file.
  // A typical age: that of the oldest tip or calibration. 0 if nothing sets the unit of time.
  double scale = 0;
  bool node_calibrated = false;
};

// Gives the model its tip ages and calibrations, and refuses those that no tree can meet.
absl::StatusOr<TipTimes> AddTimes(const Inputs& inputs, const Dataset& data,
                                  std::span<const NamedSet> clades, const Hooks& hooks,
                                  Analysis& analysis);

}  // namespace coppice

#endif  // CORE_ANALYSIS_TIP_TIMES_H_
