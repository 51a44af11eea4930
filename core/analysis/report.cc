#include "core/analysis/report.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/alignment/message.h"
#include "core/analysis/report_table.h"
#include "core/analysis/report_trees.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/tree_writer.h"
#include "core/priors/topology_counts.h"
#include "core/summary/parameters.h"
#include "core/summary/views.h"

namespace coppice {
namespace {

// Tracer wants evenly spaced states.
int64_t State(const Draws& draws, int draw) { return int64_t{draw} * draws.iterations_per_draw; }

// Writes `text`, a line for each draw and `tail`, through a buffer that stays small.
absl::Status WriteLines(const std::string& path, std::string text, int lines,
                        absl::FunctionRef<void(int, std::string&)> add_line,
                        std::string_view tail) {
  constexpr size_t kPieceBytes = size_t{1} << 16;
  int line = 0;
  return WritePieces(path, [&]() -> std::string_view {
    if (line == lines) return std::exchange(tail, {});
    if (line > 0) text.clear();
    do add_line(line++, text);
    while (line < lines && text.size() < kPieceBytes);
    return text;
  });
}

absl::Status WriteTrees(const Draws& draws, const RunDraws& run, const ReportSettings& settings,
                        const std::string& path) {
  const auto rate = std::ranges::find(draws.columns, "rate") - draws.columns.begin();
  Tree tree;
  char name[32] = "STATE_";
  const auto add_tree = [&](int draw, std::string& text) {
    run.GetTree(draw, tree);
    const char* const end = std::to_chars(name + 6, std::end(name), State(draws, draw)).ptr;
    AppendNexusTree({name, end}, tree,
                    {.digits = tree.dated() ? 8 : 7,
                     .rate_scale = rate < std::ssize(draws.columns) ? run.Row(draw)[rate] : 1},
                    text);
  };
  return WriteLines(
      path, NexusTreesHead(settings.taxa, settings.warm_up ? kWarmUpComment : kTreesComment),
      run.size(), add_tree, kNexusTreesTail);
}

absl::Status WriteLog(const Draws& draws, const RunDraws& run, const std::string& path) {
  TsvText head;
  head.Words({"state"});
  for (std::string column : draws.columns) {
    std::ranges::replace(column, '\t', ' ');  // Readers of logs may split at every tab.
    head.Words({column});
  }
  head.EndRow();
  std::string line((draws.columns.size() + 1) * (kMaxNumberBytes + 1), ' ');
  const auto add_row = [&](int draw, std::string& text) {
    char* at = std::to_chars(line.data(), &line[kMaxNumberBytes], State(draws, draw)).ptr;
    for (const double value : run.Row(draw)) {
      *at++ = '\t';
      at = WriteNumber(value, std::abs(value) < 1e6 ? 8 : 12, at);
    }
    *at++ = '\n';
    text.append(line.data(), at - line.data());
  };
  return WriteLines(path, head.text(), run.size(), add_row, {});
}

std::string ParametersTable(const Draws& draws) {
  TsvText table;
  table.Words({"name", "mean", "mcse", "sd", "median", "hpd_low", "hpd_high", "ess", "rhat"});
  table.EndRow();
  for (const ParameterSummary& row : SummarizeParameters(draws)) {
    table.Words({row.name}).Numbers({row.spread.mean}, 8).Numbers({row.mcse}, 3);
    table.Numbers({row.sd}, 5).Numbers({row.median, row.spread.low, row.spread.high}, 8);
    table.Numbers({std::floor(row.ess)}, 8).Numbers({row.rhat}, 5).EndRow();
  }
  return table.text();
}

std::string SkylineTable(const Draws& draws, const ReportSettings& settings) {
  TsvText table;
  table.Words({"age"});
  if (settings.latest_date) table.Words({"date"});
  table.Words({"median", "mean", "hpd_low", "hpd_high"}).EndRow();
  for (const SkylinePoint& point : PopulationThroughTime(draws)) {
    table.Numbers({point.age});
    if (settings.latest_date) table.Numbers({*settings.latest_date - point.age}, 8);
    table.Numbers({point.median, point.size.mean, point.size.low, point.size.high}).EndRow();
  }
  return table.text();
}

bool PopulationChanges(const Draws& draws) {
  const auto count = [&](std::string_view name) {
    return std::ranges::count_if(
        draws.columns, [&](const std::string& column) { return column.starts_with(name); });
  };
  return count("pop_size") > 0 && count("pop_size") + count("growth_rate") > 1;
}

}  // namespace

ReportSettings ReportSettingsOf(const Fit& fit) {
  const Description& description = fit.description;
  ReportSettings settings = {.taxa = description.taxa,
                             .outgroup = description.outgroup,
                             .inner_nodes_prior = description.inner_nodes_prior,
                             .warm_up = fit.warm_up};
  if (description.has_dates) settings.latest_date = description.latest_date;
  for (const auto& [name, tips] : description.clades) settings.clades.push_back({name, tips});
  return settings;
}

absl::Status WriteReport(const Draws& draws, const ReportSettings& settings,
                         const std::filesystem::path& folder, std::vector<std::string>* notices) {
  if (draws.runs.empty() || draws.runs[0].size() == 0) return absl::OkStatus();
  for (size_t run = 0; run < draws.runs.size(); ++run) {
    const std::string stem = folder / Concat("run", run + 1);
    RETURN_IF_ERROR(WriteTrees(draws, draws.runs[run], settings, stem + ".trees"));
    RETURN_IF_ERROR(WriteLog(draws, draws.runs[run], stem + ".log"));
  }
  RETURN_IF_ERROR(WriteFile(folder / "parameters.tsv", ParametersTable(draws)));
  if (PopulationChanges(draws)) {
    RETURN_IF_ERROR(WriteFile(folder / "skyline.tsv", SkylineTable(draws, settings)));
  }
  const TreeReport report = ReportOnTrees(SampleOf(draws), settings);
  if (notices != nullptr) {
    notices->insert(notices->end(), report.notices.begin(), report.notices.end());
    const auto name = std::ranges::find_if(settings.taxa, [](const std::string& taxon) {
      return taxon.find_first_of(";,[]'") != std::string::npos;
    });
    if (name != settings.taxa.end()) {
      notices->push_back(Concat("ape::read.nexus() misreads names such as ", Quoted(*name),
                                ". In R, read the trees with coppice::read_trees()."));
    }
  }
  return WriteTreeReport(report, settings, folder);
}

std::vector<double> InnerNodePrior(const TreePrior& prior, int num_tips) {
  if (prior.kind != TreePrior::Kind::kPolytomy) return {};
  std::vector<double> masses = {0};
  for (const double log_mass : LogPolytomyClassMasses(num_tips, prior.equal_classes)) {
    masses.push_back(Exp(log_mass));
  }
  return masses;
}

}  // namespace coppice
