// Samples the cells of a study.

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "core/alignment/message.h"
#include "core/analysis/study.h"
#include "core/analysis/study_file.h"
#include "core/analysis/study_tasks.h"
#include "core/base/status.h"
#include "core/io/alignment_file.h"
#include "core/io/file.h"
#include "core/io/tree_writer.h"

namespace coppice {
namespace {

constexpr double kMaxKeptCells = 1e9;

absl::Status WriteKept(const std::string& path, std::string_view text, bool force) {
  std::error_code error;
  if (force || !std::filesystem::exists(path, error)) return WriteFile(path, text);
  ASSIGN_OR_RETURN(const std::string old, ReadFile(path));
  if (old == text) return absl::OkStatus();
  return BadInput(Quoted(path), " already exists, and is not of this study. Choose another ",
                  "--keep-data, or add --force.");
}

}  // namespace

absl::StatusOr<StudyRow> Study::Compute(const StudyCell& cell, bool traced,
                                        const std::function<bool()>& stopped) const {
  ASSIGN_OR_RETURN(const Model model, Posterior(cell));
  ASSIGN_OR_RETURN(TopologyDraws draws,
                   SampleTopologies(model, ChainSeed(cell), [](const Tree&) {}, stopped));
  ASSIGN_OR_RETURN(const Tree tree, TrueTree(cell));
  StudyRow row{
      .cell = cell, .support = Rounded(SupportOf(draws, tree)), .converged = draws.converged};
  if (model.tree_prior.dated()) row.ranked = Rounded(SupportOf(draws, tree, /*ranked=*/true));
  if (traced) row.log_likelihood = std::move(draws.log_likelihood);
  return row;
}

absl::Status Study::KeepData(const StudyCell& cell) const {
  const std::string stem = std::filesystem::path(options_.Text("keep-data")) / cell.Name();
  const bool force = options_.Flag("force");
  ASSIGN_OR_RETURN(const Alignment alignment, Data(cell));
  ASSIGN_OR_RETURN(const Tree tree, TrueTree(cell));
  RETURN_IF_ERROR(WriteKept(stem + ".fasta", FastaText(alignment), force));
  return WriteKept(stem + ".nwk", NewickText(tree, alignment.taxa, 17) + "\n", force);
}

absl::StatusOr<std::vector<StudyRow>> Study::Sample(std::span<const int> cells,
                                                    std::span<const int> traced, StudyFile& file,
                                                    const Hooks& hooks) const {
  const auto count = static_cast<int>(cells.size());
  std::vector<int> wanted(traced.begin(), traced.end());
  std::ranges::sort(wanted);
  // A replicate at a time, so that the work is even along the progress bar.
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int place) { return cells[place] % replicates_; });
  std::vector<StudyRow> rows(count);
  const auto task = [&](int turn, const std::function<bool()>& stopped) -> absl::Status {
    const int place = order[turn];
    const StudyCell cell = Cell(cells[place]);
    if (options_.Given("keep-data")) RETURN_IF_ERROR(KeepData(cell));
    const bool trace = std::ranges::binary_search(wanted, cells[place]);
    if (const StudyRow* earlier = file.Find(cell); earlier != nullptr && !trace) {
      rows[place] = *earlier;
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(rows[place], Compute(cell, trace, stopped));
    return file.Append(rows[place]);
  };
  RETURN_IF_ERROR(RunTasks(count, options_.Threads(), task, [&](int done) {
    hooks.progress(static_cast<double>(done) / std::max(count, 1),
                   Concat(done, " of ", count, " posteriors"));
    return !hooks.interrupted();
  }));
  return rows;
}

absl::StatusOr<std::vector<StudyRow>> Study::Run(std::span<const int> cells, const Hooks& hooks,
                                                 std::span<const int> traced) const {
  for (const int cell : cells) {
    if (cell < 0 || cell >= size()) return BadInput("The study has no cell ", cell, ".");
  }
  if (options_.Given("keep-data")) {
    if (taxa_.back() * sites_.back() > kMaxKeptCells) {
      return BadInput("--keep-data writes alignments of up to ", kMaxKeptCells,
                      " taxa times sites.");
    }
    RETURN_IF_ERROR(MakeFolder(options_.Text("keep-data")));
  }
  const std::string& path = options_.Text("out");
  ASSIGN_OR_RETURN(StudyFile file,
                   StudyFile::Open(path, StudyHead(provenance_), options_.Flag("force")));
  const auto earlier =
      std::ranges::count_if(cells, [&](int cell) { return file.Find(Cell(cell)) != nullptr; });
  if (earlier > 0) {
    hooks.notice(Concat(earlier, " of the ", cells.size(), " rows of ", Quoted(path),
                        " were done earlier."));
  }
  absl::StatusOr<std::vector<StudyRow>> rows = Sample(cells, traced, file, hooks);
  if (absl::IsCancelled(rows.status()) && !path.empty()) {
    return absl::CancelledError("Interrupted. The same command goes on from here.");
  }
  if (!rows.ok()) return rows;
  if (!path.empty()) RETURN_IF_ERROR(file.Finish(Csv(*rows)));
  if (const auto flagged = std::ranges::count(*rows, false, &StudyRow::converged); flagged > 0) {
    hooks.notice(
        Concat(flagged, " of ", cells.size(),
               " posteriors did not converge. Their rows say so in the column converged."));
  }
  return rows;
}

}  // namespace coppice
