#include "tests/regression/grid.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace coppice {
namespace {

TEST(Grid, MeetsThePinnedAndTheLongRunValues) {
  const Study study = *RegressionStudy();
  const auto pinned = ReadRows(study, kPinnedPath), long_run = ReadRows(study, kLongRunPath);
  ASSERT_TRUE(pinned.ok() && long_run.ok()) << pinned.status() << long_run.status();
  const auto rows = study.Run(study.ShardCells(), {});
  ASSERT_TRUE(rows.ok()) << rows.status();
  const std::string faults = StatisticalFaults(*rows, *long_run),
                    changes = ExactChanges(*rows, *pinned);
  EXPECT_TRUE(faults.empty()) << "Against long runs:\n" << faults;
  EXPECT_TRUE(changes.empty())
      << "Against the pinned values:\n"
      << changes << "If the change is intended: tools/bazel run //tests/regression:repin";
}

TEST(Grid, TheChecksCatchAStuckRowABiasAndNoise) {
  const std::vector<StudyRow> exact = *ReadRows(*RegressionStudy(), kLongRunPath);
  const auto with_errors = [&](double bias, double noise) {
    Random random(1);
    std::vector<StudyRow> rows = exact;
    for (StudyRow& row : rows) {
      double& p = row.support.probability;
      p += std::sqrt(p * (1 - p) / 1000) * (bias + noise * random.Normal());
    }
    return rows;
  };
  EXPECT_EQ(StatisticalFaults(with_errors(0, 1), exact), "");
  EXPECT_NE(StatisticalFaults(with_errors(0.6, 0), exact).find("biased"), std::string::npos);
  EXPECT_NE(StatisticalFaults(with_errors(0, 1.6), exact).find("squared"), std::string::npos);
  std::vector<StudyRow> stuck = exact;
  stuck[77].support.probability += 0.1;
  EXPECT_NE(StatisticalFaults(stuck, exact).find(stuck[77].cell.Name()), std::string::npos);
  EXPECT_EQ(std::ranges::count(ExactChanges(stuck, exact), '\n'), 1);
}

}  // namespace
}  // namespace coppice
