#include "core/analysis/report_trees.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/analysis/report_table.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/tree_writer.h"

namespace coppice {
namespace {

constexpr SummaryLimits kListed = {.min_probability = 0.001, .min_topologies = 100};
constexpr int kErrorDigits = 3;
constexpr int kDateDigits = 8;

// Dated trees get enough digits for their tips to line up when they are read back.
int LengthDigits(const Tree& tree) { return tree.dated() ? 12 : 7; }

std::vector<std::string> SupportLabels(const SummaryTree& summary) {
  const Tree& tree = summary.tree;
  std::vector<std::string> labels(tree.num_nodes());
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    if (node != tree.root) labels[node] = NumberText(summary.nodes[node].support.probability, 4);
  }
  return labels;
}

Spread Dates(const Spread& age, double latest) {
  return {latest - age.mean, latest - age.high, latest - age.low};
}

// Under TreeAnnotator's names, which FigTree and treeio know.
std::string Annotation(const NodeSummary& node, bool tip, const ReportSettings& settings) {
  std::string text;
  if (!tip) {
    text = Concat(",posterior=", NumberText(node.support.probability),
                  ",posterior_mcse=", NumberText(node.support.mcse, kErrorDigits));
  }
  const auto add = [&](std::string_view name, const Spread& spread, int digits) {
    if (std::isnan(spread.mean)) return;
    text += Concat(",", name, "=", NumberText(spread.mean, digits));
    if (!(spread.low < spread.high)) return;
    text += Concat(",", name, "_95%_HPD={", NumberText(spread.low, digits), ",",
                   NumberText(spread.high, digits), "}");
  };
  add("height", node.age, 7);
  if (settings.latest_date) add("date", Dates(node.age, *settings.latest_date), kDateDigits);
  add("rate", node.rate, 7);
  return text.erase(0, 1);
}

std::string Names(const std::vector<int>& tips, const std::vector<std::string>& labels) {
  std::string text;
  for (const int tip : tips) (text += labels[tip]) += ',';
  text.pop_back();
  return text;
}

void AddFrequencyHead(TsvText& table, const TreeSummary& summary) {
  table.Words({"probability", "mcse", "ess"});
  const size_t runs = summary.topologies[0].frequency.by_run.size();
  for (size_t run = 1; run <= runs; ++run) table.Words({Concat("run", run)});
}

void AddFrequency(TsvText& table, const Frequency& frequency) {
  table.Numbers({frequency.probability}).Numbers({frequency.mcse}, kErrorDigits);
  table.Numbers({std::floor(frequency.ess)}, 8);
  for (const double share : frequency.by_run) table.Numbers({share}, 4);
}

std::string SplitsTable(const TreeSummary& summary, const std::vector<std::string>& labels) {
  TsvText table;
  AddFrequencyHead(table.Words({"split"}), summary);
  table.Words({"mean_length"}).EndRow();
  for (const SplitSummary& split : summary.splits) {
    table.Words(
        {Names(summary.rooted ? split.tips : SmallerSide(split.tips, summary.num_tips), labels)});
    AddFrequency(table, split.frequency);
    table.Numbers({split.mean_length}).EndRow();
  }
  return table.text();
}

std::string TopologiesTable(const TreeSummary& summary, const std::vector<std::string>& labels) {
  TsvText table;
  AddFrequencyHead(table.Words({"topology"}), summary);
  table.Words({"cumulative"}).EndRow();
  int64_t held = 0;
  std::string newick;
  for (const TopologySummary& topology : summary.topologies) {
    newick.clear();
    AppendNewick(topology.tree, {.tips = labels, .lengths = false}, newick);
    AddFrequency(table.Words({newick}), topology.frequency);
    held += topology.frequency.count;
    table.Numbers({static_cast<double>(held) / static_cast<double>(summary.num_trees)}).EndRow();
  }
  return table.text();
}

std::string CladesTable(const TreeReport& report, const ReportSettings& settings) {
  TsvText table;
  AddFrequencyHead(table.Words({"clade"}), report.summary);
  table.EndRow();
  for (size_t clade = 0; clade < report.clades.size(); ++clade) {
    AddFrequency(table.Words({settings.clades[clade].name}), report.clades[clade]);
    table.EndRow();
  }
  return table.text();
}

// A node is named by two tips whose latest common ancestor it is.
std::string NodesTable(const SummaryTree& summary, const ReportSettings& settings) {
  const Tree& tree = summary.tree;
  std::vector<int> first_tip(tree.num_nodes()), size(tree.num_nodes());
  for (const int node : tree.Postorder()) {
    first_tip[node] = tree.IsTip(node) ? node : first_tip[tree.first_child[node]];
    if (tree.IsTip(node)) size[node] = 1;
    if (node != tree.root) size[tree.parent[node]] += size[node];
  }
  const bool relaxed = !std::isnan(summary.nodes[0].rate.mean);
  TsvText table;
  table.Words({"taxon1", "taxon2", "taxa", "probability", "mcse", "age", "age_low", "age_high"});
  if (settings.latest_date) table.Words({"date", "date_low", "date_high"});
  if (relaxed) table.Words({"rate", "rate_low", "rate_high"});
  table.EndRow();
  const auto add = [&](const Spread& spread, int digits) {
    table.Numbers({spread.mean, spread.low, spread.high}, digits);
  };
  for (const int node : tree.Preorder()) {
    const NodeSummary& row = summary.nodes[node];
    const int other = tree.IsTip(node) ? node : first_tip[tree.Sibling(tree.first_child[node])];
    table.Words({settings.taxa[first_tip[node]], settings.taxa[other]});
    table.Numbers({1.0 * size[node], row.support.probability});
    table.Numbers({row.support.mcse}, kErrorDigits);
    add(row.age, 7);
    if (settings.latest_date) add(Dates(row.age, *settings.latest_date), kDateDigits);
    if (relaxed) add(row.rate, 7);
    table.EndRow();
  }
  return table.text();
}

std::string ResolutionTable(const TreeSummary& summary, const std::vector<double>& prior) {
  TsvText table;
  table.Words({"inner_nodes", "prior", "posterior"}).EndRow();
  for (size_t nodes = 1; nodes < std::min(prior.size(), summary.inner_nodes.size()); ++nodes) {
    table.Numbers({static_cast<double>(nodes), prior[nodes], summary.inner_nodes[nodes]}).EndRow();
  }
  return table.text();
}

}  // namespace

