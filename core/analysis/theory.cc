#include "core/analysis/theory.h"

#include <cmath>

#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/analysis/simulation_truth.h"
#include "core/base/status.h"
#include "core/math/elementary.h"

namespace coppice {
namespace {

// Numbers of patterns.
constexpr double kEnumeratedByDefault = 1 << 20;
constexpr double kMaxListed = 1 << 22;
constexpr double kMaxSummed = 1 << 30;

constexpr std::string_view kDefaultModel = "JC2";
constexpr Option kModelOption = {"model", Option::Type::kText, "MODEL",
                                 "Model with a value for every parameter", kDefaultModel};

constexpr Option kDistanceOptions[] = {
    kModelOption,
    kTrueParamOption,
    {"method", Option::Type::kChoice, "auto|exact|simulate", "How to sum over patterns", "auto"},
    {"sites", Option::Type::kCount, "N", "Sites to simulate on each tree", "100000"},
    kSeedOption,
};

constexpr Option kBoundOptions[] = {
    kModelOption,
    kTrueParamOption,
    {"prior", Option::Type::kChoice, "uniform|kingman", "Tree prior", "uniform"},
    {"C", Option::Type::kPositive, "X", "The constant of the theorem", "1"},
    {"beta", Option::Type::kPositive, "X", "The rate's extra power of log k, above 1", "2"},
    {"delta", Option::Type::kPositive, "X", "The margin on the longest branch", "1"},
};

absl::StatusOr<Truth> TruthOf(const Spec& spec, const std::string& prior) {
  ASSIGN_OR_RETURN(std::vector<Truth> truths,
                   Truth::Resolve(spec, {&prior, 1}, {kDefaultModel, "exp(1)"}));
  return std::move(truths[0]);
}

// The tree with its tips numbered as in `taxa`, and its lengths multiplied.
absl::StatusOr<Tree> OnTaxa(const Spec::LabelledTree& given, std::span<const std::string> taxa,
                            const TaxonIndex& index, double scale) {
  const Tree& tree = given.tree;
  if (given.labels.size() != taxa.size()) {
    return BadInput("The trees must have the same tips, but one has ", taxa.size(), " and another ",
                    given.labels.size(), ".");
  }
  Tree result(tree.num_tips, tree.rooted);
  std::vector<int> number(tree.num_nodes());
  std::vector<bool> seen(tree.num_tips);
  for (const int node : tree.Preorder()) {
    if (tree.IsTip(node)) {
      const absl::StatusOr<int> tip = index.Match(given.labels[node]);
      if (!tip.ok()) return BadInput("The trees must have the same tips: ", tip.status().message());
      if (seen[*tip]) return BadInput(Quoted(taxa[*tip]), " is in a tree twice.");
      seen[*tip] = true;
      number[node] = *tip;
    } else {
      number[node] = result.AddNode();
    }
    if (node == tree.root) continue;
    const double length = scale * tree.length[node];
    if (!(length >= 0 && length < kInfinity)) {
      return BadInput("Every branch needs a finite length that is not negative, but one ",
                      std::isnan(length) ? "has none" : Concat("has ", tree.length[node]), ".");
    }
    result.Attach(number[node], number[tree.parent[node]]);
    result.length[number[node]] = length;
  }
  result.root = number[tree.root];
  return result;
}

// The first tree and, if `compared`, one or more others.
absl::StatusOr<std::vector<Tree>> TreesOf(const Spec& spec, const Truth& truth, double scale,
                                          bool compared) {
  if (compared ? spec.trees.size() < 2 : spec.trees.size() != 1) {
    return BadInput(compared ? "There is no second tree." : "This takes exactly one tree.");
  }
  const std::vector<std::string>& taxa = spec.trees[0].labels;
  if (taxa.size() < 2) return BadInput("A tree needs at least two tips.");
  const TaxonIndex index(taxa);
  std::vector<Tree> trees;
  for (const Spec::LabelledTree& given : spec.trees) {
    if (!truth.process.reversible && !given.tree.rooted) {
      return BadInput("The model ", truth.substitution.ToString(),
                      " is not reversible from its root ",
                      "distribution, so it needs rooted trees.");
    }
    ASSIGN_OR_RETURN(trees.emplace_back(), OnTaxa(given, taxa, index, scale));
  }
  return trees;
}

absl::StatusOr<Summation> SummationOf(const Options& options, int states, int tips, double limit) {
  double patterns = 1;
  for (int tip = 0; tip < tips; ++tip) patterns *= states;
  const std::string& method = options.Text("method");
  if (method == "exact" && patterns > limit) {
    return BadInput("There are ", states, "^", tips, " patterns, over the limit of ",
                    static_cast<int64_t>(limit),
                    " that can be enumerated here. Use --method simulate.");
  }
  if (method == "exact" || (method == "auto" && patterns <= kEnumeratedByDefault))
    return Summation{};
  if (options.Count("sites") < 100)
    return BadInput("--sites must be at least 100, to give a standard error.");
  return Summation{options.Count("sites"), options.Seed()};
}

struct Setting {
  RateConstants constants;
  std::vector<Coordinates> trees;
  double lambda = 1;
};

absl::StatusOr<Setting> SettingOf(const Spec& spec, bool compared) {
  ASSIGN_OR_RETURN(const Truth truth, TruthOf(spec, spec.options.Text("prior")));
  RETURN_IF_ERROR(truth.CheckRooting());
  Setting setting;
  ASSIGN_OR_RETURN(setting.constants, RateConstants::Of(truth.process, truth.rate.value_or(1)));
  if (!truth.prior.dated()) {
    const Distribution& length = truth.prior.branch.distribution();
    if (!truth.prior.branch.independent() || length.kind() != Distribution::Kind::kExp ||
        length.offset() != 0) {
      return BadInput("The bounds are for exponential branch lengths, as in branch=exp(10).");
    }
    setting.lambda = length.arguments()[0];
  }
  ASSIGN_OR_RETURN(const std::vector<Tree> trees, TreesOf(spec, truth, 1, compared));
  for (const Tree& tree : trees) {
    ASSIGN_OR_RETURN(setting.trees.emplace_back(), Coordinates::Of(tree, truth.prior.dated()));
  }
  return setting;
}

}  // namespace

OptionTable DistanceOptions() { return kDistanceOptions; }
OptionTable BoundOptions() { return kBoundOptions; }

absl::StatusOr<PatternTable> TabulatePatterns(const Spec& spec) {
  ASSIGN_OR_RETURN(const Truth truth, TruthOf(spec, "kingman"));
  ASSIGN_OR_RETURN(const std::vector<Tree> trees,
                   TreesOf(spec, truth, truth.rate.value_or(1), false));
  const int tips = trees[0].num_tips;
  ASSIGN_OR_RETURN(const Summation summation,
                   SummationOf(spec.options, truth.process.num_states, tips, kMaxListed));
  const auto sites = static_cast<double>(summation.sites);
  RETURN_IF_ERROR(truth.CheckSize(tips, sites));
  ASSIGN_OR_RETURN(const Patterns patterns,
                   PatternProbabilities(trees[0], truth.process, summation));
  PatternTable table{.probabilities = patterns.weights};
  for (int pattern = 0; pattern < patterns.size(); ++pattern) {
    std::string& text = table.patterns.emplace_back();
    for (const uint8_t state : patterns.Column(pattern)) text += truth.alphabet.symbols[state];
    const double p = patterns.weights[pattern];
    if (sites > 0) table.standard_errors.push_back(std::sqrt(p * (1 - p) / sites));
  }
  return table;
}

absl::StatusOr<DistanceTable> MeasureDistances(const Spec& spec, const Hooks& hooks) {
  ASSIGN_OR_RETURN(const Truth truth, TruthOf(spec, "kingman"));
  ASSIGN_OR_RETURN(const std::vector<Tree> trees,
                   TreesOf(spec, truth, truth.rate.value_or(1), true));
  ASSIGN_OR_RETURN(const Summation summation, SummationOf(spec.options, truth.process.num_states,
                                                          trees[0].num_tips, kMaxSummed));
  DistanceTable table{.exact = summation.sites == 0};
  ASSIGN_OR_RETURN(table.rows, DistancesFrom(trees[0], std::span(trees).subspan(1), truth.process,
                                             summation, hooks.interrupted));
  return table;
}

absl::StatusOr<std::vector<DivergenceBound>> BoundDivergences(const Spec& spec) {
  ASSIGN_OR_RETURN(const Setting setting, SettingOf(spec, true));
  std::vector<DivergenceBound> bounds;
  for (const Coordinates& other : std::span(setting.trees).subspan(1)) {
    ASSIGN_OR_RETURN(bounds.emplace_back(),
                     BoundDivergence(setting.trees[0], other, setting.constants));
  }
  return bounds;
}

absl::StatusOr<ContractionTable> BoundContraction(const Spec& spec, std::vector<double> log_sites) {
  ASSIGN_OR_RETURN(const Setting setting, SettingOf(spec, false));
  const Contraction::Choice choice{spec.options.Number("C"), spec.options.Number("beta"),
                                   spec.options.Number("delta"), setting.lambda};
  if (choice.beta <= 1) return BadInput("--beta must be above 1, as the corollaries assume.");
  if (choice.c > 1e50) return BadInput("--C must be at most 1e50.");
  const Coordinates& truth = setting.trees[0];
  const Contraction contraction(truth, setting.constants, choice);
  ContractionTable table{.constants = setting.constants,
                         .tips = truth.tips,
                         .dimension = static_cast<int>(truth.x.size()),
                         .log_b = setting.constants.LogB(truth.tips),
                         .log_topologies = contraction.log_topologies(),
                         .f_tilde = contraction.f_tilde(),
                         .log_slope = setting.constants.LogSlope(truth.tips, contraction.f_tilde()),
                         .log_sites_needed = contraction.LogSitesNeeded()};
  if (log_sites.empty()) log_sites = {std::min(table.log_sites_needed, Contraction::kMaxLogSites)};
  for (const double value : log_sites) {
    if (!(value > 0 && value <= Contraction::kMaxLogSites)) {
      return BadInput(
          "--log-sites is the natural log of the number of sites, and must be above 0 and at most ",
          Contraction::kMaxLogSites, ".");
    }
    table.points.push_back(contraction.At(value));
  }
  return table;
}

}  // namespace coppice
