#include "core/summary/ess.h"

#include <gtest/gtest.h>

#include <numeric>

#include "core/math/normal.h"
#include "core/summary/parameters.h"
#include "core/summary/ranks.h"
#include "tests/summary/samples.h"

namespace coppice {
namespace {

TEST(NormalQuantile, InvertsTheDistributionFunction) {
  for (int step = -3700; step < 0; ++step) {
    const double x = step / 100.0;
    EXPECT_NEAR(NormalQuantile(std::erfc(-x / std::sqrt(2.0)) / 2), x, 1e-13);
  }
  EXPECT_NEAR(NormalQuantile(0.975), 1.959963984540054, 1e-15);
  EXPECT_EQ(NormalQuantile(0), -kInfinity);
}

TEST(Precision, FindsTheEssOfAutoregressiveChains) {
  Random random(1);
  for (const double phi : {0.0, 0.5, 0.9, 0.99}) {
    double ratio = 0;
    for (int i = 0; i < 40; ++i) {
      ratio += PrecisionOf({Autoregressive(phi, 10000, random), Autoregressive(phi, 10000, random)})
                   .ess /
               (20000 * (1 - phi) / (1 + phi)) / 40;
    }
    EXPECT_NEAR(ratio, 0.97, 0.1) << phi;
  }
}

TEST(Precision, ClaimsNoMoreThanTheDrawsOfAnAntitheticChain) {
  Random random(2);
  EXPECT_EQ(PrecisionOf(Autoregressive(-0.8, 4000, random), 2).ess, 4000);
}

TEST(Precision, SeesASlowDriftUnderNoise) {
  Random random(3);
  double squared_error = 0, claimed = 0;
  for (int i = 0; i < 200; ++i) {
    std::vector<std::vector<double>> runs(2);
    for (std::vector<double>& run : runs) {
      run = Autoregressive(0.995, 4000, random);
      for (double& value : run) value = 0.14 * value + random.Normal();
    }
    const Precision precision = PrecisionOf(runs);
    squared_error += Square(precision.mean);
    claimed += Square(precision.mcse());
  }
  EXPECT_NEAR(claimed / squared_error, 1, 0.35);
}

TEST(Precision, IsTheSameFromBitsAsFromNumbers) {
  Random random(4);
  for (const int length : {2, 63, 64, 65, 127, 128, 1000, 2048}) {
    for (const double phi : {0.3, 0.98}) {
      const std::vector<double> values = TwoState(0.3, phi, 4 * length, random);
      const size_t stride = BitTraces::WordsFor(length);
      std::vector<uint64_t> words(4 * stride);
      for (int i = 0; i < 4 * length; ++i) {
        words[i / length * stride + i % length / 64] |= static_cast<uint64_t>(values[i])
                                                        << i % length % 64;
      }
      const Precision bits = PrecisionOf(BitTraces{words.data(), 4, length});
      const Precision numbers = PrecisionOf(values, 2);
      EXPECT_NEAR(bits.ess, numbers.ess, 1e-7) << length;
      EXPECT_NEAR(bits.variance, numbers.variance, 1e-12);
    }
  }
}

TEST(Precision, CountsRunsStuckApartAsAFewDraws) {
  const Precision stuck = PrecisionOf({std::vector(5000, 0.0), std::vector(5000, 1.0)});
  EXPECT_LT(stuck.ess, 4);
  EXPECT_EQ(stuck.rhat, kInfinity);
  EXPECT_EQ(PrecisionOf(std::vector(100, 0.1), 2).ess, 100);
}

TEST(SortPlaces, IsAStableSort) {
  Random random(5);
  for (int shape = 0; shape < 4; ++shape) {
    std::vector<double> values(3000);
    for (double& value : values) {
      const double z = random.Normal();
      const double shapes[] = {z, Exp(50 * z), std::round(z), -1e4 + 1e-9 * z};
      value = shapes[shape];
    }
    values[7] = -kInfinity;
    std::vector<int> places, expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](int i) { return values[i]; });
    SortPlaces(values, places);
    EXPECT_EQ(places, expected);
  }
}

// In R, with x filled by the same recurrence: posterior::ess_bulk, rhat and mcse_mean of
// matrix(x, ncol = 2), and coda::HPDinterval.
TEST(SummarizeParameter, AgreesWithPosteriorAndCoda) {
  std::vector<double> values(2000);
  int64_t state = 1;
  double x = 0;
  for (double& value : values) {
    state = state * 16807 % 2147483647;
    x = 0.6 * x + static_cast<double>(state) / 2147483647;
    value = x * x * x;
  }
  const ParameterSummary summary = SummarizeParameter("x", values, 2);
  EXPECT_NEAR(summary.ess, 540.18368336, 1e-4);
  EXPECT_NEAR(summary.rhat, 1.0015405327, 1e-8);
  EXPECT_NEAR(summary.mcse, 0.082058615975, 1e-8);
  EXPECT_NEAR(summary.median, 1.9631553912, 1e-8);
  EXPECT_NEAR(summary.spread.low, 0.072023274756, 1e-8);
  EXPECT_NEAR(summary.spread.high, 6.3270991514, 1e-8);
}

TEST(SummarizeParameter, SeesRunsThatDifferOnlyInSpread) {
  Random random(6);
  std::vector<double> values = Autoregressive(0, 4000, random);
  for (int i = 0; i < 2000; ++i) values[i] *= 3;
  EXPECT_LT(SplitRhat(values, 2), 1.01);
  EXPECT_GT(SummarizeParameter("x", values, 2).rhat, 1.1);
}

}  // namespace
}  // namespace coppice
