// What can be asked of a fit's draws, or of any trees on the same tips.

#include <algorithm>

#include "bridge.h"
#include "core/io/tree_writer.h"
#include "core/summary/parameters.h"
#include "core/summary/summary_tree.h"
#include "core/summary/tree_summary.h"
#include "core/summary/views.h"

using namespace coppice;
using namespace coppice::r;

namespace {

// A `coppice_fit`, or a list of runs that are each a list of `phylo`.
struct Sample {
  explicit Sample(SEXP x) {
    if (Rf_inherits(x, "coppice_fit")) {
      Fit fit = ReadFit(x);
      taxa = std::move(fit.description.taxa);
      draws = std::move(fit.draws);
    } else {
      ReadRuns(x);
    }
    if (draws.runs.empty() || draws.runs[0].size() == 0) {
      Refuse("fit", "has no draws: it stopped in warm-up. Go on with extend_run().");
    }
    trees = SampleOf(draws);
  }
  Sample(const Sample&) = delete;

  // Rooted only if every tree is.
  void ReadRuns(const Rcpp::List& runs) {
    for (SEXP run : runs) {
      if (TYPEOF(run) != VECSXP || Rf_xlength(run) == 0) Refuse("fit", "has no trees.");
      if (taxa.empty()) taxa = ReadPhylo(VECTOR_ELT(run, 0), "fit").labels;
    }
    if (!AppendRuns(runs, true)) AppendRuns(runs, false);
  }

  // Gives up at the first tree that should be rooted and is not.
  bool AppendRuns(const Rcpp::List& runs, bool rooted) {
    PhyloReader read(taxa, "fit");
    draws.runs.clear();
    for (SEXP run : runs) {
      draws.runs.emplace_back();
      for (R_xlen_t i = 0; i < Rf_xlength(run); ++i) {
        Tree tree = read(VECTOR_ELT(run, i));
        if (rooted && !tree.rooted) return false;
        tree.rooted = rooted;
        draws.runs.back().Append(tree, {});
        if (i % 1024 == 1023) Rcpp::checkUserInterrupt();
      }
    }
    return true;
  }

  // A user's tree. Its lengths are set aside, as an edge of length zero would count as absent.
  Tree Topology(SEXP phylo) const {
    Tree tree = PhyloReader(taxa, "tree")(phylo);
    if (trees.rooted && !tree.rooted) {
      Refuse("tree", "must be rooted, as the sampled trees are. See ape::root().");
    }
    std::ranges::fill(tree.length, 1);
    return tree;
  }

  // Draws are numbered from 1, run after run.
  void GetTree(double number, Tree& tree) const {
    if (!(number >= 1 && number <= static_cast<double>(trees.size()))) {
      Refuse("draws", "must be between 1 and ", trees.size(), ".");
    }
    int draw = static_cast<int>(number) - 1;
    const RunDraws* run = draws.runs.data();
    while (draw >= run->size()) draw -= run++->size();
    run->GetTree(draw, tree);
  }

