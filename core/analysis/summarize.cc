#include "core/analysis/summarize.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/analysis/report_trees.h"
#include "core/analysis/run.h"
#include "core/analysis/summarize_files.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/table.h"
#include "core/summary/verdict.h"

namespace coppice {
namespace {

using Type = Option::Type;

constexpr Option kOptions[] = {
    {"tree", Type::kChoice, "consensus|mcc|map",
     "Tree to print: majority rule, maximum clade credibility, or most probable", "consensus"},
    {"format", Type::kChoice, "newick|nexus",
     "NEXUS adds errors, ages, intervals and rates as FigTree reads them", "newick"},
    {"burnin", Type::kNumber, "SHARE",
     "Share of each run to drop (default: 0.25, but 0 for coppice's own, which have no warm-up)"},
    {"min-support", Type::kNumber, "P", "The consensus has the splits above this probability",
     "0.5"},
    {"outgroup", Type::kList, "A,B", "Roots the summaries of unrooted trees", "", 'o'},
    {"clade", Type::kList, "NAME=A,B,C", "Reports the probability of this clade or split"},
    {"rooting", Type::kChoice, "rooted|unrooted",
     "Compare tree files by clades or by splits (default: as their trees are)"},
    {"ess", Type::kPositive, "N", "Effective draws that the verdict on tree files asks for", "625"},
    {"out", Type::kText, "DIR", "Also write the tables and both summary trees to this folder"},
    kForceOption,
};

absl::Status CheckOptionValues(const Options& options) {
  if (const double burnin = options.Number("burnin"); burnin < 0 || burnin >= 1) {
    return BadInput("--burnin ", options.Text("burnin"),
                    ": give the share of the trees to drop, from 0 to below 1, such as 0.25.");
  }
  if (const double p = options.Number("min-support"); p < 0.5 || p > 1) {
    return BadInput("--min-support ", options.Text("min-support"),
                    ": give a probability from 0.5 to 1. Rarer splits may conflict.");
  }
  std::error_code error;
  if (options.Given("out") && !options.Flag("force") &&
      std::filesystem::exists(options.Text("out"), error) &&
      !std::filesystem::is_empty(options.Text("out"), error)) {
    return BadInput(options.Text("out"),
                    " already exists. Choose another --out, or add --force to replace the "
                    "summaries in it.");
  }
  return absl::OkStatus();
}

// Adds "A,B" to increasing `tips`.
absl::Status AddTaxa(const TaxonIndex& index, std::string_view option, std::string_view text,
                     std::vector<int>& tips) {
  const std::vector<std::string> names = index.Split(text);
  if (names.empty()) return BadInput(option, " names no taxon.");
  for (const std::string& name : names) {
    const absl::StatusOr<int> tip = index.Match(name);
    if (!tip.ok()) return BadInput(option, ": ", tip.status().message());
    tips.push_back(*tip);
  }
  std::ranges::sort(tips);
  tips.erase(std::unique(tips.begin(), tips.end()), tips.end());
  return absl::OkStatus();
}

absl::Status AddNamedTaxa(const Options& options, bool rooted, ReportSettings& settings) {
  const TaxonIndex index(settings.taxa);
  if (options.Given("outgroup")) {
    if (rooted) {
      return BadInput(
          "--outgroup: these trees are rooted already. To root tree files anew, add "
          "--rooting unrooted.");
    }
    settings.outgroup.clear();
    for (const std::string& text : options.List("outgroup")) {
      RETURN_IF_ERROR(AddTaxa(index, "--outgroup", text, settings.outgroup));
    }
    if (settings.outgroup.size() == settings.taxa.size()) {
      return BadInput("--outgroup names every taxon. Leave the ingroup out of it.");
    }
  }
  for (const std::string& text : options.List("clade")) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return BadInput("--clade ", Quoted(text), ": write NAME=A,B,C.");
    }
    ReportSettings::Clade& clade = settings.clades.emplace_back();
    clade.name = text.substr(0, equals);
    RETURN_IF_ERROR(AddTaxa(index, "--clade", text.substr(equals + 1), clade.tips));
  }
  return absl::OkStatus();
}

std::string ProbabilityText(const Frequency& frequency) {
  return Concat(NumberText(frequency.probability, 4), " (standard error ",
                NumberText(frequency.mcse, 2), ")");
}

