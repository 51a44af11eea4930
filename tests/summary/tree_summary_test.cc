#include "core/summary/tree_summary.h"

#include <gtest/gtest.h>

#include "core/summary/summary_tree.h"
#include "core/summary/views.h"
#include "tests/summary/samples.h"

namespace coppice {
namespace {

using Kind = TreePrior::Kind;
using Tips = std::vector<int>;

// Draws in which two topologies are common, with plain tables of what they hold.
struct Case {
  Case(Kind kind, int tips, Random& random) {
    const Tree common[] = {RandomTree(kind, tips, random), RandomTree(kind, tips, random)};
    draws = TwoRuns(151, [&](int, int) {
      const double u = random.Uniform();
      Tree tree = u < 0.75 ? common[u < 0.6 ? 0 : 1] : RandomTree(kind, tips, random);
      const double scale = 0.5 + random.Uniform();
      for (double& length : tree.length) length *= scale;
      for (double& age : tree.age) age *= scale;
      for (const auto& [clade, node] : PlainSplits(tree, tree.rooted)) {
        ++counts[clade];
        lengths[clade] += tree.length[node];
        if (tree.dated()) ages[clade].push_back(tree.age[node]);
      }
      ++topologies[Topology(tree)];
      first_tip_length += tree.length[0] / 302;
      return tree;
    });
  }

