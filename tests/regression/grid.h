#ifndef TESTS_REGRESSION_GRID_H_
#define TESTS_REGRESSION_GRID_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/study.h"

// The 300 cells of the paper's two grids, with two replicates each.
namespace coppice {

inline constexpr char kPinnedPath[] = "tests/regression/pinned.csv";
inline constexpr char kLongRunPath[] = "tests/regression/long_run.csv";

absl::StatusOr<Study> RegressionStudy();
// Fails unless the file has exactly the study's cells, on its true trees.
absl::StatusOr<std::vector<StudyRow>> ReadRows(const Study& study, const std::string& path);

// A line for each row that differs at all, with the size of the change. Empty if none does.
std::string ExactChanges(std::span<const StudyRow> rows, std::span<const StudyRow> pinned);
// What shows that the rows are biased, or less exact than 1,000 independent draws would make them.
// Empty if nothing does.
std::string StatisticalFaults(std::span<const StudyRow> rows, std::span<const StudyRow> long_run);

}  // namespace coppice

#endif  // TESTS_REGRESSION_GRID_H_
