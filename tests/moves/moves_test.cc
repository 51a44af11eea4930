#include <cmath>

#include "core/mcmc/warm_up.h"
#include "core/moves/ellipsoid.h"
#include "core/moves/glide.h"
#include "core/summary/ess.h"
#include "gtest/gtest.h"
#include "tests/support/calibration.h"

namespace coppice {
namespace {

TEST(Ellipsoid, FindsTheModeAndCurvatureFromAfar) {
  // The logs of gamma(100) and gamma(400) variables are x and y - x.
  const auto log_density = [](std::span<const double> point) {
    const double a = point[0], b = point[1] - point[0];
    return 100 * (a - std::exp(a)) + 400 * (b - 1 - std::exp(b - 1));
  };
  const Ellipsoid shape = Ellipsoid::AtMode(log_density, {1.5, -0.5});
  ASSERT_FALSE(shape.empty());
  EXPECT_NEAR(shape.mean[0], 0, 0.02);
  EXPECT_NEAR(shape.mean[1], 1, 0.02);
  EXPECT_NEAR(shape.factor[0], 0.1, 0.01);
  EXPECT_NEAR(shape.factor[2], 0.1, 0.01);
  EXPECT_NEAR(shape.factor[3], 0.05, 0.005);
  EXPECT_TRUE(Ellipsoid::AtMode([](std::span<const double>) { return kNaN; }, {0, 0}).empty());
}

// Between the means of a column, in standard errors.
double WorstGap(const Draws& one, const Draws& other) {
  double worst = 0;
  for (int column = 0; column < std::ssize(one.columns); ++column) {
    const Precision a = PrecisionOf(one.Column(column), 1),
                    b = PrecisionOf(other.Column(column), 1);
    if (a.mean != b.mean)
      worst = std::max(worst, std::abs(a.mean - b.mean) / std::hypot(a.mcse(), b.mcse()));
  }
  return worst;
}

// On one topology, glides alone must agree with the other moves.
TEST(Glider, AgreesWithTheOtherMoves) {
  for (Scenario scenario : CalibrationScenarios()) {
    if (scenario.tree_parameters.empty()) continue;
    for (std::string& parameter : scenario.tree_parameters) parameter = "0.7";
    scenario.rate = "lognormal(-2,0.5)";
    Model model = ModelOf(scenario);
    Random random(5, scenario.name);
    Simulate(scenario, model, random);
    model.constraints = {{1, 2}};
    model.calibrations = {{"crown", {1, 2}, Distribution::Parse("gamma(8,6)").value()}};
    Ensemble ensemble(model, 1);
    WarmUp warm_up = WarmUp::Start(ensemble, 1, 4, 200).value();
    ASSERT_TRUE(warm_up.Finish(ensemble, [] { return false; }).ok());

    Chain& chain = warm_up.chains[0];
    Posterior posterior(ensemble.target());
    constexpr int kDraws = 10'000;
    int accepted = 0;
    const auto glide = [&](Phase phase, Glider::Sizes sizes) {
      const MoveContext context{posterior, random,  warm_up.tuning.memory,
                                phase,     nullptr, &warm_up.tuning.counts};
      posterior.Load(chain.state);
      Glider glider;
      Draws draws = ensemble.NoDraws(1);
      std::vector<double> row;
      for (int draw = 0; draw < (phase == Phase::kFrozen ? kDraws : kDraws / 5); ++draw) {
        if (glider.Propose(context, warm_up.tuning.usual_sd, sizes)) ++accepted;
        posterior.FillRow(row);
        draws.runs[0].Append(posterior.tree(), row);
      }
      return draws;
    };
    const Draws glided = glide(Phase::kFrozen, chain.glide);
    EXPECT_GT(accepted, kDraws / 4) << scenario.name;
    const Draws without_hastings = glide(Phase::kClimb, chain.glide);
    // Under a wrong force the energy drifts at any step, and warm-up shrinks the step to nothing.
    EXPECT_GT(chain.glide.step, 0.03) << scenario.name;

    warm_up.tuning.counts = {};
    warm_up.tuning.schedule = {.interchanges = false};
    Draws walked = ensemble.NoDraws(1);
    ensemble.Advance({&chain, 1}, warm_up.tuning, Phase::kFrozen, 0, kDraws, walked);
    EXPECT_LT(WorstGap(glided, walked), 4) << scenario.name;
    EXPECT_GT(WorstGap(without_hastings, walked), 4) << scenario.name;
  }
}

TEST(Sweep, AgreesGivenDrawnRatesAndOverAllOfThem) {
  for (Scenario scenario : CalibrationScenarios()) {
    if (scenario.name != "rooted_uniform" && scenario.name != "partitioned" &&
        scenario.name != "coalescent")
      continue;
    scenario.models[0] += scenario.name == "partitioned" ? "" : "+I{0.2}+G4{0.5}";
    Model model = ModelOf(scenario);
    Random random(6, scenario.name);
    Simulate(scenario, model, random);
    Ensemble ensemble(model, 1);
    WarmUp warm_up = WarmUp::Start(ensemble, 1, 4, 100).value();
    ASSERT_TRUE(warm_up.Finish(ensemble, [] { return false; }).ok());
    const auto run = [&](int given_rates) {
      warm_up.tuning.schedule = {.regrafts = 2, .hops = 4, .given_rates = given_rates};
      Draws draws = ensemble.NoDraws(1);
      ensemble.Advance({warm_up.chains.data(), 1}, warm_up.tuning, Phase::kFrozen, 0, 8000, draws);
      return draws;
    };
    const Draws given = run(2);
    EXPECT_LT(WorstGap(given, run(0)), 4) << scenario.name;
  }
}

}  // namespace
}  // namespace coppice