void Tell(const TreeReport& report, const ReportSettings& settings, const Hooks& hooks) {
  const TreeSummary& summary = report.summary;
  const int64_t credible = summary.CredibleSetSize(0.95);
  hooks.notice(Concat(summary.num_trees, summary.rooted ? " rooted" : " unrooted",
                      summary.num_trees == 1 ? " tree of " : " trees of ", summary.num_tips,
                      " taxa. The most probable topology has probability ",
                      ProbabilityText(summary.topologies[0].frequency),
                      ", and the 95% credible set holds ",
                      summary.topologies_forgotten ? "at least " : "", credible, "."));
  for (size_t clade = 0; clade < report.clades.size(); ++clade) {
    hooks.notice(Concat(Quoted(settings.clades[clade].name), " has probability ",
                        ProbabilityText(report.clades[clade]), "."));
  }
  for (const std::string& notice : report.notices) hooks.notice(notice);
}

absl::StatusOr<std::string> Deliver(const TreeReport& report, const ReportSettings& settings,
                                    const Options& options) {
  if (options.Given("out")) {
    const std::string& folder = options.Text("out");
    RETURN_IF_ERROR(MakeFolder(folder));
    RETURN_IF_ERROR(WriteTreeReport(report, settings, folder));
  }
  const std::string& kind = options.Text("tree");
  const SummaryTree& tree = kind == "mcc"   ? report.mcc
                            : kind == "map" ? report.map
                                            : report.consensus;
  return options.Text("format") == "nexus" ? SummaryNexus(tree, kind, settings)
                                           : SummaryNewick(tree, settings);
}

absl::StatusOr<std::string> SummarizeRun(const std::string& folder, const Options& options,
                                         const Hooks& hooks) {
  for (const char* name : {"rooting", "ess"}) {
    if (!options.Given(name)) continue;
    return BadInput("--", name, " is for tree files. Give the files ", folder, "/run*.trees.");
  }
  ASSIGN_OR_RETURN(const Fit fit, ReadRun(folder));
  if (fit.draws.runs.empty() || fit.draws.runs[0].size() == 0) {
    return BadInput(folder, " has no draws yet. Go on with: coppice resume ", folder);
  }
  ReportSettings settings = ReportSettingsOf(fit);
  const TreeSample sample = SampleOf(fit.draws, options.Number("burnin"));
  RETURN_IF_ERROR(AddNamedTaxa(options, sample.rooted, settings));
  const TreeReport report = ReportOnTrees(sample, settings, options.Number("min-support"));
  Tell(report, settings, hooks);
  const bool whole = options.Number("burnin") == 0 || !fit.verdict.converged;
  hooks.notice(whole ? fit.verdict.message
                     : Judge(report.summary, fit.ess, settings.taxa).message +
                           " (From the trees that --burnin keeps.)");
  return Deliver(report, settings, options);
}

absl::StatusOr<std::string> SummarizeFiles(std::span<const std::string> paths,
                                           const Options& options, const Hooks& hooks) {
  TreeFiles::Settings reading;
  if (options.Given("burnin")) reading.burnin = options.Number("burnin");
  if (options.Given("rooting")) reading.rooted = options.Text("rooting") == "rooted";
  TreeFiles files(hooks);
  RETURN_IF_ERROR(files.Open(paths, reading));
  ReportSettings settings = {.taxa = files.taxa()};
  const TreeSample sample = files.Sample();
  RETURN_IF_ERROR(AddNamedTaxa(options, sample.rooted, settings));
  const TreeReport report = ReportOnTrees(sample, settings, options.Number("min-support"));
  RETURN_IF_ERROR(files.status());
  Tell(report, settings, hooks);
  const std::optional<std::string> objection = files.Objection();
  hooks.notice(objection ? "Not converged: " + *objection
                         : Judge(report.summary, options.Number("ess"), settings.taxa).message +
                               " (From the trees alone, not the parameters.)");
  return Deliver(report, settings, options);
}

}  // namespace

OptionTable SummarizeOptions() { return kOptions; }

absl::StatusOr<std::string> Summarize(std::span<const std::string> paths, const Options& options,
                                      const Hooks& hooks) {
  RETURN_IF_ERROR(CheckOptionValues(options));
  if (paths.empty()) return BadInput("Give a run folder, or one or more tree files.");
  for (const std::string& path : paths) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) continue;
    if (paths.size() == 1) return SummarizeRun(path, options, hooks);
    return BadInput(path,
                    " is a folder, and a folder is summarised alone. To pool its trees with "
                    "others, give its files run*.trees.");
  }
  return SummarizeFiles(paths, options, hooks);
}

}  // namespace coppice
