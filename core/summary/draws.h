#ifndef CORE_SUMMARY_DRAWS_H_
#define CORE_SUMMARY_DRAWS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/summary/flat_tree.h"
#include "core/summary/key_index.h"
#include "core/tree/tree.h"

namespace coppice {

// The draws of one run, stored flat: trees on the same tips, each with a row of numbers. All are
// alike in being rooted, and in having ages and rates. A topology is stored once.
class RunDraws {
 public:
  int size() const { return static_cast<int>(topology_of_.size()); }
  // An inner edge of length zero is absent: the tree is stored with the multifurcation.
  void Append(const Tree& tree, std::span<const double> row);
  // Valid until the draws next change.
  FlatTree Flat(int draw) const;
  // Reuses the storage of `tree`. Nodes are numbered as in FlatTree.
  void GetTree(int draw, Tree& tree) const { Flat(draw).ToTree(tree); }
  std::span<const double> Row(int draw) const {
    return std::span(rows_).subspan(draw * row_size_, row_size_);
  }
  // Keeps the second, the fourth and so on.
  void KeepEveryOther();
  void ScaleColumn(size_t column, double factor) {
    for (size_t i = column; i < rows_.size(); i += row_size_) rows_[i] *= factor;
  }

  void Fields(auto& archive) {
    archive(num_tips_, rooted_, dated_, relaxed_, row_size_, topologies_, starts_, parents_,
            splits_, topology_of_, blocks_, rows_);
  }

 private:
  void Append(const FlatTree& tree, std::span<const double> row);
  size_t ValuesPerDraw() const { return (relaxed_ ? 2 : 1) * (size_t{2} * num_tips_ - 1); }

  int num_tips_ = 0;
  bool rooted_ = false, dated_ = false, relaxed_ = false;
  size_t row_size_ = 0;
  KeyIndex topologies_;
  std::vector<size_t> starts_ = {0};  // Of each topology in splits_.
  std::vector<int> parents_;
  std::vector<uint64_t> splits_;
  std::vector<int> topology_of_;
  std::vector<std::vector<double>> blocks_;  // Lengths or ages, then rates; never reallocated.
  std::vector<double> rows_;
  Flattener flatten_;
};

struct Draws {
  void Fields(auto& archive) { archive(columns, iterations_per_draw, runs); }
  // One column, run after run.
  std::vector<double> Column(int column) const;

  // "log_posterior", "log_likelihood", "log_prior", "tree_length", then the rest.
  static constexpr int kCommonColumns = 4;
  std::vector<std::string> columns;
  int iterations_per_draw = 1;
  std::vector<RunDraws> runs;  // Of equal size.
};

}  // namespace coppice

#endif  // CORE_SUMMARY_DRAWS_H_
