#include "core/summary/verdict.h"

#include <gtest/gtest.h>

#include "tests/summary/samples.h"

namespace coppice {
namespace {

class VerdictTest : public testing::Test {
 protected:
  // Runs that move between two topologies as their traces say.
  Draws Switching(const std::vector<std::vector<double>>& traces) {
    return TwoRuns(static_cast<int>(traces[0].size()),
                   [&](int run, int i) { return traces[run][i] == 0 ? usual_ : other_; });
  }
  Draws WithColumn(const std::vector<std::vector<double>>& values) {
    return TwoRuns(static_cast<int>(values[0].size()), [&](int, int) { return usual_; }, values);
  }

  Random random_{1};
  Tree usual_ = RandomTree(TreePrior::Kind::kUniform, 6, random_);
  Tree other_ = RandomTree(TreePrior::Kind::kUniform, 6, random_);
};

TEST_F(VerdictTest, ACertainTopologyAndAConstantConverge) {
  const Verdict verdict = Judge(WithColumn({std::vector(400, 2.5), std::vector(400, 2.5)}), 625);
  EXPECT_TRUE(verdict.converged) << verdict.message;
  EXPECT_EQ(verdict.min_ess, 800);
}

TEST_F(VerdictTest, RoundingInALogDensityIsNotDrift) {
  Draws draws = WithColumn({std::vector(400, 1e-14), std::vector(400, -1e-14)});
  EXPECT_FALSE(Judge(draws, 625).converged);
  draws.columns = {"log_likelihood"};
  EXPECT_TRUE(Judge(draws, 625).converged);
}

TEST_F(VerdictTest, TooFewDrawsNeverConverge) {
  EXPECT_FALSE(Judge(Draws(), 1).converged);
  for (int size = 1; size < 10; ++size) {
    EXPECT_FALSE(
        Judge(Switching({TwoState(0.5, 0, size, random_), TwoState(0.5, 0, size, random_)}), 1)
            .converged);
  }
}

TEST_F(VerdictTest, NamesRunsOnDifferentPeaks) {
  const std::vector<std::string> taxa = {"ant", "ape", "asp", "auk", "ass", "ai"};
  const Verdict verdict =
      Judge(Switching({std::vector(4000, 0.0), std::vector(4000, 1.0)}), 625, taxa);
  EXPECT_FALSE(verdict.converged);
  EXPECT_FALSE(verdict.runs_agree);
  EXPECT_EQ(verdict.max_split_gap, 1);
  EXPECT_NE(verdict.message.find("different peaks"), std::string::npos);
  EXPECT_NE(verdict.message.find("the split {a"), std::string::npos) << verdict.message;
}

TEST_F(VerdictTest, NamesAParameterInWhichRunsDiffer) {
  std::vector<std::vector<double>> values = {Autoregressive(0.5, 4000, random_),
                                             Autoregressive(0.5, 4000, random_)};
  EXPECT_TRUE(Judge(WithColumn(values), 625).converged);
  for (double& value : values[0]) value += 0.5;
  const Verdict verdict = Judge(WithColumn(values), 625);
  EXPECT_FALSE(verdict.runs_agree);
  EXPECT_NE(verdict.message.find("differ in x"), std::string::npos) << verdict.message;
}

TEST_F(VerdictTest, ARareSplitWithOneLongSojournHoldsARunBack) {
  std::vector<std::vector<double>> traces(2, std::vector(4000, 0.0));
  std::fill_n(traces[0].begin() + 500, 400, 1);
  const Verdict verdict = Judge(Switching(traces), 625);
  EXPECT_LT(verdict.min_ess, 150);
  EXPECT_TRUE(verdict.runs_agree);
  std::fill_n(traces[0].begin() + 500, 360, 0);
  EXPECT_TRUE(Judge(Switching(traces), 625).converged);
}

TEST_F(VerdictTest, SlowButSoundRunsAgreeAndClaimTheirTrueEss) {
  double ess = 0;
  for (int i = 0; i < 60; ++i) {
    const Verdict verdict = Judge(
        Switching({TwoState(0.4, 0.96, 3000, random_), TwoState(0.4, 0.96, 3000, random_)}), 625);
    EXPECT_TRUE(verdict.runs_agree);
    EXPECT_FALSE(verdict.converged);
    ess += verdict.min_ess / 60;
  }
  EXPECT_NEAR(ess, 6000 * 0.04 / 1.96, 15);
}

TEST_F(VerdictTest, ThousandsOfRareSplitsDoNotFailSoundRuns) {
  for (int replicate = 0; replicate < 5; ++replicate) {
    Tree tree;
    const Draws draws = TwoRuns(2000, [&](int, int i) {
      if (i == 0 || random_.Coin()) tree = RandomTree(TreePrior::Kind::kUniform, 30, random_);
      return tree;
    });
    const Verdict verdict = Judge(draws, 625);
    EXPECT_TRUE(verdict.converged) << verdict.message;
    EXPECT_TRUE(Judge(SummarizeTrees(SampleOf(draws), {.min_probability = 0.001}), 625).converged);
  }
}

}  // namespace
}  // namespace coppice
