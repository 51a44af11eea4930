#include "core/posterior/posterior.h"

#include "core/mcmc/warm_up.h"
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

}  // namespace
}  // namespace coppice
