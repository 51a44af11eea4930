#include "core/priors/tree_prior.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/priors/draw_tree.h"
#include "core/priors/nested_trees.h"
#include "core/priors/topology_counts.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

using enum TreePrior::Kind;
using Key = std::vector<uint64_t>;

// The clades or splits, as masks of the first `tips` tips.
Key Topology(const Tree& tree, int tips) {
  const uint64_t all = (uint64_t{1} << tips) - 1;
  Key masks(tree.num_nodes()), key;
  for (const int node : tree.Postorder()) {
    if (node < tips) masks[node] = uint64_t{1} << node;
    if (node != tree.root) masks[tree.parent[node]] |= masks[node];
    const uint64_t mask = tree.rooted ? masks[node] : std::min(masks[node], all ^ masks[node]);
    if (mask != 0) key.push_back(mask);
  }
  std::ranges::sort(key);
  key.erase(std::unique(key.begin(), key.end()), key.end());
  return key;
}

void ExpectCount(int count, int draws, double probability) {
  EXPECT_NEAR(count, draws * probability, 4.5 * std::sqrt(draws * probability));
}

double LogDensity(const TreePrior& prior, const Tree& tree, std::span<const double> values) {
  Timeline timeline;
  timeline.Assign(tree);
  return prior.LogDensity(timeline, values);
}

TEST(TreePrior, SlopesAreThoseOfTheDensity) {
  Random random(1);
  const std::vector<double> tip_ages = {0, 0.1, 0.1, 0.3, 0.7, 0, 1.5, 0.2};
  for (const auto& [kind, values] : std::vector<std::pair<TreePrior::Kind, std::vector<double>>>{
           {kKingman, {}},
           {kCoalescent, {1.7}},
           {kGrowth, {1.7, 0.6}},
           {kSkyline, {0.5, 3, 1.2}},
           {kYule, {0.8}},
           {kBirthDeath, {0.8, 0.6, 0.1}}}) {
    const TreePrior prior{.kind = kind};
    Timeline timeline;
    timeline.Assign(
        *DrawTree(prior, 8, random, values, kind < kYule ? tip_ages : std::vector<double>()));
    std::vector<double> slopes;
    prior.Slopes(timeline, values, slopes);
    ASSERT_EQ(slopes.size(), 7);
    for (size_t i = 0; i < slopes.size(); ++i) {
      Timeline later = timeline;
      later.mergers[i] += 1e-7;
      EXPECT_NEAR(slopes[i],
                  (prior.LogDensity(later, values) - prior.LogDensity(timeline, values)) / 1e-7,
                  1e-4)
          << prior.name() << i;
    }
  }
}

TEST(TopologyCounts, AreTheKnownOnes) {
  EXPECT_NEAR(std::exp(LogUnrootedTopologies(10)), 2027025, 1e-6);
  EXPECT_NEAR(std::exp(LogRootedTopologies(6)), 945, 1e-9);
  EXPECT_NEAR(std::exp(LogRankedTopologies(6)), 2700, 1e-9);
  const std::vector<double> counts = LogPolytomyCounts(7), expected = {1, 56, 490, 1260, 945};
  ASSERT_EQ(counts.size(), expected.size());
  for (size_t m = 0; m < counts.size(); ++m) EXPECT_NEAR(std::exp(counts[m]), expected[m], 1e-9);
  EXPECT_NEAR(LogPolytomyCounts(400).back(), LogUnrootedTopologies(400), 1e-9);
}

TEST(DrawTree, TopologiesHaveTheirStatedMass) {
  Random random(1);
  for (const auto& [prior, tips, topologies] : std::vector<std::tuple<TreePrior, int, int>>{
           {{.kind = kUniform}, 6, 105},
           {{.kind = kRootedUniform}, 5, 105},
           {{.kind = kPolytomy}, 6, 236},
           {{.kind = kPolytomy, .equal_classes = true}, 6, 236}}) {
    std::map<Key, std::pair<int, double>> seen;
    for (int i = 0; i < 30000; ++i) {
      const Tree tree = *DrawTree(prior, tips, random);
      auto& [count, mass] = seen[Topology(tree, tips)];
      if (count++ > 0) continue;
      mass = std::exp(prior.LogTopologyMass(Binary(tree)));
      for (int node = tips; node < tree.num_nodes(); ++node) {
        const int edges = tree.NumChildren(node) + (node == tree.root ? 0 : 1);
        for (int factor = 2 * edges - 5; factor > 1; factor -= 2) mass *= factor;
      }
    }
    EXPECT_EQ(seen.size(), topologies);
    double total = 0;
    for (const auto& [key, entry] : seen) {
      ExpectCount(entry.first, 30000, entry.second);
      total += entry.second;
    }
    EXPECT_NEAR(total, 1, 1e-12);
  }
}

