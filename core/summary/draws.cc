#include "core/summary/draws.h"

#include <utility>

namespace coppice {
namespace {

constexpr int kDrawsPerBlock = 256;

}  // namespace

void RunDraws::Append(const Tree& tree, std::span<const double> row) {
  Append(flatten_(tree), row);
}

void RunDraws::Append(const FlatTree& tree, std::span<const double> row) {
  if (size() == 0) {
    num_tips_ = tree.num_tips;
    rooted_ = tree.rooted;
    dated_ = !tree.age.empty();
    relaxed_ = !tree.rate.empty();
    row_size_ = row.size();
  }
  const int known = topologies_.size(), topology = topologies_.Insert(tree.topology);
  if (topology == known) {
    parents_.insert(parents_.end(), tree.parent.begin(), tree.parent.end());
    splits_.insert(splits_.end(), tree.splits.begin(), tree.splits.end());
    starts_.push_back(splits_.size());
  }
  if (size() % kDrawsPerBlock == 0)
    blocks_.emplace_back().reserve(kDrawsPerBlock * ValuesPerDraw());
  std::vector<double>& block = blocks_.back();
  const size_t end = block.size() + ValuesPerDraw();
  const std::span<const double> values = dated_ ? tree.age : tree.length;
  block.insert(block.end(), values.begin(), values.end());
  block.insert(block.end(), tree.rate.begin(), tree.rate.end());
  while (block.size() < end) block.push_back(0);
  rows_.insert(rows_.end(), row.begin(), row.end());
  topology_of_.push_back(topology);
}

FlatTree RunDraws::Flat(int draw) const {
  const int topology = topology_of_[draw];
  const size_t start = starts_[topology], splits = starts_[topology + 1] - start;
  const size_t others = num_tips_ + 1, nodes = others + splits;
  const double* const values =
      blocks_[draw / kDrawsPerBlock].data() + draw % kDrawsPerBlock * ValuesPerDraw();
  return {.num_tips = num_tips_,
          .rooted = rooted_,
          .topology = topologies_.key(topology),
          .parent = {parents_.data() + start + topology * others, nodes},
          .splits = {splits_.data() + start, splits},
          .length = {values, dated_ ? 0 : nodes},
          .age = {values, dated_ ? nodes : 0},
          .rate = {values + nodes, relaxed_ ? nodes : 0}};
}

void RunDraws::KeepEveryOther() {
  RunDraws kept;
  for (int draw = 1; draw < size(); draw += 2) kept.Append(Flat(draw), Row(draw));
  *this = std::move(kept);
}

std::vector<double> Draws::Column(int column) const {
  std::vector<double> values;
  values.reserve(runs.empty() ? 0 : runs.size() * runs[0].size());
  for (const RunDraws& run : runs) {
    for (int draw = 0; draw < run.size(); ++draw) values.push_back(run.Row(draw)[column]);
  }
  return values;
}

}  // namespace coppice
