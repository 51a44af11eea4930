#include "tests/support/calibration.h"

#include <cmath>

#include "core/mcmc/warm_up.h"

namespace coppice {
namespace {

// The logged numbers, and three that depend on the topology.
std::vector<double> Statistics(const Posterior& posterior) {
  std::vector<double> row;
  posterior.FillRow(row);
  const Tree& tree = posterior.tree();
  std::vector<int> crossings(tree.num_nodes());
  double apart = 0, edges = 0, depth = 0;
  for (const int tip : {0, 1}) {
    for (int node = tip; node != kNone; node = tree.parent[node]) crossings[node] += 1 + tip;
  }
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (crossings[node] == 1 || crossings[node] == 2) {
      apart += tree.length[node];
      edges += tree.length[node] > 0 ? 1 : 0;
    }
    if (tree.rooted && crossings[node] % 2 == 1) ++depth;
  }
  row.insert(row.end(),
             {apart, edges, depth, tree.length[2] * (tree.rate.empty() ? 1 : tree.rate[2])});
  return row;
}

}  // namespace

std::vector<Scenario> CalibrationScenarios() {
  const std::string size = "lognormal(0,0.5)", rate = "lognormal(-2,0.5)";
  return {
      {.name = "uniform"},
      {.name = "kingman", .prior = "kingman", .rate = "0.2"},
      {.name = "polytomy", .prior = "polytomy", .taxa = 8},
      {.name = "rooted_uniform",
       .prior = "rooted-uniform",
       .models = {"Q{-1,1,0;0,-2,2;0.5,0,-0.5}+ROOT{0.6,0.3,0.1}"},
       .taxa = 6,
       .rate = "0.2"},
      {.name = "gtr",
       .models = {"GTR+I+G4"},
       .taxa = 7,
       .rate = "1",
       .branch = "gammadir(4,2,1,1)"},
      {.name = "partitioned",
       .models = {"HKY+G4", "GTR2"},
       .taxa = 7,
       .sites = 60,
       .rate = "1",
       .branch = "gammadir(4,2,2,0.5)"},
      // Warm-up mostly chooses to draw the sites' rates here.
      {.name = "many_taxa",
       .models = {"JC+I+G4"},
       .taxa = 17,
       .sites = 24,
       .rate = "1",
       .branch = "gammadir(8,2,1,1)"},
      {.name = "morphology",
       .models = {"MK{3}+ASC"},
       .taxa = 8,
       .sites = 40,
       .rate = "1",
       .branch = "gamma(2,10)"},
      {.name = "coalescent",
       .prior = "coalescent",
       .models = {"JC"},
       .taxa = 10,
       .rate = rate,
       .tree_parameters = {size},
       .dated_tips = true},
      {.name = "growth",
       .prior = "growth",
       .taxa = 10,
       .rate = rate,
       .tree_parameters = {size, "exp(1)"},
       .dated_tips = true},
      {.name = "skyline",
       .prior = "skyline",
       .taxa = 10,
       .rate = rate,
       .tree_parameters = {size, size, size},
       .dated_tips = true},
      {.name = "yule", .prior = "yule", .taxa = 8, .rate = rate, .tree_parameters = {size}},
      {.name = "birth_death",
       .prior = "birth-death",
       .taxa = 8,
       .tree_parameters = {size, "beta(1,1)", "0.5"}},
      {.name = "relaxed_coalescent",
       .prior = "coalescent",
       .models = {"JC"},
       .taxa = 10,
       .rate = rate,
       .tree_parameters = {size},
       .rate_sd = "exp(3)",
       .dated_tips = true},
      {.name = "relaxed_yule",
       .prior = "yule",
       .taxa = 8,
       .sites = 300,
       .tree_parameters = {size},
       .rate_sd = "exp(2)"},
  };
}

std::map<std::string, double> Calibrate(const Scenario& scenario, int replicates, Phase phase) {
  std::vector<std::string> names;
  std::vector<double> means, spreads;
  for (int replicate = 0; replicate < replicates; ++replicate) {
    Random random(1, scenario.name, {static_cast<uint64_t>(replicate)});
    Model model = ModelOf(scenario);
    const State truth = Simulate(scenario, model, random);
    Ensemble ensemble(model, 1);
    Posterior at_truth(ensemble.target());
    at_truth.Load(truth);
    const std::vector<double> expected = Statistics(at_truth);

    WarmUp warm_up = WarmUp::Start(ensemble, random.Bits(), 4, 30).value();
    warm_up.Finish(ensemble, [] { return false; }).IgnoreError();
    constexpr int kDrawsPerChain = 6, kRanks = 4 * kDrawsPerChain + 1;
    const auto gap = static_cast<int64_t>(2 * warm_up.IterationsPerEffectiveDraw()) + 1;
    std::vector<int> below(expected.size()), tied(expected.size());
    ensemble.Advance(warm_up.chains, warm_up.tuning, phase, 0, gap * kDrawsPerChain,
                     [&](int, int64_t iteration, Posterior& posterior) {
                       if (iteration % gap != 0) return;
                       const std::vector<double> drawn = Statistics(posterior);
                       for (size_t i = 0; i < drawn.size(); ++i) {
                         below[i] += drawn[i] < expected[i] ? 1 : 0;
                         tied[i] += drawn[i] == expected[i] ? 1 : 0;
                       }
                     });

    names = ensemble.target().columns();
    names.insert(names.end(), {"distance", "edges_apart", "depth", "tip_length"});
    means.resize(names.size());
    spreads.resize(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
      // The first two Legendre polynomials of a uniform number have mean 0 and variance 1.
      const double x = 2 * (below[i] + (tied[i] + 1) * random.Uniform()) / kRanks - 1;
      means[i] += std::sqrt(3.0 / replicates) * x;
      spreads[i] += std::sqrt(5.0 / replicates) * (3 * x * x - 1) / 2;
    }
  }
  std::map<std::string, double> scores;
  for (size_t i = 0; i < names.size(); ++i)
    scores[names[i]] = std::max(std::abs(means[i]), std::abs(spreads[i]));
  return scores;
}

}  // namespace coppice
