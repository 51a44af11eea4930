#include "core/tree/reshape.h"

#include "core/priors/draw_tree.h"
#include "core/summary/flat_tree.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

double Distance(const Tree& tree, int a, int b) {
  std::vector<int> crossings(tree.num_nodes());
  for (const int tip : {a, b}) {
    for (int node = tip; node != kNone; node = tree.parent[node]) ++crossings[node];
  }
  double distance = 0;
  for (int node = 0; node < tree.num_nodes(); ++node)
    distance += crossings[node] == 1 ? tree.length[node] : 0;
  return distance;
}

void ExpectSameDistances(const Tree& tree, const Tree& expected) {
  for (int a = 0; a < tree.num_tips; ++a) {
    for (int b = 0; b < a; ++b) ASSERT_NEAR(Distance(tree, a, b), Distance(expected, a, b), 1e-9);
  }
}

TEST(Reshape, KeepsTheDistancesBetweenTips) {
  Random random(1);
  for (int tips = 3; tips < 30; ++tips) {
    const Tree rooted = DrawTree({.kind = TreePrior::Kind::kRootedUniform}, tips, random).value();
    Tree unrooted = Unrooted(rooted);
    EXPECT_EQ(unrooted.num_nodes(), 2 * tips - 2);
    const uint64_t key = TopologyKey(unrooted);
    Rehang(unrooted, tips + random.Below(tips - 2));
    ExpectSameDistances(unrooted, rooted);
    EXPECT_EQ(TopologyKey(unrooted), key);

    const Tree bushy = DrawTree({.kind = TreePrior::Kind::kPolytomy}, tips, random).value();
    const Tree binary = Binary(bushy);
    EXPECT_EQ(binary.num_nodes(), 2 * tips - 2);
    ExpectSameDistances(binary, bushy);
    EXPECT_EQ(TopologyKey(Collapsed(binary)), TopologyKey(bushy));
  }
}

TEST(Tree, WalksACaterpillarTooDeepForRecursion) {
  constexpr int kTips = 200'000;
  Tree tree(kTips, true);
  tree.root = 0;
  for (int tip = 1; tip < kTips; ++tip) {
    const int joint = tree.AddNode();
    tree.Attach(tree.root, joint);
    tree.Attach(tip, joint);
    tree.root = joint;
  }
  EXPECT_EQ(tree.Preorder().size(), 2 * kTips - 1);
  EXPECT_EQ(tree.Postorder().back(), tree.root);
  std::vector<uint64_t> keys;
  CladeKeys(tree, keys);
  EXPECT_EQ(keys[kTips + 1], TipKey(0) ^ TipKey(1) ^ TipKey(2));
}

}  // namespace
}  // namespace coppice
