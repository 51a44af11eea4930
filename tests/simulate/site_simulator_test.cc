#include "core/simulate/site_simulator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/substitution/substitution_model.h"

namespace coppice {
namespace {

using Column = std::vector<uint8_t>;

Process Fixed(std::string_view text) { return *SubstitutionModel::Parse(text)->FixedProcess(); }

NestedTrees Grown(TreePrior::Kind kind, int tips) {
  Random random(1);
  return *NestedTrees::Grow({kind, *BranchPrior::Parse("exp(2)")}, tips, random);
}

Alignment Take(SiteSimulator& simulator, int tips, int sites) {
  return simulator.Take(sites, std::vector<std::string>(tips), {DataType::kDna, "ACGT"});
}

// Sums over every assignment of states to the nodes.
std::map<Column, double> Probabilities(const Tree& tree, const Process& process, double rate) {
  const int n = process.num_states;
  std::map<Column, double> probabilities;
  std::vector<double> rates = process.category_rates;
  rates.push_back(0);
  for (const double category : rates) {
    std::vector matrices(tree.num_nodes(), std::vector<double>(process.q.size()));
    for (int node = 0; node < tree.num_nodes(); ++node) {
      const double own = tree.rate.empty() ? 1 : tree.rate[node];
      TransitionMatrix(process, rate * category * own * tree.length[node], matrices[node]);
    }
    for (int code = 0; code < std::pow(n, tree.num_nodes()); ++code) {
      Column states(tree.num_nodes());
      for (int node = 0, rest = code; node < tree.num_nodes(); ++node, rest /= n)
        states[node] = rest % n;
      double p = category == 0 ? process.invariant
                               : (1 - process.invariant) / static_cast<double>(rates.size() - 1);
      for (int node = 0; node < tree.num_nodes(); ++node) {
        p *= node == tree.root ? process.root[states[node]]
                               : matrices[node][states[tree.parent[node]] * n + states[node]];
      }
      states.resize(tree.num_tips);
      if (!process.ascertainment || std::ranges::min(states) != std::ranges::max(states))
        probabilities[states] += p;
    }
  }
  return probabilities;
}

void ExpectLaw(SiteSimulator simulator, const Tree& tree, const Process& process, double rate) {
  constexpr int kSites = 300000;
  PatternCounter counter(tree.num_tips, process.num_states);
  simulator.Count(kSites, counter);
  std::map<Column, double> counts;
  for (int i = 0; i < counter.patterns().size(); ++i) {
    const std::span<const uint8_t> column = counter.patterns().Column(i);
    counts[{column.begin(), column.end()}] = counter.patterns().weights[i];
  }
  const auto probabilities = Probabilities(tree, process, rate);
  double total = 0, chi_square = 0;
  for (const auto& [column, p] : probabilities) total += p;
  for (const auto& [column, p] : probabilities) {
    chi_square += std::pow(counts[column] - kSites * p / total, 2) / (kSites * p / total);
  }
  const auto freedom = static_cast<double>(probabilities.size());
  EXPECT_EQ(counts.size(), probabilities.size());
  EXPECT_LT(chi_square, freedom + 5 * std::sqrt(2 * freedom));
}

constexpr std::array kModels = {"JC2", "GTR{1,4,.5,2,3}+F{.1,.2,.3,.4}+I{.3}+G4{.6}",
                                "Q{-1,1,0;0,-2,2;.5,0,-.5}+ROOT{.7,.3,0}"};

TEST(SiteSimulator, PatternsHaveTheirExactProbabilities) {
  Tree tree = Grown(TreePrior::Kind::kKingman, 4).Restricted(4);
  tree.rate = {0.5, 1, 2, 3, 1, 0.7, 1.2};
  for (const char* model : {kModels[0], kModels[1], kModels[2], "ORDERED{5}+ASC+G2{2}"}) {
    SCOPED_TRACE(model);
    ExpectLaw(*SiteSimulator::Create(tree, Fixed(model), 1.5, 2), tree, Fixed(model), 1.5);
  }
}

TEST(SiteSimulator, CoupledSitesHaveTheSameLaw) {
  for (const auto kind : {TreePrior::Kind::kKingman, TreePrior::Kind::kUniform}) {
    const NestedTrees trees = Grown(kind, 9);
    for (const char* model : kModels) {
      SCOPED_TRACE(model);
      ExpectLaw(*SiteSimulator::Coupled(trees, 4, Fixed(model), 1.5, 3), trees.Restricted(4),
                Fixed(model), 1.5);
    }
  }
}

// A tip differs between stages only through mutations on the pieces that growth put above it.
TEST(SiteSimulator, CoupledStagesShareTheirMutations) {
  constexpr int kSites = 100000;
  for (const auto kind : {TreePrior::Kind::kKingman, TreePrior::Kind::kUniform}) {
    const NestedTrees trees = Grown(kind, 8);
    SiteSimulator small = *SiteSimulator::Coupled(trees, 5, Fixed("JC2"), 0.3, 4);
    SiteSimulator large = *SiteSimulator::Coupled(trees, 8, Fixed("JC2"), 0.3, 4);
    const Alignment before = Take(small, 5, kSites), after = Take(large, 8, kSites);
    const auto depth = [](const Tree& tree, int node) {
      double sum = 0;
      for (; node != kNone; node = tree.parent[node]) sum += tree.length[node];
      return sum;
    };
    for (int tip = 0; tip < 5; ++tip) {
      const double added = depth(trees.Restricted(8), tip) - depth(trees.Restricted(5), tip);
      const double expected = kSites * (1 - std::exp(-0.6 * added)) / 2;
      int changed = 0;
      for (int site = 0; site < kSites; ++site)
        changed += before.At(tip, site) != after.At(tip, site) ? 1 : 0;
      EXPECT_NEAR(changed, expected, 4.5 * std::sqrt(std::abs(expected)));
    }
  }
}

TEST(SiteSimulator, ASiteDoesNotDependOnThePortions) {
  const Tree tree = Grown(TreePrior::Kind::kUniform, 6).Restricted(6);
  for (const char* model : {"HKY{2}+G4{1}", "JC+ASC"}) {
    SiteSimulator whole = *SiteSimulator::Create(tree, Fixed(model), 0.1, 5);
    SiteSimulator parts = *SiteSimulator::Create(tree, Fixed(model), 0.1, 5);
    const Alignment all = Take(whole, 6, 1000), first = Take(parts, 6, 7);
    PatternCounter skipped(6, 4);
    parts.Count(493, skipped);
    const Alignment last = Take(parts, 6, 500);
    for (int tip = 0; tip < 6; ++tip) {
      for (int site = 0; site < 7; ++site) EXPECT_EQ(first.At(tip, site), all.At(tip, site));
      for (int site = 0; site < 500; ++site) ASSERT_EQ(last.At(tip, site), all.At(tip, 500 + site));
    }
  }
}

TEST(SiteSimulator, RefusesTreesThatGiveNoSites) {
  Tree tree = Grown(TreePrior::Kind::kUniform, 4).Restricted(4);
  EXPECT_FALSE(SiteSimulator::Create(tree, Fixed("JC+ASC"), 0, 1).ok());
  for (const double length : {-1.0, kNaN, kInfinity}) {
    tree.length[2] = length;
    EXPECT_FALSE(SiteSimulator::Create(tree, Fixed("JC"), 1, 1).ok());
  }
}

}  // namespace
}  // namespace coppice
