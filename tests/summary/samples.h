#ifndef TESTS_SUMMARY_SAMPLES_H_
#define TESTS_SUMMARY_SAMPLES_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/priors/draw_tree.h"
#include "core/random/random.h"
#include "core/summary/draws.h"

// Processes with known answers, and a plain way to list a tree's splits.
namespace coppice {

// Stationary with variance 1. Its ESS is size (1 - phi) / (1 + phi).
inline std::vector<double> Autoregressive(double phi, int size, Random& random) {
  std::vector<double> values(size);
  double x = random.Normal();
  for (double& value : values) value = x = phi * x + std::sqrt(1 - phi * phi) * random.Normal();
  return values;
}

// Is 1 with probability p, and is drawn afresh at each step with probability 1 - phi, which gives
// it the same ESS.
inline std::vector<double> TwoState(double p, double phi, int size, Random& random) {
  std::vector<double> values(size);
  bool on = random.Uniform() < p;
  for (double& value : values) {
    if (random.Uniform() > phi) on = random.Uniform() < p;
    value = on ? 1 : 0;
  }
  return values;
}

inline Tree RandomTree(TreePrior::Kind kind, int tips, Random& random) {
  return DrawTree({.kind = kind}, tips, random).value();
}

// The node of each clade or split, with an unrooted split as its side without tip 0.
inline std::map<std::vector<int>, int> PlainSplits(const Tree& tree, bool rooted) {
  std::map<std::vector<int>, int> splits;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    std::vector<int> below, above;
    for (int tip = 0; tip < tree.num_tips; ++tip) {
      int at = tip;
      while (at != kNone && at != node) at = tree.parent[at];
      (at == node ? below : above).push_back(tip);
    }
    if (!rooted && below[0] == 0) std::swap(below, above);
    if (below.size() > 1 && above.size() > (rooted ? 0 : 1)) splits[below] = node;
  }
  return splits;
}

inline std::vector<std::vector<int>> Topology(const Tree& tree) {
  std::vector<std::vector<int>> splits;
  for (const auto& [tips, node] : PlainSplits(tree, tree.rooted)) splits.push_back(tips);
  return splits;
}

// Two runs, in which draw(run, i) gives each tree, and column "x" is `values[run]` or else 0.
inline Draws TwoRuns(int size, const auto& draw,
                     const std::vector<std::vector<double>>& values = {}) {
  Draws draws = {.columns = {"x"}, .runs = std::vector<RunDraws>(2)};
  for (int run = 0; run < 2; ++run) {
    for (int i = 0; i < size; ++i) {
      draws.runs[run].Append(draw(run, i), {{values.empty() ? 0 : values[run][i]}});
    }
  }
  return draws;
}

}  // namespace coppice

#endif  // TESTS_SUMMARY_SAMPLES_H_
