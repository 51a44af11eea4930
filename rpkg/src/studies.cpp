// Simulation, studies and the sites that a tree needs.

#include <cmath>

#include "bridge.h"
#include "core/analysis/simulation.h"
#include "core/analysis/sites_needed.h"
#include "core/analysis/study.h"

using namespace coppice;
using namespace coppice::r;

namespace {

// Whole numbers from 1 to `limit`, each less `shift`.
std::vector<int> ReadCounts(SEXP value, std::string_view argument, int limit, int shift = 0) {
  std::vector<int> counts;
  for (const double number : ReadNumbers(value, argument)) {
    if (!(number >= 1 && number <= limit) || number != std::floor(number)) {
      Refuse(argument, "must be whole numbers from 1 to ", limit, ".");
    }
    counts.push_back(static_cast<int>(number) - shift);
  }
  return counts;
}

Study Plan(SEXP spec) { return Value(Study::Plan(ReadSpec(spec, StudyOptions()))); }

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_simulate_tree(SEXP spec) {
  const Spec::LabelledTree drawn = Value(SimulateTree(ReadSpec(spec, SimulateOptions())));
  return Phylo(drawn.tree, drawn.labels);
}

// [[Rcpp::export(rng = false)]]
SEXP core_simulate_sites(SEXP spec) {
  Session session;
  return PhyDat(
      session.Finish(Simulate(ReadSpec(spec, SimulateOptions()), session.hooks())).alignment);
}

// [[Rcpp::export(rng = false)]]
SEXP core_grow_trees(SEXP spec, SEXP taxa) {
  Session session;
  const std::vector<Simulation> stages = session.Finish(GrowTrees(
      ReadSpec(spec, SimulateOptions()), ReadCounts(taxa, "taxa", kMaxTaxa), session.hooks()));
  Rcpp::List trees(stages.size()), sites(stages.size());
  for (R_xlen_t i = 0; i < trees.size(); ++i) {
    trees[i] = Phylo(stages[i].tree.tree, stages[i].tree.labels);
    if (stages[i].alignment.num_taxa() > 0) sites[i] = PhyDat(stages[i].alignment);
  }
  return Record().Add("trees", trees).Add("sites", sites).List();
}

// The provenance of a study, and the cells of its shard with their numbers from 1.
// [[Rcpp::export(rng = false)]]
SEXP core_plan_study(SEXP spec) {
  const Study study = Plan(spec);
  const std::vector<int> numbers = study.ShardCells();
  std::vector<StudyCell> cells;
  cells.reserve(numbers.size());
  for (const int number : numbers) cells.push_back(study.Cell(number));
  const Rcpp::List table = Record()
                               .Column("prior", cells,
                                       [](const StudyCell& cell) {
                                         return std::string(TreePrior{.kind = cell.prior}.name());
                                       })
                               .Column("n", cells, &StudyCell::n)
                               .Column("mu", cells, &StudyCell::mu)
                               .Column("k", cells, &StudyCell::k)
                               .Column("replicate", cells, &StudyCell::replicate)
                               .DataFrame();
  return Record()
      .Add("cells", table)
      .Column("numbers", numbers, [](int number) { return number + 1; })
      .Add("provenance", Strings(study.provenance()))
      .List();
}

// The results of the numbered cells, and for each its log-likelihoods by run, if it is traced.
// [[Rcpp::export(rng = false)]]
SEXP core_run_study(SEXP spec, SEXP numbers, SEXP traced, SEXP progress) {
  Session session(progress);
  const Study study = Plan(spec);
  using Row = const StudyRow&;
  const std::vector<StudyRow> rows =
      session.Finish(study.Run(ReadCounts(numbers, "cells", study.size(), 1), session.hooks(),
                               ReadCounts(traced, "trace", study.size(), 1)));
  const auto or_na = [](double value) { return std::isnan(value) ? NA_REAL : value; };
  return Record()
      .Column("support", rows, [](Row row) { return row.support.probability; })
      .Column("mcse", rows, [](Row row) { return row.support.mcse; })
      .Column("converged", rows, &StudyRow::converged)
      .Column("ranked_support", rows, [&](Row row) { return or_na(row.ranked.probability); })
      .Column("ranked_mcse", rows, [&](Row row) { return or_na(row.ranked.mcse); })
      .Column("traces", rows, &StudyRow::log_likelihood)
      .DataFrame();
}

// The text of a study's file, from results of core_run_study().
// [[Rcpp::export(rng = false)]]
SEXP core_study_text(SEXP spec, SEXP numbers, SEXP results) {
  const Study study = Plan(spec);
  std::vector<StudyRow> rows;
  for (const int number : ReadCounts(numbers, "cells", study.size(), 1)) {
    rows.push_back({.cell = study.Cell(number)});
  }
  const auto fill = [&](const char* name, void (*set)(StudyRow&, double)) {
    const Rcpp::NumericVector values(Field(results, name));
    if (values.size() != rows.size()) Refuse(name, "must have a value for each cell.");
    for (R_xlen_t i = 0; i < values.size(); ++i) set(rows[i], values[i]);
  };
  fill("support", [](StudyRow& row, double value) { row.support.probability = value; });
  fill("mcse", [](StudyRow& row, double value) { row.support.mcse = value; });
  fill("converged", [](StudyRow& row, double value) { row.converged = value != 0; });
  fill("ranked_support", [](StudyRow& row, double value) { row.ranked.probability = value; });
  fill("ranked_mcse", [](StudyRow& row, double value) { row.ranked.mcse = value; });
  return String(study.Csv(rows));
}

// [[Rcpp::export(rng = false)]]
SEXP core_sites_needed(SEXP spec, SEXP progress) {
  Session session(progress);
  using Point = SitesNeeded::Point;
  const SitesNeeded needed =
      session.Finish(EstimateSitesNeeded(ReadSpec(spec, SitesNeededOptions()), session.hooks()));
  const Rcpp::List estimate = Record()
                                  .Add("sites", needed.sites)
                                  .Add("lower", needed.lower)
                                  .Add("upper", needed.upper)
                                  .Add("support", needed.target)
                                  .Add("model", needed.model)
                                  .Add("prior", needed.prior)
                                  .DataFrame();
  const Rcpp::List curve = Record()
                               .Column("sites", needed.curve, &Point::sites)
                               .Column("support", needed.curve, &Point::support)
                               .Column("se", needed.curve, &Point::standard_error)
                               .Column("unconverged", needed.curve, &Point::unconverged)
                               .DataFrame();
  return Record().Add("estimate", estimate).Add("curve", curve).List();
}
