#include <cmath>
#include <numbers>

#include "core/io/tree_reader.h"
#include "core/mcmc/support.h"
#include "core/simulate/site_simulator.h"
#include "core/substitution/substitution_model.h"
#include "core/theory/contraction.h"
#include "core/theory/distances.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

constexpr char kRootedCycle[] = "Q{-1,1,0;0,-2,2;0.5,0,-0.5}+ROOT{0.6,0.3,0.1}";

Process ProcessOf(std::string_view model) {
  return SubstitutionModel::Parse(model).value().FixedProcess().value();
}

Tree Newick(const std::string& text) { return ParseTrees(text, "tree").value().trees[0].tree; }

// A rooted tree, ultrametric if it has a clock, from Kingman's process.
Tree RandomTree(int tips, bool clock, Random& random) {
  Tree tree(tips, true);
  std::vector<int> lineages(tips);
  std::vector<double> age(tips);
  for (int tip = 0; tip < tips; ++tip) lineages[tip] = tip;
  for (int left = tips; left > 1; --left) {
    for (int i = left; i > 1; --i) std::swap(lineages[i - 1], lineages[random.Below(i)]);
    tree.root = tree.AddNode();
    age.push_back(age.back() + random.Exponential() / (0.5 * left * (left - 1)));
    for (int child = 0; child < 2; ++child) {
      tree.Attach(lineages.back(), tree.root);
      tree.length[lineages.back()] =
          clock ? age.back() - age[lineages.back()] : 0.3 * random.Exponential();
      lineages.pop_back();
    }
    lineages.push_back(tree.root);
  }
  return tree;
}

// Equation (5): a sum over the states of every node, with exp(Qt) from its series.
std::vector<double> BruteForce(const Tree& tree, const Process& process) {
  const int states = process.num_states;
  const auto patterns = static_cast<int>(std::lround(std::pow(states, tree.num_tips)));
  std::vector<double> probabilities(patterns);
  std::vector<double> rates = process.category_rates;
  rates.push_back(0);
  for (const double rate : rates) {
    std::vector<std::vector<double>> matrices;
    for (const double length : tree.length) {
      std::vector<double> term(process.q.size());
      for (int i = 0; i < states; ++i) term[i * states + i] = 1;
      std::vector<double>& sum = matrices.emplace_back(term);
      for (int order = 1; order < 80; ++order) {
        std::vector<double> next(term.size());
        for (int i = 0; i < states * states; ++i) {
          for (int k = 0; k < states; ++k) {
            next[i] += term[i / states * states + k] * process.q[k * states + i % states] * rate *
                       length / order;
          }
          sum[i] += next[i];
        }
        term = next;
      }
    }
    const double weight = rate == 0
                              ? process.invariant
                              : (1 - process.invariant) / static_cast<double>(rates.size() - 1);
    std::vector<int> state(tree.num_nodes());
    for (int all = 0; all < std::lround(std::pow(states, tree.num_nodes())); ++all) {
      int pattern = 0;
      for (int node = 0, rest = all; node < tree.num_nodes(); ++node, rest /= states) {
        state[node] = rest % states;
        if (tree.IsTip(node)) pattern = pattern * states + state[node];
      }
      double product = weight * process.root[state[tree.root]];
      for (int node = 0; node < tree.num_nodes(); ++node) {
        if (node != tree.root)
          product *= matrices[node][state[tree.parent[node]] * states + state[node]];
      }
      probabilities[pattern] += product;
    }
  }
  if (!process.ascertainment) return probabilities;
  double variable = 1;
  for (int constant = patterns - 1; constant >= 0; constant -= (patterns - 1) / (states - 1)) {
    variable -= probabilities[constant];
    probabilities.erase(probabilities.begin() + constant);
  }
  for (double& probability : probabilities) probability /= variable;
  return probabilities;
}

Distances Between(const Tree& a, const Tree& b, const Process& process,
                  const Summation& summation = {}) {
  return DistancesFrom(a, {&b, 1}, process, summation).value()[0];
}

