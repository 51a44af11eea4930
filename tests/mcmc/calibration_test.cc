#include "tests/support/calibration.h"

#include "gtest/gtest.h"

namespace coppice {
namespace {

constexpr double kLimit = 4;

class EachScenario : public testing::TestWithParam<Scenario> {};
INSTANTIATE_TEST_SUITE_P(Calibration, EachScenario, testing::ValuesIn(CalibrationScenarios()),
                         [](const auto& info) { return info.param.name; });

TEST_P(EachScenario, TheTruthHasAUniformRank) {
  const int replicates = LongTests() ? 400 : GetParam().taxa == 12 ? 300 : 60;
  for (const auto& [statistic, score] : Calibrate(GetParam(), replicates))
    EXPECT_LT(score, kLimit) << statistic;
}

TEST(Calibration, FailsWithoutHastingsRatios) {
  for (const Scenario& scenario : {CalibrationScenarios()[0], CalibrationScenarios()[1]}) {
    double worst = 0;
    for (const auto& [statistic, score] : Calibrate(scenario, 300, Phase::kClimb))
      worst = std::max(worst, score);
    EXPECT_GT(worst, kLimit) << scenario.name;
  }
}

}  // namespace
}  // namespace coppice
