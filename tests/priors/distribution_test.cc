#include "core/priors/distribution.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "core/math/special.h"
#include "core/priors/branch_prior.h"
#include "core/priors/draw_tree.h"

namespace coppice {
namespace {

struct Case {
  std::string text;
  std::array<double, 3> quantiles;
  double log_density;  // At the median.
};

constexpr std::array kProbabilities = {0.001, 0.5, 0.975};

// From R.
std::vector<Case> Cases() {
  return {
      {"exp(10)", {0.00010005003335835, 0.069314718055995, 0.36888794541139}, 1.6094379124341},
      {"302+exp(mean=94)", {302.09404703136, 367.15583497263, 648.75466868671}, -5.2364419628299},
      {"gamma(0.1,2)",
       {3.036524181204e-31, 0.00029669555223011, 0.48895239970943},
       5.1265322946378},
      {"gamma(scale=2, shape=500)",
       {867.47908260728, 999.33341240338, 1089.5309127749},
       -4.7190007539011},
      {"lognormal(-6,1.5)",
       {2.40506518158e-05, 0.0024787521766664, 0.046885162265544},
       4.6755963586872},
      {"lognormal(mean=3,0.5)",
       {0.56467560429408, 2.6474907077538, 7.0539961141237},
       -1.1994036413128},
      {"Normal(1,2)", {-5.1804646123356, 1, 4.9199279690801}, -1.6120857137646},
      {"uniform(-1,3)+1", {0.004, 2, 3.9}, -1.3862943611199},
      {"beta(0.3,4)", {1.9049653210024e-11, 0.019778314565049, 0.40372752826795}, 1.9797524283319},
      {"beta(90,10)", {0.78654908138891, 0.90266536157931, 0.95048912779134}, 2.5992439567793},
  };
}

TEST(Distribution, AgreesWithR) {
  for (const auto& [text, quantiles, log_density] : Cases()) {
    SCOPED_TRACE(text);
    const Distribution distribution = *Distribution::Parse(text);
    for (int i = 0; i < 3; ++i) {
      EXPECT_NEAR(distribution.Quantile(kProbabilities[i]) / quantiles[i], 1, 1e-10);
      EXPECT_NEAR(distribution.Cdf(quantiles[i]), kProbabilities[i], 1e-10);
    }
    const double x = quantiles[1], h = x * 1e-5;
    EXPECT_NEAR(distribution.LogDensity(x), log_density, 1e-10);
    EXPECT_NEAR(distribution.Slope(x) * x,
                (distribution.LogDensity(x + h) - distribution.LogDensity(x - h)) / 2e-5, 1e-5);
    EXPECT_NEAR(distribution.Curvature(x) * x * x,
                (distribution.Slope(x + h) - distribution.Slope(x - h)) * x / 2e-5, 1e-4);
    EXPECT_EQ(distribution.LogDensity(distribution.lower() - 1), -kInfinity);
    EXPECT_EQ(Distribution::Parse(distribution.ToString())->LogDensity(x),
              distribution.LogDensity(x));
  }
  EXPECT_EQ(Distribution::Parse("302 + exp(mean=94)")->ToString(), "302+exp(mean=94)");
  EXPECT_NEAR(Distribution::Parse("dirichlet(1,2,3)")->LogDensity({{0.2, 0.3, 0.5}}),
              std::log(60 * 0.3 * 0.25), 1e-13);
}

TEST(Distribution, DrawsFollowItsDistributionFunction) {
  Random random(1);
  std::vector<Case> cases = Cases();
  cases.push_back({"dirichlet(0.5,2,3)"});
  for (const Case& one : cases) {
    const Distribution distribution = *Distribution::Parse(one.text);
    std::array<int, 5> bins{};
    for (int i = 0; i < 10000; ++i)
      ++bins[static_cast<int>(5 * distribution.Cdf(distribution.Sample(random)[0]))];
    for (const int count : bins) EXPECT_NEAR(count, 2000, 170) << one.text;
  }
}

TEST(Distribution, NamesTheFault) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "not a distribution"},
           {"cauchy(0,1)", "not a distribution"},
           {"exp", "brackets"},
           {"exp(1", "brackets"},
           {"exp()", "not a finite number"},
           {"exp(0)", "above 0"},
           {"exp(mean=0)", "above 0"},
           {"exp(1,2)", "number of arguments"},
           {"exp(sd=1)", "called sd"},
           {"gamma(rate=1,scale=2)", "twice"},
           {"uniform(2,1)", "lower end"},
           {"uniform(0,inf)", "finite"},
           {"x+exp(1)", "Only a number"},
           {"exp(1)x", "Only a number"},
           {"1+dirichlet(1,1)", "no offset"},
           {"lognormal(500,1)", "log of its median"}}) {
    const absl::Status status = Distribution::Parse(text).status();
    EXPECT_NE(std::string(status.message()).find(words), std::string::npos) << text << status;
  }
  for (const char* text :
       {"normal(0,1)", "0.1", "gammadir(1,1)", "gammadir(1,1,1,0)", "gammadir(1,1,1,1,1)"}) {
    EXPECT_FALSE(BranchPrior::Parse(text).ok()) << text;
  }
}

