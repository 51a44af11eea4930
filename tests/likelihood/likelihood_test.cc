#include "core/likelihood/likelihood.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "core/likelihood/directed_partials.h"
#include "core/priors/draw_tree.h"
#include "core/substitution/substitution_model.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

// Felsenstein's pruning, a site at a time, in a range that does not underflow.
long double PlainSite(const Tree& tree, const std::vector<StateSet>& tips, const Process& process) {
  const size_t states = process.num_states;
  long double site = 0;
  for (const double rate : process.category_rates) {
    std::vector<std::vector<long double>> partial(tree.num_nodes(),
                                                  std::vector<long double>(states, 1));
    for (const int node : tree.Postorder()) {
      for (size_t i = 0; tree.IsTip(node) && i < states; ++i)
        partial[node][i] = (tips[node] >> i) & 1;
      if (node == tree.root) break;
      std::vector<double> matrix(states * states);
      TransitionMatrix(process, rate * tree.length[node], matrix);
      for (size_t i = 0; i < states; ++i) {
        long double sum = 0;
        for (size_t j = 0; j < states; ++j) sum += matrix[i * states + j] * partial[node][j];
        partial[tree.parent[node]][i] *= sum;
      }
    }
    for (size_t i = 0; i < states; ++i) site += process.root[i] * partial[tree.root][i];
  }
  site *= (1 - process.invariant) / static_cast<double>(process.category_rates.size());
  StateSet shared = ~StateSet{0};
  for (const StateSet tip : tips) shared &= tip;
  for (size_t i = 0; i < states; ++i)
    site += ((shared >> i) & 1) != 0 ? process.invariant * process.root[i] : 0;
  return site;
}

double PlainLogLikelihood(const Tree& tree, const Patterns& patterns, const Process& process) {
  long double variable = 1, sum = 0;
  for (int state = 0; process.ascertainment && state < process.num_states; ++state) {
    variable -= PlainSite(tree, std::vector(tree.num_tips, StateSet{1} << state), process);
  }
  for (int pattern = 0; pattern < patterns.size(); ++pattern) {
    std::vector<StateSet> tips;
    for (const uint8_t code : patterns.Column(pattern)) tips.push_back(patterns.code_sets[code]);
    sum += patterns.weights[pattern] * std::log(PlainSite(tree, tips, process) / variable);
  }
  return static_cast<double>(sum);
}

// A random tree, and columns from constant to random with many kinds of ambiguity.
struct Case {
  Case(const std::string& model, int tips, int columns, uint64_t seed)
      : process(SubstitutionModel::Parse(model).value().FixedProcess().value()), random(seed) {
    TreePrior prior{.kind = process.reversible && seed % 2 == 0 ? TreePrior::Kind::kUniform
                                                                : TreePrior::Kind::kRootedUniform,
                    .branch = BranchPrior::Parse("exp(5)").value()};
    tree = DrawTree(prior, tips, random).value();
    const int states = process.num_states;
    std::vector<StateSet> ambiguous = {AllStates(states)};
    for (StateSet set = 3; set < std::min<StateSet>(AllStates(states), 20); ++set) {
      if (std::popcount(set) > 1) ambiguous.push_back(set);
    }
    PatternCounter counter(tips, states, ambiguous);
    for (int i = 0; i < columns; ++i) {
      std::vector<uint8_t> column(tips, random.Below(states));
      for (uint8_t& code : column) {
        if (random.Below(8) < i % 9)
          code = random.Below(states + (i % 2 == 0 ? 0 : static_cast<int>(ambiguous.size())));
      }
      counter.Add(column, i % 5 == 0 ? 0.5 + random.Below(100) : 1);
    }
    patterns = counter.patterns();
  }

  Process process;
  Random random;
  Tree tree;
  Patterns patterns;
};

class EachModel : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Likelihood, EachModel,
                         testing::Values("JC2", "JC",
                                         "GTR{1,2,3,0.5,6}+F{.1,.2,.3,.4}+I{0.2}+G4{0.5}",
                                         "LG+G4{0.7}", "MK{3}+ASC+G4{1}", "MK{9}+ASC",
                                         "Q{-1,1,0;0,-1,1;4,0,-4}",
                                         "Q{-1,1,0;0,-2,2;0.5,0,-0.5}+ROOT{0.6,0.3,0.1}+G4{2}",
                                         "Q{-1,1;2,-2}+ROOT{0.9,0.1}"));

TEST_P(EachModel, EqualsPlainPruning) {
  for (const int tips : {2, 3, 4, 9, 70}) {
    const Case c(GetParam(), tips, tips < 10 ? 120 : 20, tips);
    const double expected = PlainLogLikelihood(c.tree, c.patterns, c.process);
    EXPECT_NEAR(LogLikelihood(c.tree, c.patterns, c.process), expected, 1e-10 * std::abs(expected))
        << tips;
  }
}

