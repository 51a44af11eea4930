#include "core/mcmc/sampler.h"

#include <numeric>

#include "core/summary/ess.h"
#include "gtest/gtest.h"
#include "tests/support/calibration.h"

namespace coppice {
namespace {

Draws Sample(const Model& model) {
  Sampler sampler = Sampler::Start(model, {.seed = 1, .ess = 4000}, 1).value();
  while (!sampler.finished()) sampler.Step();
  EXPECT_TRUE(sampler.last_verdict().converged) << sampler.last_verdict().message;
  return sampler.draws();
}

void ExpectMean(const Draws& draws, const std::string& name, double mean) {
  const auto column = std::ranges::find(draws.columns, name) - draws.columns.begin();
  ASSERT_LT(column, std::ssize(draws.columns)) << name;
  const Precision found = PrecisionOf(draws.Column(static_cast<int>(column)), 2);
  EXPECT_NEAR(found.mean, mean, 4 * found.mcse()) << name;
}

// The sum of 1 / i for i from `first` to `last`.
double Harmonic(int first, int last) {
  double sum = 0;
  for (int i = first; i <= last; ++i) sum += 1.0 / i;
  return sum;
}

Model WithoutData(Scenario scenario) {
  scenario.models.clear();
  return ModelOf(scenario);
}

TEST(WithoutData, TheCoalescentHasItsMoments) {
  for (const char* prior : {"coalescent", "skyline"}) {
    for (const char* rate_sd : {"", "exp(3)"}) {
      const int sizes = prior[0] == 's' ? 3 : 1;
      const Draws draws =
          Sample(WithoutData({.prior = prior,
                              .taxa = 10,
                              .rate = "gamma(4,8)",
                              .tree_parameters = {static_cast<size_t>(sizes), "gamma(6,2)"},
                              .rate_sd = rate_sd}));
      ExpectMean(draws, "tree0", 3);
      ExpectMean(draws, "rate", 0.5);
      ExpectMean(draws, "root_age", 3 * 2 * (1 - 1.0 / 10));
      ExpectMean(draws, "tree_length", 3 * 2 * Harmonic(1, 9));
      if (rate_sd[0] != 0) ExpectMean(draws, "rate_sd", 1.0 / 3);
    }
  }
}

TEST(WithoutData, YuleHasItsMoments) {
  const Draws draws =
      Sample(WithoutData({.prior = "yule", .taxa = 9, .tree_parameters = {"gamma(6,2)"}}));
  ExpectMean(draws, "tree0", 3);
  // With i lineages the wait has mean 1 / (i birth_rate), and 1 / birth_rate has mean 2 / 5.
  ExpectMean(draws, "root_age", 0.4 * Harmonic(2, 9));
  ExpectMean(draws, "tree_length", 0.4 * 8);
}

TEST(WithoutData, ACalibrationMultipliesTheTreePrior) {
  // Two tips under Kingman's prior: exp(-t) times the gamma(3, 2) density is a gamma(3, 3).
  Model model = WithoutData({.prior = "kingman", .taxa = 2});
  model.calibrations = {{"root", {0, 1}, Distribution::Parse("gamma(3,2)").value()}};
  ExpectMean(Sample(model), "age.root", 1);
}

TEST(WithoutData, ATipKeepsThePriorOnItsAge) {
  // Two tips meet at rate 1 once both exist, so the tree prior does not weigh their ages.
  Model model = WithoutData({.prior = "kingman", .taxa = 2});
  model.tip_ages = {0, 2};
  model.calibrations = {{"old", {1}, Distribution::Parse("uniform(1,4)").value()}};
  const Draws draws = Sample(model);
  ExpectMean(draws, "age.old", 2.5);
  ExpectMean(draws, "root_age", 3.5);
}

TEST(WithoutData, ATipStretchesWithTheTree) {
  Model model = WithoutData(
      {.prior = "coalescent", .taxa = 2, .rate = "gamma(4,8)", .tree_parameters = {"gamma(6,2)"}});
  model.tip_ages = {0, 2};
  model.calibrations = {{"old", {1}, Distribution::Parse("gamma(2,1)").value()}};
  const Draws draws = Sample(model);
  ExpectMean(draws, "age.old", 2);
  ExpectMean(draws, "root_age", 2 + 3);
  ExpectMean(draws, "rate", 0.5);
}

TEST(Sampler, StopsSoonWhenItsTargetIsLowered) {
  const Model model = WithoutData({.taxa = 6});
  Sampler sampler = Sampler::Start(model, {.seed = 1, .ess = 1e7}, 1).value();
  while (sampler.warming_up()) sampler.Step();
  sampler.Extend(100);
  for (int step = 0; step < 12; ++step) sampler.Step();
  EXPECT_TRUE(sampler.finished());
}

// With this many sites, whole trees all but replace sweeps.
TEST(Sampler, WarmUpEndsWhenSweepsAreHardlyNeeded) {
  const Scenario scenario{.prior = "kingman", .taxa = 16, .sites = 100'000, .rate = "0.05"};
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    Model model = ModelOf(scenario);
    Random random(seed);
    Simulate(scenario, model, random);
    Sampler sampler = Sampler::Start(model, {.seed = seed, .ess = 3000}, 1).value();
    for (int step = 0; step < 100; ++step) sampler.Step();
    EXPECT_TRUE(sampler.finished()) << seed;
  }
}

TEST(WithoutData, AConstraintLeavesTheOtherTopologiesEquallyLikely) {
  Model model = WithoutData({.taxa = 6});
  model.constraints = {{1, 2}};
  const Draws draws = Sample(model);
  ExpectMean(draws, "tree_length", 9);
  std::map<uint64_t, double> shares;
  for (const RunDraws& run : draws.runs) {
    for (int i = 0; i < run.size(); ++i) shares[run.Flat(i).topology] += 0.5 / run.size();
  }
  EXPECT_EQ(shares.size(), 15);  // Those of five tips.
  for (const auto& [key, share] : shares) EXPECT_NEAR(share, 1.0 / 15, 0.016);
}

class EachScenario : public testing::TestWithParam<Scenario> {};
INSTANTIATE_TEST_SUITE_P(Sampler, EachScenario, testing::ValuesIn(CalibrationScenarios()),
                         [](const auto& info) { return info.param.name; });

TEST_P(EachScenario, NeitherThreadsNorRestoringChangeABit) {
  Model model = ModelOf(GetParam());
  Random random(3);
  Simulate(GetParam(), model, random);
  const SamplerSettings settings{.seed = 4, .ess = 100};
  Sampler alone = Sampler::Start(model, settings, 1).value();
  Sampler restored = Sampler::Start(model, settings, 3).value();
  for (int step = 0; !alone.finished(); ++step) {
    alone.Step();
    restored = Sampler::Restore(model, restored.Save(), 1 + step % 5).value();
    restored.Step();
  }
  EXPECT_TRUE(alone.Save() == restored.Save());
}

}  // namespace
}  // namespace coppice
