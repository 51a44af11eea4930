// The paper's distances and bounds.
#include "core/analysis/theory.h"

#include "bridge.h"

using namespace coppice;
using namespace coppice::r;

// [[Rcpp::export(rng = false)]]
SEXP core_pattern_probs(SEXP spec) {
  const PatternTable table = Value(TabulatePatterns(ReadSpec(spec, DistanceOptions())));
  return Record()
      .Add("pattern", Strings(table.patterns))
      .Column("probability", table.probabilities, std::identity())
      .Column("se", table.standard_errors, std::identity())
      .List();
}

// [[Rcpp::export(rng = false)]]
SEXP core_distances(SEXP spec) {
  Session session;
  const DistanceTable table =
      session.Finish(MeasureDistances(ReadSpec(spec, DistanceOptions()), session.hooks()));
  using Row = const Distances&;
  return Record()
      .Add("exact", table.exact)
      .Column("hellinger", table.rows, [](Row row) { return row.hellinger.value; })
      .Column("hellinger_se", table.rows, [](Row row) { return row.hellinger.standard_error; })
      .Column("kl", table.rows, [](Row row) { return row.kl.value; })
      .Column("kl_se", table.rows, [](Row row) { return row.kl.standard_error; })
      .Column("variation", table.rows, [](Row row) { return row.variation.value; })
      .Column("variation_se", table.rows, [](Row row) { return row.variation.standard_error; })
      .List();
}

// [[Rcpp::export(rng = false)]]
SEXP core_kl_bound(SEXP spec) {
  const std::vector<DivergenceBound> bounds =
      Value(BoundDivergences(ReadSpec(spec, BoundOptions())));
  return Record()
      .Column("f", bounds, &DivergenceBound::f)
      .Column("distance", bounds, &DivergenceBound::distance)
      .Column("log_kl_bound", bounds, &DivergenceBound::log_kl)
      .Column("log_variation_bound", bounds, &DivergenceBound::log_variation)
      .DataFrame();
}

// [[Rcpp::export(rng = false)]]
SEXP core_contraction_bounds(SEXP spec, SEXP log_sites) {
  const ContractionTable table =
      Value(BoundContraction(ReadSpec(spec, BoundOptions()), ReadNumbers(log_sites, "log_sites")));
  using Point = Contraction::Point;
  const Rcpp::List points = Record()
                                .Column("log_sites", table.points, &Point::log_sites)
                                .Column("log_epsilon", table.points, &Point::log_epsilon)
                                .Column("log_zeta", table.points, &Point::log_zeta)
                                .Column("log_f", table.points, &Point::log_f)
                                .Column("log_g", table.points, &Point::log_g)
                                .Column("slack_11", table.points, &Point::entropy)
                                .Column("slack_12", table.points, &Point::remaining_mass)
                                .Column("slack_13", table.points, &Point::prior_mass)
                                .Column("holds", table.points, &Point::holds)
                                .DataFrame();
  const Rcpp::List constants = Record()
                                   .Add("log_sites_needed", table.log_sites_needed)
                                   .Add("n", table.tips)
                                   .Add("m", table.dimension)
                                   .Add("eta", table.constants.eta)
                                   .Add("gamma", table.constants.gamma)
                                   .Add("w", table.constants.w)
                                   .Add("least_stay", table.constants.least_stay)
                                   .Add("log_B", table.log_b)
                                   .Add("log_topologies", table.log_topologies)
                                   .Add("f_tilde", table.f_tilde)
                                   .Add("log_kl_slope", table.log_slope)
                                   .DataFrame();
  return Record().Add("points", points).Add("constants", constants).List();
}