TEST(Distances, EqualABruteForceSum) {
  Random random(1);
  for (const char* model :
       {"JC2", "MK{3}+ASC", "HKY{3}+F{.1,.2,.3,.4}+I{0.2}+G4{0.7}", kRootedCycle}) {
    const Process process = ProcessOf(model);
    for (const Tree& a : {RandomTree(4, false, random), Newick("(a:0.1,b:0.2,c:0.3,d:0.05);")}) {
      const Tree b = RandomTree(4, false, random);
      const std::vector<double> p = BruteForce(a, process), q = BruteForce(b, process);
      const Patterns listed = PatternProbabilities(a, process, {}).value();
      ASSERT_EQ(listed.size(), p.size());
      double squares = 0, kl = 0, second = 0;
      for (size_t i = 0; i < p.size(); ++i) {
        EXPECT_NEAR(listed.weights[i], p[i], 1e-12) << model;
        squares += std::pow(std::sqrt(p[i]) - std::sqrt(q[i]), 2) / 2;
        kl += p[i] * std::log(p[i] / q[i]);
        second += p[i] * std::pow(std::log(p[i] / q[i]), 2);
      }
      const Distances distances = Between(a, b, process);
      EXPECT_NEAR(distances.hellinger.value, std::sqrt(squares), 1e-10) << model;
      EXPECT_NEAR(distances.kl.value, kl, 1e-10) << model;
      EXPECT_NEAR(distances.variation.value, second - kl * kl, 1e-10) << model;
    }
  }
}

TEST(Distances, SumOverSeveralBatches) {
  Random random(2);
  const Patterns all =
      PatternProbabilities(RandomTree(16, true, random), ProcessOf("JC2"), {}).value();
  double sum = 0;
  for (const double weight : all.weights) sum += weight;
  EXPECT_EQ(all.size(), 1 << 16);
  EXPECT_NEAR(sum, 1, 1e-11);
}

TEST(Distances, KeepTheirDigitsAtBothExtremes) {
  const Process process = ProcessOf("JC2");
  const Tree apart = Newick("(a:0.1,b:0.1);"), together = Newick("(a:0,b:0);");
  const double differ = (1 - std::exp(-0.4)) / 2;
  EXPECT_EQ(Between(apart, apart, process).hellinger.value, 0);
  EXPECT_EQ(Between(apart, together, process).kl.value, HUGE_VAL);
  EXPECT_NEAR(Between(together, apart, process).kl.value, -std::log(1 - differ), 1e-14);
  // To second order, KL = I h^2 / 2 and the squared distance is a quarter of it.
  const double information = std::exp(-0.8) / (differ * (1 - differ));
  const Distances close = Between(apart, Newick("(a:0.1,b:0.100000001);"), process);
  EXPECT_NEAR(close.kl.value / (information * 1e-18 / 2), 1, 1e-4);
  EXPECT_NEAR(close.hellinger.value / std::sqrt(information * 1e-18 / 8), 1, 1e-4);
}

TEST(Distances, SimulationHasTheErrorThatItStates) {
  Random random(3);
  const Process process = ProcessOf("JC");
  const Tree a = RandomTree(5, false, random), b = RandomTree(5, false, random);
  const Distances exact = Between(a, b, process);
  for (const auto which : {&Distances::hellinger, &Distances::kl, &Distances::variation}) {
    double squares = 0;
    for (uint64_t seed = 0; seed < 200; ++seed) {
      const Distances::Value estimate = Between(a, b, process, {3000, seed}).*which;
      squares +=
          std::pow((estimate.value - (exact.*which).value) / estimate.standard_error, 2) / 200;
    }
    EXPECT_NEAR(squares, 1, 0.35);
  }
}