  std::vector<std::string> taxa;
  Draws draws;
  TreeSample trees;
};

template <typename Rows, typename Get>
Record& AddFrequencies(Record& table, const Rows& rows, Get get, const char* name = "probability") {
  const auto of = [&](const auto& row) -> const Frequency& { return std::invoke(get, row); };
  return table.Column(name, rows, [&](const auto& row) { return of(row).probability; })
      .Column("mcse", rows, [&](const auto& row) { return of(row).mcse; })
      .Column("ess", rows, [&](const auto& row) { return of(row).ess; })
      .Column("count", rows, [&](const auto& row) { return static_cast<int>(of(row).count); });
}

template <typename Row>
void AddSpreads(Record& table, const std::string& name, const std::string& prefix,
                const std::vector<Row>& rows, Spread Row::* spread) {
  table.Column(name.c_str(), rows, [&](const Row& row) { return (row.*spread).mean; })
      .Column((prefix + "lower").c_str(), rows, [&](const Row& row) { return (row.*spread).low; })
      .Column((prefix + "upper").c_str(), rows, [&](const Row& row) { return (row.*spread).high; });
}

Rcpp::List FrequencyTable(const std::vector<Frequency>& frequencies) {
  Record table;
  return AddFrequencies(table, frequencies, std::identity()).DataFrame();
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_tree_draws(SEXP fit, SEXP draws) {
  const Sample sample(fit);
  const std::vector<double> numbers = ReadNumbers(draws, "draws");
  Rcpp::List trees(numbers.size());
  PhyloMaker make;
  Tree tree;
  for (R_xlen_t i = 0; i < trees.size(); ++i) {
    sample.GetTree(numbers[i], tree);
    SET_VECTOR_ELT(trees, i, make(tree));
  }
  return MultiPhylo(trees, sample.taxa);
}

// [[Rcpp::export(rng = false)]]
SEXP core_parameter_draws(SEXP fit) {
  const Sample sample(fit);
  Record table;
  int column = 0;
  for (const std::string& name : sample.draws.columns) {
    table.Add(name.c_str(), Rcpp::wrap(sample.draws.Column(column++)));
  }
  return table.DataFrame();
}

// [[Rcpp::export(rng = false)]]
SEXP core_parameter_table(SEXP fit) {
  const std::vector<ParameterSummary> rows = SummarizeParameters(Sample(fit).draws);
  Record table;
  table.Column("parameter", rows, &ParameterSummary::name);
  AddSpreads(table, "mean", "", rows, &ParameterSummary::spread);
  return table.Column("median", rows, &ParameterSummary::median)
      .Column("sd", rows, &ParameterSummary::sd)
      .Column("mcse", rows, &ParameterSummary::mcse)
      .Column("ess", rows, &ParameterSummary::ess)
      .Column("rhat", rows, &ParameterSummary::rhat)
      .DataFrame();
}

// [[Rcpp::export(rng = false)]]
SEXP core_splits(SEXP fit, double min_probability) {
  const Sample sample(fit);
  const std::vector<SplitSummary> splits =
      SummarizeTrees(sample.trees, {.min_probability = min_probability}).splits;
  Record table;
  AddFrequencies(table, splits, &SplitSummary::frequency);
  table.Column("length", splits, &SplitSummary::mean_length);
  for (int run = 0; run < sample.trees.num_runs(); ++run) {
    table.Column(Concat("run", run + 1).c_str(), splits,
                 [&](const SplitSummary& split) { return split.frequency.by_run[run]; });
  }
  const Rcpp::CharacterVector taxa = Strings(sample.taxa);
  Rcpp::List sides(splits.size());
  for (R_xlen_t i = 0; i < sides.size(); ++i) {
    SEXP side = SET_VECTOR_ELT(sides, i, Rf_allocVector(STRSXP, std::ssize(splits[i].tips)));
    R_xlen_t place = 0;
    for (const int tip : splits[i].tips) SET_STRING_ELT(side, place++, STRING_ELT(taxa, tip));
  }
  return table.Add("taxa", sides).DataFrame();
}

// The most probable topologies, up to `level` of the probability, as a table and as trees.
// [[Rcpp::export(rng = false)]]
SEXP core_topologies(SEXP fit, double level, double min_probability) {
  const Sample sample(fit);
  // All topologies can be had without the cost of listing all splits.
  const SummaryLimits all = {.min_probability = 1,
                             .min_topologies = static_cast<int>(sample.trees.size())};
  TreeSummary summary = SummarizeTrees(
      sample.trees, min_probability > 0 ? SummaryLimits{.min_probability = min_probability} : all);
  std::vector<TopologySummary>& rows = summary.topologies;
  rows.resize(std::min<size_t>(rows.size(), summary.CredibleSetSize(level)));
  const std::vector<std::string> labels = NewickLabels(sample.taxa);
  Record table;
  AddFrequencies(table, rows, &TopologySummary::frequency);
  table.Column("newick", rows, [&](const TopologySummary& row) {
    std::string text;
    AppendNewick(row.tree, {.tips = labels, .lengths = false}, text);
    return text;
  });
  Rcpp::List trees(rows.size());
  PhyloMaker make;
  for (R_xlen_t i = 0; i < trees.size(); ++i) {
    std::ranges::fill(rows[i].tree.length, kNaN);
    SET_VECTOR_ELT(trees, i, make(rows[i].tree));
  }
  return Record()
      .Add("table", table.DataFrame())
      .Add("trees", MultiPhylo(trees, sample.taxa))
      .List();
}

// [[Rcpp::export(rng = false)]]
SEXP core_inner_nodes(SEXP fit) {
  return Rcpp::wrap(SummarizeTrees(Sample(fit).trees, {.min_probability = 1}).inner_nodes);
}

// `kind` is "consensus", "mcc" or "map".
// [[Rcpp::export(rng = false)]]
SEXP core_summary_tree(SEXP fit, SEXP kind, double p, SEXP outgroup) {
  const Sample sample(fit);
  const std::vector<int> tips =
      MatchTaxa(ReadStrings(outgroup, "outgroup"), sample.taxa, "outgroup");
  if (tips.size() == sample.taxa.size()) Refuse("outgroup", "must leave out at least one taxon.");
  if (sample.trees.rooted && !tips.empty()) {
    Refuse("outgroup", "cannot move the root of rooted trees. ",
           Rf_inherits(fit, "coppice_fit") ? "Give it to sample_trees() to constrain the root."
                                           : "If their roots mean nothing, use ape::unroot().");
  }
  const TreeSummary summary = SummarizeTrees(sample.trees, {.min_probability = 0.5});
  const std::string name = ReadString(kind, "kind");
  const Rooting rooting = RootOnOutgroup(name == "mcc"   ? summary.mcc
                                         : name == "map" ? summary.topologies[0].tree
                                                         : ConsensusTopology(summary, p),
                                         tips);
  if (!rooting.exact) {
    Notify("The outgroup is not a split of this tree, which was rooted on the nearest one.");
  }
  const SummaryTree described = Describe(sample.trees, {&rooting.tree, 1})[0];
  std::vector<double> support;
  for (const int node : described.tree.Preorder()) {
    if (!described.tree.IsTip(node)) support.push_back(described.nodes[node].support.probability);
  }
  return Record()
      .Add("tree", Phylo(described.tree, sample.taxa))
      .Add("support", Rcpp::wrap(support))
      .List();
}

// A row for each node of `tree`, in ape's numbering.
// [[Rcpp::export(rng = false)]]
SEXP core_node_table(SEXP fit, SEXP tree) {
  const Sample sample(fit);
  const Tree topology = sample.Topology(tree);
  const std::vector<NodeSummary> nodes = Describe(sample.trees, {&topology, 1}, true)[0].nodes;
  std::vector<NodeSummary> rows = nodes;
  std::ranges::transform(MatchTaxa(ReadPhylo(tree, "tree").labels, sample.taxa, "tree"),
                         rows.begin(), [&](int taxon) { return nodes[taxon]; });
  Record table;
  AddFrequencies(table, rows, &NodeSummary::support, "support");
  AddSpreads(table, "length", "length_", rows, &NodeSummary::length);
  AddSpreads(table, "age", "age_", rows, &NodeSummary::age);
  AddSpreads(table, "rate", "rate_", rows, &NodeSummary::rate);
  return table.DataFrame();
}

// [[Rcpp::export(rng = false)]]
SEXP core_tree_support(SEXP fit, const Rcpp::List& trees) {
  const Sample sample(fit);
  std::vector<Frequency> frequencies;
  for (SEXP phylo : trees) {
    Tree tree = sample.Topology(phylo);
    tree.rooted = sample.trees.rooted;
    frequencies.push_back(TopologyFrequency(sample.trees, tree));
    Rcpp::checkUserInterrupt();
  }
  return FrequencyTable(frequencies);
}

// [[Rcpp::export(rng = false)]]
SEXP core_clade_probs(SEXP fit, const Rcpp::List& clades) {
  const Sample sample(fit);
  std::vector<std::vector<int>> sets;
  for (SEXP clade : clades) {
    sets.push_back(MatchTaxa(ReadStrings(clade, "taxa"), sample.taxa, "taxa"));
    if (sets.back().empty()) Refuse("taxa", "must name at least one taxon.");
  }
  return FrequencyTable(CladeFrequencies(sample.trees, sets));
}

// [[Rcpp::export(rng = false)]]
SEXP core_skyline(SEXP fit) {
  const std::vector<SkylinePoint> points = PopulationThroughTime(Sample(fit).draws);
  Record table;
  table.Column("age", points, &SkylinePoint::age).Column("median", points, &SkylinePoint::median);
  AddSpreads(table, "mean", "", points, &SkylinePoint::size);
  return table.DataFrame();
}

// The Robinson-Foulds distances between the given draws.
// [[Rcpp::export(rng = false)]]
SEXP core_tree_distances(SEXP fit, SEXP draws) {
  const Sample sample(fit);
  std::vector<Tree> trees;
  for (const double draw : ReadNumbers(draws, "draws")) sample.GetTree(draw, trees.emplace_back());
  return Rcpp::wrap(RobinsonFoulds(trees));
}
