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
    posterior.Load(chain.state);
    const MoveContext context{posterior,      random,  warm_up.tuning.memory,
                              Phase::kFrozen, nullptr, &warm_up.tuning.counts};
    constexpr int kDraws = 10'000;
    Glider glider;
    Draws glided = ensemble.NoDraws(1), walked = glided;
    std::vector<double> row;
    int accepted = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      if (glider.Propose(context, warm_up.tuning.usual_sd, chain.glide)) ++accepted;
      posterior.FillRow(row);
      glided.runs[0].Append(posterior.tree(), row);
    }
    EXPECT_GT(accepted, kDraws / 4) << scenario.name;
    // Under a wrong force the energy drifts at any step, and warm-up shrinks the step to nothing.
    EXPECT_GT(chain.glide.step, 0.03) << scenario.name;

    warm_up.tuning.counts = {};
    warm_up.tuning.schedule = {.interchanges = false};
    ensemble.Advance({&chain, 1}, warm_up.tuning, Phase::kFrozen, 0, kDraws, walked);
    for (int column = 0; column < std::ssize(walked.columns); ++column) {
      const Precision a = PrecisionOf(glided.Column(column), 1),
                      b = PrecisionOf(walked.Column(column), 1);
      EXPECT_NEAR(a.mean, b.mean, 4 * std::hypot(a.mcse(), b.mcse()))
          << scenario.name << " " << walked.columns[column];
    }
  }
}

}  // namespace
}  // namespace coppice
