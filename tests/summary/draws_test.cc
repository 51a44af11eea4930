#include "core/summary/draws.h"

#include <gtest/gtest.h>

#include "core/base/archive.h"
#include "core/tree/reshape.h"
#include "tests/summary/samples.h"

namespace coppice {
namespace {

using Kind = TreePrior::Kind;

void ExpectSame(const Tree& stored, const Tree& original) {
  ASSERT_EQ(Topology(stored), Topology(original));
  std::vector<std::pair<int, int>> pairs;
  const auto nodes = PlainSplits(original, original.rooted);
  for (const auto& [tips, node] : PlainSplits(stored, stored.rooted)) {
    pairs.emplace_back(node, nodes.at(tips));
  }
  for (int tip = 0; tip < stored.num_tips; ++tip) pairs.emplace_back(tip, tip);
  for (const auto& [ours, theirs] : pairs) {
    EXPECT_NEAR(stored.length[ours], original.length[theirs], 1e-12);
    if (original.dated()) {
      EXPECT_EQ(stored.age[ours], original.age[theirs]);
    }
    if (!original.rate.empty()) {
      EXPECT_EQ(stored.rate[ours], original.rate[theirs]);
    }
  }
  EXPECT_EQ(std::ssize(stored.Postorder()), stored.num_nodes());
}

TEST(RunDraws, GivesBackEveryKindOfTreeAfterSavingAndThinning) {
  Random random(1);
  for (const Kind kind : {Kind::kUniform, Kind::kRootedUniform, Kind::kPolytomy, Kind::kKingman}) {
    for (const int tips : {3, 5, 70}) {
      std::vector<Tree> trees;
      RunDraws run;
      for (int i = 0; i < (tips == 70 ? 21 : 601); ++i) {
        Tree& tree = trees.emplace_back(RandomTree(kind, tips, random));
        if (tree.dated()) tree.rate.resize(tree.num_nodes());
        for (double& rate : tree.rate) rate = random.Exponential();
        run.Append(Binary(tree), {{1.0 * i, -1}});
      }
      ArchiveWriter writer;
      writer(run);
      const std::string bytes = writer.Take();
      RunDraws restored;
      ArchiveReader reader(bytes);
      reader(restored);
      ASSERT_TRUE(reader.complete());
      restored.KeepEveryOther();
      ASSERT_EQ(restored.size(), run.size() / 2);
      Tree tree;
      for (int i = 0; i < restored.size(); ++i) {
        restored.GetTree(i, tree);
        ExpectSame(tree, trees[2 * i + 1]);
        EXPECT_EQ(restored.Row(i)[0], 2 * i + 1);
      }
    }
  }
}

TEST(RunDraws, StoresAnUnrootedTreeTheSameWhereverItHangs) {
  Random random(2);
  Tree tree = RandomTree(Kind::kUniform, 12, random), first, stored;
  RunDraws run;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    Rehang(tree, node);
    run.Append(tree, {});
    run.GetTree(0, first);
    run.GetTree(run.size() - 1, stored);
    EXPECT_EQ(stored, first);
  }
}

TEST(RunDraws, KeepsTwoTips) {
  Tree tree(2, false), stored;
  tree.root = tree.AddNode();
  tree.Attach(0, tree.root);
  tree.Attach(1, tree.root);
  tree.length = {0.25, 0, 0};
  RunDraws run;
  run.Append(tree, {});
  run.GetTree(0, stored);
  EXPECT_EQ(stored, tree);
}

TEST(TopologyKey, TellsApartExactlyTheDifferentTopologies) {
  Random random(3);
  for (const auto& [kind, count] : {std::pair(Kind::kPolytomy, 26), {Kind::kRootedUniform, 105}}) {
    std::map<uint64_t, std::vector<std::vector<int>>> seen;
    for (int i = 0; i < 3000; ++i) {
      const Tree tree = RandomTree(kind, 5, random);
      EXPECT_EQ(seen.emplace(TopologyKey(tree), Topology(tree)).first->second, Topology(tree));
    }
    EXPECT_EQ(seen.size(), count);
  }
}

}  // namespace
}  // namespace coppice
