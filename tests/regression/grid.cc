#include "tests/regression/grid.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/analysis/study_file.h"
#include "core/base/status.h"
#include "core/io/file.h"

namespace coppice {
namespace {

constexpr double kDraws = 1000;
constexpr double kRowErrors = 5, kBiasErrors = 4;
constexpr double kFewDraws = 0.004;    // Near 0 and 1, counts are not normal.
constexpr double kSquaresSlack = 1.4;  // The sum of squares has a relative error of about 0.1.
constexpr int kMaxUnconverged = 2;

std::string Change(const StudyCell& cell, const char* what, Support from, Support to) {
  const double change = to.probability - from.probability;
  return absl::StrFormat("%-36s %-7s %.4f -> %.4f (%+.4f, %+.1f standard errors)\n", cell.Name(),
                         what, from.probability, to.probability, change,
                         change / std::hypot(from.mcse, to.mcse));
}

std::string ColumnFaults(std::span<const StudyRow> rows, std::span<const StudyRow> long_run,
                         Support StudyRow::* column, const char* what) {
  std::string faults;
  double sum = 0, squares = 0, allowed = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Support found = rows[i].*column, exact = long_run[i].*column;
    if (std::isnan(exact.probability)) continue;
    const double error = found.probability - exact.probability;
    // A study spends its effort where the unranked support needs it, so one row, or all the ranked
    // ones, may be less exact than 1,000 draws, and then must say so.
    const double of_draws =
        exact.probability * (1 - exact.probability) / kDraws + Square(exact.mcse);
    const double variance = std::max(of_draws, Square(found.mcse) + Square(exact.mcse));
    if (!(std::abs(error) <= kRowErrors * std::sqrt(variance) + kFewDraws)) {
      faults += Change(rows[i].cell, what, exact, found);
    }
    sum += error;
    squares += error * error;
    allowed += column == &StudyRow::support ? of_draws : variance;
  }
  if (squares > kSquaresSlack * allowed) {
    faults += absl::StrFormat("%s: the squared errors are %.2f times what is due\n", what,
                              squares / allowed);
  }
  if (std::abs(sum) > kBiasErrors * std::sqrt(allowed)) {
    faults +=
        absl::StrFormat("%s: biased by %+.1f standard errors\n", what, sum / std::sqrt(allowed));
  }
  return faults;
}

}  // namespace

absl::StatusOr<Study> RegressionStudy() {
  Spec spec(StudyOptions());
  RETURN_IF_ERROR(spec.options.Set("seed", "1"));
  RETURN_IF_ERROR(spec.options.Set("replicates", "2"));
  return Study::Plan(spec);
}

absl::StatusOr<std::vector<StudyRow>> ReadRows(const Study& study, const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  std::vector<StudyRow> rows;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (const auto row = ParseRow(ToStd(line))) rows.push_back(*row);
  }
  bool same = std::ssize(rows) == study.size();
  for (int i = 0; same && i < study.size(); ++i) same = rows[i].cell.Name() == study.Cell(i).Name();
  for (const std::string& line : study.provenance()) {
    same = same && (!line.starts_with("tree ") || absl::StrContains(text, line));
  }
  if (!same) return BadInput(path, " is for other cells or other true trees.");
  return rows;
}

std::string ExactChanges(std::span<const StudyRow> rows, std::span<const StudyRow> pinned) {
  std::string changes;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (RowText(rows[i]) == RowText(pinned[i])) continue;
    changes += Change(rows[i].cell, "support", pinned[i].support, rows[i].support);
  }
  return changes;
}

std::string StatisticalFaults(std::span<const StudyRow> rows, std::span<const StudyRow> long_run) {
  std::string faults = ColumnFaults(rows, long_run, &StudyRow::support, "support") +
                       ColumnFaults(rows, long_run, &StudyRow::ranked, "ranked");
  if (std::ranges::count(rows, false, &StudyRow::converged) > kMaxUnconverged) {
    for (const StudyRow& row : rows)
      faults += row.converged ? "" : row.cell.Name() + " did not converge\n";
  }
  return faults;
}

}  // namespace coppice
