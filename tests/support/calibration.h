#ifndef TESTS_SUPPORT_CALIBRATION_H_
#define TESTS_SUPPORT_CALIBRATION_H_

#include <map>
#include <string>
#include <vector>

#include "core/moves/move_context.h"
#include "tests/support/scenario.h"

namespace coppice {

// Every prior, clock and kind of model.
std::vector<Scenario> CalibrationScenarios();

// Simulation-based calibration (Talts et al. 2018): a truth drawn from the prior has a uniform rank
// among the draws of its posterior. Returns, for each statistic, how far the ranks are from that in
// their mean or their spread, in standard errors.
std::map<std::string, double> Calibrate(const Scenario& scenario, int replicates,
                                        Phase phase = Phase::kFrozen);

}  // namespace coppice

#endif  // TESTS_SUPPORT_CALIBRATION_H_