  Draws draws;
  std::map<Tips, int> counts;
  std::map<Tips, double> lengths;
  std::map<Tips, std::vector<double>> ages;
  std::map<std::vector<Tips>, int> topologies;
  double first_tip_length = 0;
};

class EveryKind : public testing::TestWithParam<Kind> {
 protected:
  Random random_{1};
  Case case_{GetParam(), 9, random_};
  TreeSample sample_ = SampleOf(case_.draws);
  TreeSummary summary_ = SummarizeTrees(sample_);
};

INSTANTIATE_TEST_SUITE_P(Trees, EveryKind,
                         testing::Values(Kind::kUniform, Kind::kRootedUniform, Kind::kPolytomy,
                                         Kind::kKingman));

TEST_P(EveryKind, CountsEqualPlainCounts) {
  ASSERT_EQ(summary_.splits.size(), case_.counts.size());
  for (const SplitSummary& split : summary_.splits) {
    const Frequency& frequency = split.frequency;
    EXPECT_EQ(frequency.count, case_.counts[split.tips]);
    EXPECT_NEAR(split.mean_length, case_.lengths[split.tips] / case_.counts[split.tips], 1e-12);
    EXPECT_NEAR(frequency.by_run[0] + frequency.by_run[1], 2 * frequency.probability, 1e-12);
    EXPECT_GT(frequency.mcse, 0);
    EXPECT_EQ(CladeFrequencies(sample_, {&split.tips, 1})[0].mcse, frequency.mcse);
  }
  ASSERT_EQ(summary_.topologies.size(), case_.topologies.size());
  for (const TopologySummary& topology : summary_.topologies) {
    EXPECT_EQ(topology.frequency.count, case_.topologies[Topology(topology.tree)]);
    EXPECT_EQ(TopologyFrequency(sample_, topology.tree).count, topology.frequency.count);
  }
  EXPECT_EQ(summary_.CredibleSetSize(0.5), 1);
  EXPECT_EQ(summary_.CredibleSetSize(0.68), 2);
  EXPECT_EQ(summary_.CredibleSetSize(1), case_.topologies.size());
}

TEST_P(EveryKind, ConsensusHasExactlyTheSplitsAboveP) {
  for (const double p : {0.5, 0.62, 0.9}) {
    std::vector<Tips> expected;
    for (const auto& [tips, count] : case_.counts) {
      if (count > p * 302) expected.push_back(tips);
    }
    EXPECT_EQ(Topology(ConsensusTopology(summary_, p)), expected);
  }
}

TEST_P(EveryKind, MccHasTheLargestProduct) {
  const auto product = [&](const std::vector<Tips>& splits) {
    double value = 1;
    for (const Tips& tips : splits) value *= case_.counts[tips] / 302.0;
    return value;
  };
  for (const auto& [splits, count] : case_.topologies) {
    EXPECT_LE(product(splits), product(Topology(summary_.mcc)) * (1 + 1e-9));
  }
}

TEST_P(EveryKind, SupportAndLengthsStayOnTheirSplitsUnderAnyOutgroup) {
  for (int outgroup = 0; outgroup < 9; ++outgroup) {
    const Rooting rooting = RootOnOutgroup(summary_.mcc, {&outgroup, 1});
    const auto [tree, nodes] = Describe(sample_, {&rooting.tree, 1})[0];
    EXPECT_TRUE(rooting.exact);
    for (const auto& [tips, node] : PlainSplits(tree, sample_.rooted)) {
      EXPECT_EQ(nodes[node].support.count, case_.counts[tips]);
      EXPECT_NEAR(nodes[node].length.mean, case_.lengths[tips] / case_.counts[tips], 1e-12);
      if (!tree.dated()) continue;
      EXPECT_EQ(nodes[node].age.high, SpreadOf(case_.ages[tips]).high);
      EXPECT_NEAR(nodes[node].age.mean, SpreadOf(case_.ages[tips]).mean, 1e-12);
      EXPECT_GE(tree.length[node], 0);
    }
    if (sample_.rooted) continue;
    EXPECT_EQ(tree.first_child[tree.root], outgroup);
    EXPECT_EQ(tree.length[outgroup], tree.length[tree.Sibling(outgroup)]);
    EXPECT_NEAR(tree.length[0], case_.first_tip_length / (outgroup == 0 ? 2 : 1), 1e-12);
  }
}

TEST_P(EveryKind, BoundedMemoryKeepsWhatIsCommon) {
  sample_.max_distinct = 100;
  sample_.max_trace = 40;
  const TreeSummary bounded = SummarizeTrees(sample_, {.min_probability = 0.1});
  EXPECT_TRUE(bounded.topologies_forgotten);
  EXPECT_EQ(Topology(ConsensusTopology(bounded)), Topology(ConsensusTopology(summary_)));
  EXPECT_EQ(bounded.topologies[0].frequency.count, summary_.topologies[0].frequency.count);
  EXPECT_LE(bounded.topologies[0].frequency.ess, 80);
}

TEST_P(EveryKind, RobinsonFouldsCountsUnsharedSplits) {
  std::vector<Tree> trees(12);
  for (int i = 0; i < 12; ++i) case_.draws.runs[0].GetTree(i, trees[i]);
  const std::vector<int> distances = RobinsonFoulds(trees);
  for (int i = 0; i < 144; ++i) {
    std::vector<Tips> unshared;
    std::ranges::set_symmetric_difference(Topology(trees[i / 12]), Topology(trees[i % 12]),
                                          std::back_inserter(unshared));
    EXPECT_EQ(distances[i], unshared.size());
  }
}

TEST(RootOnOutgroup, TakesEitherSideOfASplitAndSaysWhenThereIsNone) {
  Random random(2);
  const Tree tree = RandomTree(Kind::kUniform, 8, random);
  const std::vector<Tips> splits = Topology(tree);
  for (int set = 2; set < 256; set += 2) {
    Tips side, other;
    for (int tip = 0; tip < 8; ++tip) ((set >> tip) % 2 == 1 ? side : other).push_back(tip);
    const bool split =
        side.size() == 1 || side.size() == 7 || std::ranges::count(splits, side) == 1;
    for (const Tips& outgroup : {side, other}) {
      const Rooting rooting = RootOnOutgroup(tree, outgroup);
      EXPECT_EQ(rooting.exact, split);
      EXPECT_NEAR(rooting.tree.TotalLength(), tree.TotalLength(), 1e-9);
      if (!split || outgroup.size() == 1) continue;
      EXPECT_EQ(PlainSplits(rooting.tree, true).at(outgroup), rooting.tree.first_child[8]);
    }
  }
}

TEST(Frequency, ErrorsPredictTheScatterOfCommonAndRareTopologies) {
  Random random(3);
  const Tree trees[] = {RandomTree(Kind::kUniform, 7, random),
                        RandomTree(Kind::kUniform, 7, random)};
  for (const double p : {0.3, 0.005}) {
    double scatter = 0, claimed = 0;
    for (int i = 0; i < 400; ++i) {
      const std::vector<double> trace = TwoState(p, 0.8, 3000, random);
      const Draws draws = TwoRuns(
          1500, [&](int run, int j) -> const Tree& { return trees[trace[1500 * run + j] > 0]; });
      const Frequency frequency = TopologyFrequency(SampleOf(draws), trees[1]);
      scatter += Square(frequency.probability - p);
      claimed += Square(frequency.mcse);
    }
    EXPECT_NEAR(claimed / scatter, 1, 0.25) << p;
  }
}

TEST(PopulationThroughTime, StepsAtTheMergersAndFollowsGrowth) {
  Tree tree(3, true);
  tree.age = {0, 0, 0};
  const int pair = tree.AddNode();
  tree.root = tree.AddNode();
  for (const int node : {0, 1}) tree.Attach(node, pair);
  for (const int node : {pair, 2}) tree.Attach(node, tree.root);
  tree.age = {0, 0, 0.5, 1.5, 4};
  tree.SetLengthsFromAges();
  EXPECT_EQ(RootToTip(tree), std::vector<double>({4, 4, 3.5}));
  Draws draws = {.columns = {"pop_size.1", "pop_size.2"}, .runs = std::vector<RunDraws>(1)};
  draws.runs[0].Append(tree, {{10, 2}});
  std::vector<double> sizes;
  for (const SkylinePoint& point : PopulationThroughTime(draws, 5)) sizes.push_back(point.median);
  EXPECT_EQ(sizes, std::vector<double>({10, 10, 2, 2, 2}));
  draws.columns = {"pop_size", "growth_rate"};
  EXPECT_NEAR(PopulationThroughTime(draws, 5)[1].size.mean, 10 * std::exp(-2), 1e-12);
}

}  // namespace
}  // namespace coppice