TreeReport ReportOnTrees(const TreeSample& sample, const ReportSettings& settings, double p) {
  TreeReport report = {.summary = SummarizeTrees(sample, kListed)};
  const TreeSummary& summary = report.summary;
  if (summary.topologies.empty()) return report;  // The sample could not be read.
  Rooting consensus = RootOnOutgroup(ConsensusTopology(summary, p), settings.outgroup);
  if (!consensus.exact) {
    report.notices.emplace_back(
        "The outgroup is not one side of a split in the consensus. The summary trees are rooted on "
        "the edge that comes closest.");
  }
  const Tree trees[] = {std::move(consensus.tree),
                        RootOnOutgroup(summary.mcc, settings.outgroup).tree,
                        RootOnOutgroup(summary.topologies[0].tree, settings.outgroup).tree};
  std::vector<SummaryTree> described = Describe(sample, trees);
  report.consensus = std::move(described[0]);
  report.mcc = std::move(described[1]);
  report.map = std::move(described[2]);
  if (!settings.clades.empty()) {
    std::vector<std::vector<int>> clades;
    clades.reserve(settings.clades.size());
    for (const ReportSettings::Clade& clade : settings.clades) clades.push_back(clade.tips);
    report.clades = CladeFrequencies(sample, clades);
  }
  return report;
}

std::string SummaryNewick(const SummaryTree& tree, const ReportSettings& settings) {
  const std::vector<std::string> tips = NewickLabels(settings.taxa), labels = SupportLabels(tree);
  std::string text;
  AppendNewick(tree.tree, {.tips = tips, .labels = labels, .digits = LengthDigits(tree.tree)},
               text);
  return text + "\n";
}

std::string SummaryNexus(const SummaryTree& tree, std::string_view name,
                         const ReportSettings& settings) {
  const std::vector<std::string> labels = SupportLabels(tree);
  std::vector<std::string> annotations(tree.nodes.size());
  for (int node = 0; node < tree.tree.num_nodes(); ++node) {
    annotations[node] = Annotation(tree.nodes[node], tree.tree.IsTip(node), settings);
  }
  std::string text = NexusTreesHead(settings.taxa);
  AppendNexusTree(name, tree.tree,
                  {.labels = labels, .annotations = annotations, .digits = LengthDigits(tree.tree)},
                  text);
  return text.append(kNexusTreesTail);
}

absl::Status WriteTreeReport(const TreeReport& report, const ReportSettings& settings,
                             const std::filesystem::path& folder) {
  const std::vector<std::string> labels = NewickLabels(settings.taxa);
  std::vector<std::pair<const char*, std::string>> files;
  files.emplace_back("consensus.tre", SummaryNexus(report.consensus, "consensus", settings));
  files.emplace_back("mcc.tre", SummaryNexus(report.mcc, "mcc", settings));
  files.emplace_back("splits.tsv", SplitsTable(report.summary, labels));
  files.emplace_back("topologies.tsv", TopologiesTable(report.summary, labels));
  if (report.mcc.tree.dated()) files.emplace_back("nodes.tsv", NodesTable(report.mcc, settings));
  if (!report.clades.empty()) files.emplace_back("clades.tsv", CladesTable(report, settings));
  if (!settings.inner_nodes_prior.empty()) {
    files.emplace_back("resolution.tsv",
                       ResolutionTable(report.summary, settings.inner_nodes_prior));
  }
  for (const auto& [name, text] : files) RETURN_IF_ERROR(WriteFile(folder / name, text));
  return absl::OkStatus();
}

}  // namespace coppice