struct Dated {
  TreePrior prior;
  std::vector<double> values, tip_ages;
};

std::vector<Dated> DatedPriors() {
  return {{{kKingman}, {}, {0, 0, 0}},
          {{kCoalescent}, {0.7}, {0.5, 0, 0.25}},
          {{kGrowth}, {2, 1.5}, {0, 0.25, 0.5}},
          {{kSkyline}, {0.4, 1.2}, {0, 0.5, 0}},
          {{kYule}, {1.3}, {0, 0, 0}},
          {{kBirthDeath}, {1.1, 0.6, 0.9}, {0, 0, 0}},
          {{kBirthDeath}, {1.5, 0.2, 0.3}, {0, 0, 0}}};
}

// On three tips the density can be integrated on a grid.
TEST(TreePrior, DensitiesAreNormalisedAndAreThoseOfTheDraws) {
  Random random(2);
  for (const auto& [prior, values, tip_ages] : DatedPriors()) {
    SCOPED_TRACE(prior.name());
    constexpr double kStep = 1.0 / 64;
    Timeline timeline = {tip_ages, {0, 0}};
    std::ranges::sort(timeline.tips);
    double mass = 0, first_mean = 0, root_mean = 0;
    for (int j = 0; j < 900; ++j) {
      for (int i = 0; i <= j; ++i) {
        const double first = (i + 0.5) * kStep, root = (j + 0.5) * kStep;
        if (first < timeline.tips[1] || root < timeline.tips[2]) continue;
        timeline.mergers = {first, root};
        const double cherries = first > timeline.tips[2] ? 3 : 1,
                     area = kStep * kStep * (i == j ? 0.5 : 1);
        const double weight = cherries * area * std::exp(prior.LogDensity(timeline, values));
        mass += weight;
        first_mean += weight * first;
        root_mean += weight * root;
      }
    }
    EXPECT_NEAR(mass, 1, 2e-3);
    double first = 0, root = 0;
    for (int i = 0; i < 20000; ++i) {
      const Tree tree = *DrawTree(prior, 3, random, values, tip_ages);
      first += tree.age[3] / 20000;
      root += tree.age[tree.root] / 20000;
    }
    EXPECT_NEAR(first / first_mean, 1, 0.03);
    EXPECT_NEAR(root / root_mean, 1, 0.03);
  }
}

// Under draws from one density, the ratio of another to it has mean 1.
TEST(TreePrior, LargerDrawsFollowTheDensity) {
  Random random(3);
  for (auto [prior, values, tip_ages] : DatedPriors()) {
    const std::vector<double> three = tip_ages;
    for (int copy = 0; copy < 3; ++copy)
      tip_ages.insert(tip_ages.end(), three.begin(), three.end());
    for (size_t changed = 0; changed < values.size(); ++changed) {
      std::vector<double> other = values;
      other[changed] *= 0.85;
      double sum = 0;
      for (int i = 0; i < 8000; ++i) {
        const Tree tree = *DrawTree(prior, 12, random, values, tip_ages);
        sum += std::exp(LogDensity(prior, tree, other) - LogDensity(prior, tree, values));
      }
      EXPECT_NEAR(sum / 8000, 1, 0.03) << prior.name() << changed;
    }
  }
}

TEST(TreePrior, SpecialCasesCoincide) {
  Random random(4);
  const Tree tree = *DrawTree({kKingman}, 2000, random);
  const double kingman = LogDensity({kKingman}, tree, {});
  EXPECT_NEAR(LogDensity({kGrowth}, tree, {{1.0, 0.0}}), kingman, 1e-9);
  EXPECT_NEAR(LogDensity({kGrowth}, tree, {{1.0, -1e-12}}), kingman, 1e-6);
  EXPECT_NEAR(LogDensity({kSkyline}, tree, {{3.0, 3.0, 3.0}}),
              LogDensity({kCoalescent}, tree, {{3.0}}), 1e-9);
  EXPECT_NEAR(LogDensity({kBirthDeath}, tree, {{2, 1e-13, 1}}), LogDensity({kYule}, tree, {{2.0}}),
              1e-8);
  EXPECT_TRUE(std::isfinite(LogDensity({kBirthDeath}, tree, {{900, 0.5, 1e-6}})));
  EXPECT_EQ(LogDensity({kGrowth}, tree, {{1.0, 1e9}}), -kInfinity);
  EXPECT_EQ(LogDensity({kBirthDeath}, tree, {{1, 1, 1}}), -kInfinity);
}

