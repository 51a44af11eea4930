// Usage: tools/bazel run //tests/regression:repin [-- --long-run]
// Rewrites the pinned values, unless they fail the statistical check. With --long-run it first
// makes the long-run values again, which only a change to the simulated trees or data calls for.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "core/analysis/study_file.h"
#include "core/analysis/study_tasks.h"
#include "core/base/status.h"
#include "core/base/thread_pool.h"
#include "core/io/file.h"
#include "core/mcmc/sampler.h"
#include "core/summary/ess.h"
#include "tests/regression/grid.h"

namespace coppice {
namespace {

// The second is for the cells in which the first shows any doubt.
constexpr std::array<double, 2> kLongRunEss = {2000, 12000};

// The clades from the youngest to the oldest.
std::vector<uint64_t> Ranking(const Tree& tree) {
  std::vector<uint64_t> keys, ranking;
  CladeKeys(tree, keys);
  std::vector<std::pair<double, uint64_t>> clades;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node)
    clades.emplace_back(tree.age[node], keys[node]);
  std::ranges::sort(clades);
  ranking.reserve(clades.size());
  for (const auto& [age, key] : clades) ranking.push_back(key);
  return ranking;
}

Support Share(const Sampler& sampler, const Tree& truth, bool ranked) {
  const Draws& draws = sampler.draws();
  const uint64_t topology = TopologyKey(truth);
  std::vector<double> hits;
  Tree tree;
  for (const RunDraws& run : draws.runs) {
    for (int draw = 0; draw < run.size(); ++draw) {
      bool hit = run.Flat(draw).topology == topology;
      if (hit && ranked) {
        run.GetTree(draw, tree);
        hit = Ranking(tree) == Ranking(truth);
      }
      hits.push_back(hit ? 1 : 0);
    }
  }
  const Precision precision = PrecisionOf(hits, static_cast<int>(draws.runs.size()));
  return {precision.mean, std::max(precision.mcse(), 1 / sampler.settings().ess)};
}

// By the sampler of `coppice run`, which shares neither its warm-up nor its stopping rule with a
// study.
absl::StatusOr<StudyRow> LongRun(const Study& study, const StudyCell& cell) {
  ASSIGN_OR_RETURN(const Model model, study.Posterior(cell));
  ASSIGN_OR_RETURN(const Tree truth, study.TrueTree(cell));
  const SamplerSettings settings = {
      .seed = DeriveSeed(study.ChainSeed(cell), "long run"), .runs = 4, .ess = kLongRunEss[0]};
  ASSIGN_OR_RETURN(Sampler sampler, Sampler::Start(model, settings, 1));
  StudyRow row = {.cell = cell, .converged = true};
  for (const double ess : kLongRunEss) {
    if (ess > settings.ess) sampler.Extend(ess);
    while (!sampler.finished()) sampler.Step();
    row.converged = sampler.last_verdict().converged;
    row.support = Share(sampler, truth, false);
    if (truth.dated()) row.ranked = Share(sampler, truth, true);
    const auto doubtful = [](Support s) { return s.probability > 0 && s.probability < 1; };
    if (!doubtful(row.support) && !doubtful(row.ranked)) break;
  }
  if (!row.converged)
    std::fprintf(stderr, "The long run of %s did not converge.\n", cell.Name().c_str());
  return row;
}

absl::Status RemakeLongRuns(const Study& study) {
  std::vector<StudyRow> rows(study.size());
  const auto task = [&](int cell, const std::function<bool()>&) -> absl::Status {
    ASSIGN_OR_RETURN(rows[cell], LongRun(study, study.Cell(cell)));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(RunTasks(study.size(), AvailableThreads(), task, [](int) { return true; }));
  return WriteFile(kLongRunPath,
                   Concat("# long runs: ess ", ExactText(kLongRunEss), "\n", study.Csv(rows)));
}

absl::Status Repin(std::span<char* const> words) {
  const char* workspace = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  if (workspace == nullptr || words.size() > 1 ||
      (words.size() == 1 && std::string_view(words[0]) != "--long-run")) {
    return BadInput("Usage: tools/bazel run //tests/regression:repin [-- --long-run]");
  }
  std::filesystem::current_path(workspace);
  ASSIGN_OR_RETURN(const Study study, RegressionStudy());
  if (!words.empty()) RETURN_IF_ERROR(RemakeLongRuns(study));
  ASSIGN_OR_RETURN(const auto long_run, ReadRows(study, kLongRunPath));
  ASSIGN_OR_RETURN(const auto rows, study.Run(study.ShardCells(), {}));
  if (const std::string faults = StatisticalFaults(rows, long_run); !faults.empty()) {
    return BadInput(faults, "These values disagree with the long runs, so nothing was pinned.");
  }
  if (const auto old = ReadRows(study, kPinnedPath); old.ok()) {
    std::printf("%td of %d rows changed.\n", std::ranges::count(ExactChanges(rows, *old), '\n'),
                study.size());
  }
  return WriteFile(kPinnedPath, study.Csv(rows));
}

}  // namespace
}  // namespace coppice

int main(int count, char** words) {
  const absl::Status status = coppice::Repin({words + 1, words + count});
  if (!status.ok()) std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return status.ok() ? 0 : 1;
}
