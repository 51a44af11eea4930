#ifndef CORE_IO_NEWICK_H_
#define CORE_IO_NEWICK_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace coppice {

inline constexpr int kMaxTreeNodes = 4'000'000;

// The syntax of one Newick tree, before its labels are matched to taxa. It points into the text.
struct NewickNodes {
  struct Node {
    int parent;
    bool is_tip;
    double length, rate;     // NaN if not given.
    std::string_view label;  // As written, with any quotes.
  };

  std::vector<Node> nodes;               // In preorder.
  std::vector<std::string> annotations;  // For each node, if asked for.
  char flag = 0;                         // 'R' for [&R], 'U' for [&U].
  std::string_view weight;               // What follows the W of [&W 0.25].
  // After a failure: where it was found, and whether more text could have put it right.
  size_t stop = 0;
  bool incomplete = false;
};

// `text` has no semicolon. The message does not name a place.
absl::Status ParseNewick(std::string_view text, bool keep_annotations, NewickNodes& parsed);

}  // namespace coppice

#endif  // CORE_IO_NEWICK_H_