TEST(DrawTree, RefusesWhatItCannotDraw) {
  Random random(5);
  EXPECT_FALSE(DrawTree({kKingman}, 1, random).ok());
  EXPECT_FALSE(DrawTree({kCoalescent}, 4, random).ok());
  EXPECT_FALSE(DrawTree({kCoalescent}, 4, random, {{-1.0}}).ok());
  EXPECT_FALSE(DrawTree({kGrowth}, 9, random, {{1, -1e6}}).ok());
  EXPECT_FALSE(DrawTree({kYule}, 2, random, {{1.0}}, {{0.0, 1.0}}).ok());
  EXPECT_FALSE(NestedTrees::Grow({kUniform}, 5, random).ok());
  for (const TreePrior::Kind kind : {kUniform, kRootedUniform, kPolytomy, kKingman}) {
    EXPECT_GT(DrawTree({kind}, 2, random)->TotalLength(), 0);
    EXPECT_EQ(TreePrior::ParseKind(TreePrior{kind}.name()).value(), kind);
  }
}

TEST(Timeline, MovesKeepItSorted) {
  Random random(6);
  Tree tree = *DrawTree({kKingman}, 14, random);
  Timeline moved, fresh;
  moved.Assign(tree);
  for (int i = 0; i < 2000; ++i) {
    const int node = random.Below(tree.num_nodes());
    const double age = random.Below(12) / 4.0;  // With many ties.
    moved.Move(tree.IsTip(node), std::exchange(tree.age[node], age), age);
    fresh.Assign(tree);
    ASSERT_TRUE(moved.tips == fresh.tips && moved.mergers == fresh.mergers);
  }
}

TreePrior PaperUniform() { return {kUniform, *BranchPrior::Parse("exp(1)")}; }

TEST(NestedTrees, StagesAreRestrictionsAndSharePieces) {
  for (const TreePrior& prior : {TreePrior{kKingman}, PaperUniform()}) {
    Random random(7), again(7);
    const NestedTrees trees = *NestedTrees::Grow(prior, 20, random);
    EXPECT_EQ(NestedTrees::Grow(prior, 7, again)->Restricted(7), trees.Restricted(7));
    std::map<uint64_t, double> earlier;
    for (int tips = 3; tips <= 20; ++tips) {
      const Tree tree = trees.Restricted(tips);
      EXPECT_EQ(Topology(tree, tips), Topology(trees.Restricted(20), tips));
      std::vector<double> lengths(tree.num_nodes());
      std::map<uint64_t, double> pieces;
      for (const auto& [edge, id, length] : trees.Pieces(tips)) {
        lengths[edge] += length;
        EXPECT_TRUE(pieces.emplace(id, length).second);
      }
      for (int node = 0; node < tree.num_nodes(); ++node)
        EXPECT_NEAR(lengths[node], tree.length[node], 1e-14);
      EXPECT_TRUE(std::ranges::includes(pieces, earlier));
      earlier = pieces;
    }
  }
}

TEST(NestedTrees, StagesFollowThePrior) {
  Random random(8);
  constexpr int kDraws = 20000;
  std::map<Key, int> unrooted;
  std::vector<double> lengths(10), holding_times(4);
  int balanced = 0;
  for (int i = 0; i < kDraws; ++i) {
    const Tree tree = NestedTrees::Grow(PaperUniform(), 6, random)->Restricted(6);
    ++unrooted[Topology(tree, 6)];
    for (int node = 0; node < 10; ++node) lengths[node] += tree.length[node] / kDraws;
    const Tree dated = NestedTrees::Grow({kKingman}, 5, random)->Restricted(5);
    for (int j = 0; j < 4; ++j)
      holding_times[j] += (dated.age[5 + j] - (j < 3 ? dated.age[6 + j] : 0)) / kDraws;
    const int child = dated.first_child[dated.root];
    balanced += dated.IsTip(child) || dated.IsTip(dated.Sibling(child)) ? 0 : 1;
  }
  EXPECT_EQ(unrooted.size(), 105);
  for (const auto& [key, count] : unrooted) ExpectCount(count, kDraws, 1.0 / 105);
  for (int node = 0; node < 10; ++node) EXPECT_NEAR(lengths[node], node == 6 ? 0 : 1, 0.03);
  // The first is next to the root.
  for (int i = 1; i <= 4; ++i) EXPECT_NEAR(holding_times[i - 1] * (i + 1) * i / 2, 1, 0.03);
  ExpectCount(balanced, kDraws, 0.5);
}

}  // namespace
}  // namespace coppice
