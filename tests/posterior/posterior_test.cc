#include "core/posterior/posterior.h"

#include "core/mcmc/warm_up.h"
#include "core/moves/regression.h"
#include "gtest/gtest.h"
#include "tests/support/calibration.h"

namespace coppice {
namespace {

// Every move, accepted or rolled back, must leave the cached density equal to a fresh one.
TEST(Posterior, CachedDensityEqualsAFreshOne) {
  for (Scenario scenario : CalibrationScenarios()) {
    for (const int taxa : {3, 4, 40}) {
      scenario.taxa = taxa;
      if (scenario.prior == "skyline" && taxa < 5) continue;
      Random random(2, scenario.name);
      Model model = ModelOf(scenario);
      Simulate(scenario, model, random);
      if (taxa == 40) model.constraints = {{1, 2, 3}, {1, 2, 3, 4, 5, 6}};
      if (taxa == 40 && model.tree_prior.dated())
        model.calibrations = {{"crown", {1, 2, 3}, Distribution::Parse("1+exp(2)").value()}};
      Ensemble ensemble(model, 1);
      WarmUp warm_up = WarmUp::Start(ensemble, 1, 2, 1000).value();
      while (warm_up.stage < 4) warm_up.Step(ensemble);
      Posterior fresh(ensemble.target());
      ensemble.Advance(warm_up.chains, warm_up.tuning, Phase::kFrozen, 0, 30,
                       [&](int, int64_t, Posterior& cached) {
                         fresh.Load(cached.state());
                         ASSERT_NEAR(cached.log_likelihood(), fresh.log_likelihood(), 1e-7)
                             << scenario.name << taxa;
                         ASSERT_NEAR(cached.log_prior(), fresh.log_prior(), 1e-6)
                             << scenario.name << taxa;
                         for (int node = 0; node < fresh.tree().num_nodes(); ++node) {
                           ASSERT_EQ(cached.SplitKey(node), fresh.SplitKey(node));
                           ASSERT_GE(cached.tree().length[node], 0);
                         }
                       });
    }
  }
}

// Twenty states, so that matrices are summed in fours and kept as spares.
TEST(DrawnRates, CachesHoldThroughChangesAndTheirUndoing) {
  const Scenario scenario{.models = {"LG+G4{0.6}"}, .sites = 40, .rate = "1", .branch = "exp(10)"};
  Model model = ModelOf(scenario);
  Random random(7);
  const State state = Simulate(scenario, model, random);
  const Target target(model);
  const SiteBlocks& sites = target.sites(0);
  const DirectedPartials memory(sites, {20, 4}), other_memory(sites, {20, 4});
  DrawnRates cached(sites, memory, nullptr), fresh(sites, other_memory, nullptr);
  for (DrawnRates* drawn : {&cached, &fresh}) {
    Random same(8);
    drawn->Draw(state.tree, target.BuildProcess(state.values, 0), 1, same);
  }
  Tree tree = state.tree;
  for (int step = 0; step < 500; ++step) {
    const int edge = random.Below(tree.num_nodes());
    if (edge == tree.root) continue;
    for (const double length : {0.2 * random.Uniform(), tree.length[edge] * (1 + step % 2)}) {
      cached.partials().EdgeChanges(tree, edge);
      tree.length[edge] = length;
      fresh.partials().EverythingChanges();
      ASSERT_NEAR(cached.partials().AtNode(tree, cached.transitions(), 1, tree.parent[edge]),
                  fresh.partials().AtNode(tree, fresh.transitions(), 1, tree.root), 1e-9);
    }
  }
}

// Over rates drawn on one tree, the mean likelihood ratio of another is their ratio over all rates.
TEST(Posterior, DrawnRatesAverageToTheMixture) {
  for (const std::string name : {"HKY{3}+G4{0.5}", "JC+I{0.4}+G6{2}", "LG+I{0.2}+G4{0.7}"}) {
    const Scenario scenario{
        .models = {name}, .taxa = 6, .sites = 150, .rate = "1", .branch = "gamma(4,50)"};
    Model model = ModelOf(scenario);
    Random random(3, name);
    const State state = Simulate(scenario, model, random);
    const Target target(model);
    Posterior posterior(target);
    posterior.Load(state);
    ASSERT_TRUE(posterior.CanDrawSiteRates());
    const double length = state.tree.length[0], before = posterior.log_likelihood();
    const auto log_ratio = [&](double factor) {
      posterior.SetLength(0, length * factor);
      const double result = posterior.LogRatio(0);
      posterior.RollBack();
      return result;
    };
    const double expected = log_ratio(1.5);
    Regression ratios;
    constexpr int kDraws = 2000;
    for (int draw = 0; draw < kDraws; ++draw) {
      posterior.GivenSiteRates(random, [&] {
        ratios.Add(1, std::exp(log_ratio(1.5) - expected));
        const double slope = (log_ratio(1.0001) - log_ratio(0.9999)) / 0.0002;
        EXPECT_NEAR(posterior.InLength(0, length).slope * length, slope, 1e-4) << name;
      });
    }
    EXPECT_GT(ratios.Variance(), 0.01) << name;
    EXPECT_NEAR(ratios.Mean(), 1, 4 * std::sqrt(ratios.Variance() / kDraws)) << name;
    EXPECT_NEAR(posterior.log_likelihood(), before, 1e-9) << name;
  }
}

TEST(Posterior, DrawsNoRatesForFractionsOfSitesOrUnderAPower) {
  const Scenario scenario{.models = {"JC+G4"}};
  Model model = ModelOf(scenario);
  Random random(4);
  const State state = Simulate(scenario, model, random);
  const auto draws_rates = [&](double power) {
    const Target target(model);
    Posterior posterior(target);
    posterior.Load(state, power);
    return posterior.CanDrawSiteRates();
  };
  EXPECT_TRUE(draws_rates(1));
  EXPECT_FALSE(draws_rates(0.5));
  model.parts[0].patterns.weights[0] += 0.5;
  EXPECT_FALSE(draws_rates(1));
}

}  // namespace
}  // namespace coppice
