#ifndef CORE_SUMMARY_DRAWS_H_
#define CORE_SUMMARY_DRAWS_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/tree/tree.h"

namespace coppice {

// The draws of one run, stored flat: trees on the same tips, each with a row of numbers.
class RunDraws {
 public:
  int size() const;
  // An inner edge of length zero is absent: the tree is stored with the multifurcation.
  void Append(const Tree& tree, std::span<const double> row);
  // Reuses the storage of `tree`.
  void GetTree(int draw, Tree& tree) const;
  std::span<const double> Row(int draw) const;
  // Keeps the second, the fourth and so on.
  void KeepEveryOther();
  void Fields(auto& archive) { archive(); }
};

struct Draws {
  void Fields(auto& archive) { archive(columns, iterations_per_draw, runs); }

  // "log_posterior", "log_likelihood", "log_prior", "tree_length", then the rest.
  std::vector<std::string> columns;
  int iterations_per_draw = 1;
  std::vector<RunDraws> runs;  // Of equal size.
};

}  // namespace coppice

#endif  // CORE_SUMMARY_DRAWS_H_