TEST(Likelihood, LargeTreesDoNotUnderflow) {
  for (const char* model : {"JC2", "HKY{3}+I{0.3}+G4{0.3}", "MK{3}+ASC"}) {
    const Case c(model, 2000, 12, 2);
    const double expected = PlainLogLikelihood(c.tree, c.patterns, c.process);
    EXPECT_NEAR(LogLikelihood(c.tree, c.patterns, c.process), expected, 1e-10 * std::abs(expected))
        << model;
  }
}

TEST(Likelihood, PatternProbabilitiesSumToOne) {
  const Case c("Q{-1,1,0;0,-1,1;4,0,-4}", 4, 1, 1);
  PatternCounter counter(4, 3);
  for (int i = 0; i < 81; ++i)
    counter.Add(std::vector<uint8_t>{static_cast<uint8_t>(i % 3), static_cast<uint8_t>(i / 3 % 3),
                                     static_cast<uint8_t>(i / 9 % 3),
                                     static_cast<uint8_t>(i / 27)});
  double sum = 0;
  for (const double value : PatternLogLikelihoods(c.tree, counter.patterns(), c.process))
    sum += std::exp(value);
  EXPECT_NEAR(sum, 1, 1e-12);
}

// Values and derivatives at every edge and node, after checking them against fresh likelihoods.
std::vector<double> Tour(Case c, Simd simd, ThreadPool* pool) {
  const SiteBlocks sites(c.patterns, c.process.ascertainment);
  Transitions transitions;
  transitions.Assign(c.process, sites, simd);
  DirectedPartials partials(sites, transitions.shape(), pool);
  WholeLikelihood whole(sites, transitions.shape(), pool);
  constexpr double kRate = 0.8, kStep = 1e-5;
  const auto check = [&](const Derivatives& found,
                         std::span<const DirectedPartials::Motion> motions) {
    std::array<double, 3> values{};
    for (int i = 0; i < 3; ++i) {
      Tree moved = c.tree;
      for (const auto& motion : motions) moved.length[motion.edge] += (i - 1) * kStep * motion.pace;
      values[i] = whole.Evaluate(moved, transitions, kRate);
    }
    EXPECT_NEAR(found.slope, (values[2] - values[0]) / (2 * kStep),
                1e-4 * (1 + std::abs(found.slope)));
    EXPECT_NEAR(found.curvature, (values[2] - 2 * values[1] + values[0]) / (kStep * kStep),
                5 + 1e-3 * std::abs(found.curvature));
    return values[1];
  };
  for (double& length : c.tree.length) length += length > 0 ? 0.01 : 0;
  std::vector<double> results;
  for (int step = 0; step < 12; ++step) {
    const int edge = c.random.Below(c.tree.num_nodes());
    if (edge == c.tree.root) continue;
    partials.EdgeChanges(c.tree, edge);
    c.tree.length[edge] = 0.05 + c.random.Uniform();
    const DirectedPartials::Motion motion{edge, c.tree.length[edge], 1.5};
    const Derivatives along = partials.AlongEdge(c.tree, transitions, kRate, motion);
    const double at_edge = partials.AtNode(c.tree, transitions, kRate,
                                           c.tree.IsTip(edge) ? c.tree.parent[edge] : edge),
                 fresh = check(along, {&motion, 1});
    EXPECT_NEAR(at_edge, fresh, 1e-11 * std::abs(fresh));

    const int node = step == 0 ? c.tree.root : c.tree.parent[edge];
    std::array<DirectedPartials::Motion, 3> motions;
    for (int i = 0; i < 3; ++i)
      motions[i] = {EdgesAt(c.tree, node)[i], c.tree.length[EdgesAt(c.tree, node)[i]], 1 - 0.8 * i};
    const Derivatives around = partials.AroundNode(c.tree, transitions, kRate, node, motions);
    const double at_node = partials.AtNode(c.tree, transitions, kRate, node);
    EXPECT_NEAR(at_node, check(around, motions), 1e-11 * std::abs(fresh));
    results.insert(results.end(), {fresh, at_edge, at_node, along.slope, along.curvature,
                                   around.slope, around.curvature});
  }
  return results;
}

TEST_P(EachModel, CachedValuesAndDerivativesAreRightAndTheSameEverywhere) {
  ThreadPool pool(3);
  for (const int tips : {6, 61}) {
    const Case c(GetParam(), tips, 150, tips);
    const std::vector<double> expected = Tour(c, ChosenSimd(), nullptr);
    EXPECT_EQ(Tour(c, ChosenSimd(), &pool), expected);
    for (const Simd simd : {Simd::kScalar, Simd::kAvx2}) {
      if (simd < ChosenSimd()) {
        EXPECT_EQ(Tour(c, simd, nullptr), expected) << SimdName(simd);
      }
    }
  }
}

}  // namespace
}  // namespace coppice
