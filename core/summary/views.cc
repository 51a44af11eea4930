#include "core/summary/views.h"

#include <algorithm>
#include <cstdint>

#include "core/priors/tree_prior.h"
#include "core/summary/key_index.h"

namespace coppice {
namespace {

constexpr int kSkylineDrawsPerRun = 1000;

// One draw's population size through time.
struct History {
  double SizeAt(double age) const {
    const auto group = std::ranges::lower_bound(ends, age) - ends.begin();
    return sizes[std::min(group, std::ssize(sizes) - 1)] * Exp(-growth * age);
  }

  std::vector<double> sizes, ends;  // Of each group of mergers.
  double growth = 0;
};

}  // namespace

std::vector<SkylinePoint> PopulationThroughTime(const Draws& draws, int points) {
  std::vector<int> size_columns;
  int growth_column = kNone;
  for (int column = 0; column < std::ssize(draws.columns); ++column) {
    if (draws.columns[column].starts_with("pop_size")) size_columns.push_back(column);
    if (draws.columns[column] == "growth_rate") growth_column = column;
  }
  const auto groups = static_cast<int>(size_columns.size());
  std::vector<History> histories;
  std::vector<double> values;
  for (const RunDraws& run : draws.runs) {
    const int stride = (run.size() + kSkylineDrawsPerRun - 1) / kSkylineDrawsPerRun;
    for (int draw = 0; draw < run.size(); draw += stride) {
      const FlatTree tree = run.Flat(draw);
      if (groups == 0 || tree.age.empty()) return {};
      std::vector<double> mergers(tree.age.begin() + tree.num_tips, tree.age.end());
      std::ranges::sort(mergers);
      History& history = histories.emplace_back();
      if (growth_column != kNone) history.growth = run.Row(draw)[growth_column];
      for (int group = 0; group < groups; ++group) {
        const int end = SkylineGroupEnd(group, groups, static_cast<int>(mergers.size()));
        history.sizes.push_back(run.Row(draw)[size_columns[group]]);
        history.ends.push_back(end == 0 ? -kInfinity : mergers[end - 1]);
      }
      values.push_back(mergers.back());
    }
  }
  if (histories.empty()) return {};
  std::ranges::sort(values);
  const double root_age = MedianOfSorted(values);
  std::vector<SkylinePoint> skyline;
  for (int point = 0; point < points; ++point) {
    const double age = root_age * point / std::max(points - 1, 1);
    for (size_t i = 0; i < histories.size(); ++i) values[i] = histories[i].SizeAt(age);
    std::ranges::sort(values);
    skyline.push_back({age, MedianOfSorted(values), SpreadOfSorted(values)});
  }
  return skyline;
}

std::vector<double> RootToTip(const Tree& tree) {
  std::vector<double> depth = tree.Depths();
  depth.resize(tree.num_tips);
  return depth;
}

std::vector<int> RobinsonFoulds(std::span<const Tree> trees) {
  const size_t count = trees.size();
  Flattener flatten;
  KeyIndex index;
  std::vector<std::vector<int>> splits(count);
  for (size_t i = 0; i < count; ++i) {
    for (const uint64_t key : flatten(trees[i]).splits) splits[i].push_back(index.Insert(key));
  }
  std::vector<int> distances(count * count, 0);
  std::vector<char> in_first(index.size(), 0);
  for (size_t i = 0; i < count; ++i) {
    for (const int split : splits[i]) in_first[split] = 1;
    for (size_t j = 0; j < i; ++j) {
      auto distance = static_cast<int>(splits[i].size() + splits[j].size());
      for (const int split : splits[j]) distance -= 2 * in_first[split];
      distances[i * count + j] = distances[j * count + i] = distance;
    }
    for (const int split : splits[i]) in_first[split] = 0;
  }
  return distances;
}

}  // namespace coppice
