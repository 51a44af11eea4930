#include "core/random/random.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "core/math/special.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

// Kolmogorov's statistic for draws that should be uniform. It passes 2 once in 1,500 samples.
double Kolmogorov(auto&& draw) {
  constexpr int kDraws = 50'000;
  std::vector<double> values(kDraws);
  std::ranges::generate(values, draw);
  std::ranges::sort(values);
  double gap = 0;
  for (int i = 0; i < kDraws; ++i) gap = std::max(gap, std::abs(values[i] - (i + 0.5) / kDraws));
  return gap * std::sqrt(kDraws);
}

TEST(Random, DrawsFollowTheirDistributions) {
  Random random(1);
  EXPECT_LT(Kolmogorov([&] { return random.Uniform(); }), 2);
  EXPECT_LT(Kolmogorov([&] { return (random.Below(7) + random.Uniform()) / 7; }), 2);
  EXPECT_LT(Kolmogorov([&] { return std::exp(-random.Exponential()); }), 2);
  EXPECT_LT(Kolmogorov([&] { return NormalCdf(random.Normal()); }), 2);
  for (const double shape : {0.05, 0.7, 1.0, 2.5, 400.0})
    EXPECT_LT(Kolmogorov([&] { return GammaCdf(shape, random.Gamma(shape)); }), 2) << shape;
  EXPECT_GT(Kolmogorov([&] { return GammaCdf(2.5, random.Gamma(2.6)); }), 2);
}

TEST(Random, BinomialFollowsItsDistribution) {
  Random random(3);
  for (const int trials : {1, 20, 25, 1000}) {
    for (const double p : {0.01, 0.6}) {
      std::vector<double> below = {0};
      for (int k = 0; k <= trials; ++k) {
        below.push_back(below.back() + std::exp(std::lgamma(trials + 1) - std::lgamma(k + 1) -
                                                std::lgamma(trials - k + 1) + k * std::log(p) +
                                                (trials - k) * std::log1p(-p)));
      }
      EXPECT_LT(Kolmogorov([&] {
                  const int64_t k = random.Binomial(trials, p);
                  return std::lerp(below[k], below[k + 1], random.Uniform());
                }),
                2)
          << trials << " " << p;
    }
  }
  EXPECT_EQ(random.Binomial(5000, 0), 0);
  EXPECT_EQ(random.Binomial(5000, 1), 5000);
}

TEST(Random, WeightedFollowsItsWeights) {
  Random random(2);
  const std::array<double, 4> weights = {1, 0, 5, 2}, before = {0, 1, 1, 6};
  EXPECT_LT(Kolmogorov([&] {
              const int index = random.Weighted(weights);
              EXPECT_NE(index, 1);
              return (before[index] + weights[index] * random.Uniform()) / 8;
            }),
            2);
}

TEST(Random, EachPurposeAndKeyHasItsOwnStream) {
  const std::set<uint64_t> seeds = {DeriveSeed(1, "a"),         DeriveSeed(2, "a"),
                                    DeriveSeed(1, "b"),         DeriveSeed(1, "a", {0}),
                                    DeriveSeed(1, "a", {0, 1}), DeriveSeed(1, "a", {1, 0})};
  EXPECT_EQ(seeds.size(), 6);
  EXPECT_EQ(Mix(0), 0xe220a8397b1dcdaf);  // SplitMix64's first output from a seed of 0.
}

}  // namespace
}  // namespace coppice