TEST(Lemma, ConstantsEqualValuesWorkedOutOnPaper) {
  // 4 (0.1) / 0.5 times 3 (2^3) / (0.5^2 0.1^4).
  EXPECT_NEAR(std::exp(RateConstants::Of(ProcessOf("JC2"), 0.1)->LogB(4)), 768'000, 1e-5);
  // 4 / 0.25 times 2 (4^2) / (0.25 / 3^3).
  EXPECT_NEAR(std::exp(RateConstants::Of(ProcessOf("JC"), 1)->LogB(3)), 55'296, 1e-6);
  // The diagonal is 1/3 + 2/3 exp(-3t/2) cos(sqrt(3) t / 2), which is least at t = 4 pi / sqrt(27).
  const RateConstants cycle = RateConstants::Of(ProcessOf("Q{-1,1,0;0,-1,1;1,0,-1}"), 2).value();
  const double stay = 1.0 / 3 - std::exp(-4 * std::numbers::pi / std::sqrt(12)) / 3;
  EXPECT_EQ(cycle.w, 2);
  EXPECT_NEAR(cycle.least_stay, stay, 1e-12);
  // 4 (2) 2! / (1/3) times 2 (3^2) / (stay 2^6).
  EXPECT_NEAR(std::exp(cycle.LogB(3)), 13.5 / stay, 1e-9);
  const RateConstants uneven = RateConstants::Of(ProcessOf(kRootedCycle), 1).value();
  EXPECT_EQ(uneven.eta, 0.5);
  EXPECT_EQ(uneven.gamma, 2);
}

TEST(Lemma, HoldsAsDoesTheBoundOnHellinger) {
  Random random(4);
  for (const char* model : {"JC2", "GTR2+F{.02,.98}", "HKY{20}", kRootedCycle}) {
    const Process process = ProcessOf(model);
    const RateConstants constants = RateConstants::Of(process, 1).value();
    for (int trial = 0; trial < 300; ++trial) {
      const bool clock = !process.reversible || trial % 2 == 0;
      Tree a = RandomTree(clock ? 2 + trial % 3 : 3 + trial % 3, clock, random);
      const double scale = std::exp(2 * random.Normal()), stretch = std::exp(random.Normal());
      for (double& length : a.length) length *= scale;
      Tree b = a;
      for (double& length : b.length) length *= clock ? stretch : std::exp(random.Normal());
      const Distances distances = Between(a, b, process);
      const DivergenceBound bound = BoundDivergence(Coordinates::Of(a, clock).value(),
                                                    Coordinates::Of(b, clock).value(), constants)
                                        .value();
      EXPECT_LE(std::pow(distances.hellinger.value, 2), distances.kl.value + 1e-28);
      EXPECT_LE(std::log(distances.kl.value), bound.log_kl) << model;
      EXPECT_LE(std::log(distances.variation.value), bound.log_variation) << model;
    }
  }
}

Contraction ContractionOf(const std::string& tree, bool clock, const Contraction::Choice& choice) {
  return {Coordinates::Of(Newick(tree), clock).value(),
          RateConstants::Of(ProcessOf("JC2"), 0.1).value(), choice};
}

constexpr char kClockTree[] = "(((a:0.2,b:0.2):0.3,c:0.5):1,d:1.5);";
constexpr char kFreeTree[] = "((a:0.4,b:0.2):0.3,c:0.5,d:1);";

TEST(Contraction, SlacksEqualTheConditionsWrittenOut) {
  const double k = 20, b = 768'000, pi = std::numbers::pi;
  for (const bool clock : {true, false}) {
    const Contraction::Point point =
        ContractionOf(clock ? kClockTree : kFreeTree, clock, {0.1, 1.5, 2, 3}).At(std::log(k));
    const double zeta2 = (clock ? 0.1 : 0.2) * std::pow(std::log(k), 1.5) / k;
    const double epsilon2 = zeta2 * std::pow(std::log(k), 1.5);
    const double f = std::exp(-4.1 * k * zeta2) / (clock ? 12 : 24),
                 g = 6.1 * k * zeta2 / (clock ? 1 : 3);
    const double m = clock ? 3 : 5, topologies = clock ? 18 : 3;
    const double left = std::pow(g / (epsilon2 * std::pow(f, 4)), m) * std::exp(-k * epsilon2);
    EXPECT_NEAR(point.entropy, std::log(1 / (topologies * std::pow(4 * b, m)) / left), 1e-9);
    const double radius = std::pow(0.1, 4) * zeta2 / b;
    const double ball = clock ? 18 * std::exp(-1 - 0.9 - 1.2) * 4 * pi / 3
                              : 243 * std::exp(-7.2) * 8 * pi * pi / 15;
    EXPECT_NEAR(point.prior_mass,
                std::log(ball * std::pow(radius, m) / topologies) + 0.1 * k * zeta2, 1e-9);
    if (clock) continue;
    const double inside = std::pow(std::exp(-3 * f) - std::exp(-3 * g), 4) * (1 - std::exp(-3 * g));
    EXPECT_NEAR(point.remaining_mass, -4.1 * k * zeta2 - std::log(1 - inside), 1e-9);
  }
}

TEST(Contraction, KingmansRemainingMassIsThatOfSimulatedBranches) {
  const Contraction::Point point =
      ContractionOf("(((a:1,b:1):1,(c:1.5,d:1.5):0.5):1,(e:2.5,f:2.5):0.5);", true, {1, 2, 0.01})
          .At(0.9);
  Random random(5);
  constexpr int kTrees = 400'000;
  double outside = 0;
  for (int trial = 0; trial < kTrees; ++trial) {
    const Tree tree = RandomTree(6, true, random);
    outside +=
        *std::min_element(tree.length.begin(), tree.length.begin() + 6) <= std::exp(point.log_f) ||
        std::ranges::max(tree.length) >= std::exp(point.log_g);
  }
  // The largest holding time alone would give a mass that is a third less.
  EXPECT_NEAR(point.remaining_mass, -5 * std::pow(0.9, 1.5) - std::log(outside / kTrees), 0.03);
}

TEST(Contraction, HoldsFromTheLogSitesThatItGives) {
  for (const bool clock : {true, false}) {
    for (const double c : {1e-3, 0.3, 1.0, 50.0}) {
      const Contraction contraction =
          ContractionOf(clock ? kClockTree : kFreeTree, clock, {c, 1.2, 1, 1});
      const double needed = contraction.LogSitesNeeded();
      EXPECT_FALSE(contraction.At(needed * (1 - 1e-9)).holds());
      for (const double factor : {1.0, 1.001, 2.0, 1e3, 1e40})
        EXPECT_TRUE(contraction.At(needed * factor).holds());
    }
  }
  // In the limit only the short branches count, with half of the mass that (12) allows.
  EXPECT_NEAR(ContractionOf(kClockTree, true, {}).At(1e30).remaining_mass, std::numbers::ln2,
              1e-12);
}

// The squared distance is (x - x0)' I (x - x0) / 8, and over data and posterior x - x0 has the
// covariance 2 / (k I).
TEST(Contraction, SitesTimesTheMeanSquaredDistanceTendsToAQuarterOfTheDimension) {
  const Tree truth = Newick("((a:0.1,b:0.2):0.1,c:0.15,d:0.3);");
  const SubstitutionModel substitution = SubstitutionModel::Parse("JC2").value();
  const Process process = substitution.FixedProcess().value();
  constexpr int kSites = 20'000, kReplicates = 150;
  double mean = 0;
  for (uint64_t seed = 0; seed < kReplicates; ++seed) {
    PatternCounter counter(4, 2);
    SiteSimulator::Create(truth, process, 1, seed)->Count(kSites, counter);
    Model model{.num_taxa = 4,
                .parts = {{.patterns = counter.patterns(), .substitution = substitution}},
                .group_shares = {1}};
    std::vector<Tree> draws;
    int visits = 0;
    ASSERT_TRUE(SampleTopologies(model, seed, [&](const Tree& tree) {
                  if (visits++ % 10 == 0) draws.push_back(tree);
                }).ok());
    const std::vector<Distances> distances = DistancesFrom(truth, draws, process, {}).value();
    for (const Distances& one : distances) {
      mean += kSites * std::pow(one.hellinger.value, 2) /
              static_cast<double>(draws.size() * kReplicates);
    }
  }
  EXPECT_NEAR(mean, 5.0 / 4, 0.11);  // The standard error is 0.033.
}

}  // namespace
}  // namespace coppice