TEST(Special, DiscreteGammaAgreesWithR) {
  for (const auto& [shape, expected] : std::vector<std::pair<double, std::array<double, 4>>>{
           {0.02, {4.4136090481547e-31, 9.9385640323141e-16, 9.5055646732872e-07, 3.9999990494435}},
           {0.5, {0.0333877533836, 0.25191591759344, 0.82026848197365, 2.8944278470493}},
           {3, {0.3892618979303, 0.73152794180673, 1.0825160884641, 1.7966940717988}},
           {200, {0.91160438698985, 0.97563604494638, 1.0215070484626, 1.0912525196012}},
       }) {
    std::array<double, 4> means{};
    DiscreteGammaMeans(shape, means);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(means[i] / expected[i], 1, 1e-10) << shape;
  }
}

TEST(Special, DiscreteGammaIsOrderedAtAnyShape) {
  for (int power = -120; power <= 120; ++power) {
    std::array<double, 8> means{};
    DiscreteGammaMeans(std::pow(10, power / 8.0), means);
    EXPECT_TRUE(means[0] >= 0 && means[7] <= 8 && std::ranges::is_sorted(means)) << power;
  }
  for (const int n : {0, 1, 5, 511, 512, 100000}) {
    EXPECT_NEAR(LogFactorial(n), std::lgamma(n + 1.0), 1e-13 * (1 + LogFactorial(n)));
  }
}

double LogDensity(const BranchPrior& prior, const Tree& tree) {
  double sum = prior.Total(tree.TotalLength(), tree.num_tips, tree.num_nodes() - tree.num_tips - 1);
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (node != tree.root) sum += prior.Edge(tree.length[node], tree.IsTip(node));
  }
  return sum;
}

// Independent gamma lengths of one rate have a gamma sum and Dirichlet shares.
TEST(BranchPrior, CompoundDirichletContainsIndependentGammas) {
  Random random(2);
  const Tree tree = *DrawTree(TreePrior(), 5, random);
  const auto density = [&](const char* text) {
    return LogDensity(*BranchPrior::Parse(text), tree);
  };
  EXPECT_NEAR(density("gammadir(7,3,1,1)"), density("exp(3)"), 1e-11);
  EXPECT_NEAR(density("gammadir(14,3,2,1)"), density("gamma(2,3)"), 1e-11);
  double mixed = 0;
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (node == tree.root) continue;
    mixed += Distribution::Parse(tree.IsTip(node) ? "gamma(2,3)" : "exp(3)")
                 ->LogDensity(tree.length[node]);
  }
  EXPECT_NEAR(density("gammadir(12,3,inner_ratio=0.5,concentration=2)"), mixed, 1e-11);
  EXPECT_EQ(density("gammadir(1,0.1,1,1)"), LogDensity(BranchPrior(), tree));
  EXPECT_EQ(BranchPrior().ToString(), "gammadir(1,0.1,1,1)");
}

TEST(BranchPrior, DerivativesMatchDifferencesAndDrawsHaveZeroMeanScore) {
  Random random(3);
  for (const char* text :
       {"exp(3)", "lognormal(-1,0.5)", "gammadir(3,1,1,1)", "gammadir(3,2,4,0.8)"}) {
    const TreePrior prior = {.branch = *BranchPrior::Parse(text)};
    for (const int edge : {0, 6}) {
      const auto along = [&](const Tree& tree) {
        return prior.branch.Along(tree.length[edge], edge == 0, tree.TotalLength(), 5, 2);
      };
      double score = 0;
      for (int i = 0; i < 10000; ++i) {
        const Tree tree = *DrawTree(prior, 5, random);
        score += 1 + tree.length[edge] * along(tree).slope;  // That of the log of the length.
      }
      EXPECT_NEAR(score / 10000, 0, 0.09) << text;
      const Tree tree = *DrawTree(prior, 5, random);
      Tree up = tree, down = tree;
      const double x = tree.length[edge];
      up.length[edge] += 1e-5 * x;
      down.length[edge] -= 1e-5 * x;
      EXPECT_NEAR(along(tree).slope * x,
                  (LogDensity(prior.branch, up) - LogDensity(prior.branch, down)) / 2e-5, 1e-6);
      EXPECT_NEAR(along(tree).curvature * x * x, (along(up).slope - along(down).slope) * x / 2e-5,
                  1e-6);
    }
  }
}

}  // namespace
}  // namespace coppice
