#ifndef CORE_IO_TREE_READER_H_
#define CORE_IO_TREE_READER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/tree/tree.h"

namespace coppice {

struct TreeRecord {
  // As written, with any polytomies, nodes of one child and negative lengths; NaN where there is no
  // length. It is rooted if flagged [&R], or if it is not flagged [&U] and its root has two
  // children. It has no ages, and has rates if any node has [&rate=...] (1 for the others).
  // Inner nodes are in preorder, so the root is `num_tips`.
  Tree tree;
  std::string name;      // From NEXUS, such as "STATE_1000".
  bool flagged = false;  // Whether the file said [&R] or [&U].
  std::string weight;    // As written in [&W 0.25]; else empty.
  int64_t line = 0;
  // For each node, if asked for: an inner node's label, and the text within its [&...].
  std::vector<std::string> labels, annotations;
};

struct TreeReadOptions {
  // The tips, which labels match as in TaxonIndex. If empty: those of the first tree, in the order
  // of the translate table if there is one. Every tree must have each exactly once.
  std::vector<std::string> taxa;
  // Deleted taxa, which are pruned from trees that have them.
  std::vector<std::string> dropped;
  bool keep_labels = false;
};

// Reads Newick or NEXUS trees one at a time, in memory that does not grow with their number.
class TreeReader {
 public:
  static absl::StatusOr<TreeReader> Open(const std::string& path, TreeReadOptions options = {});
  static TreeReader FromText(std::string text, std::string source, TreeReadOptions options = {});
  TreeReader(TreeReader&&) noexcept;
  TreeReader& operator=(TreeReader&&) noexcept;
  ~TreeReader();

  // Reuses the record's memory. False after the last tree; a file without any is an error.
  absl::StatusOr<bool> Next(TreeRecord& record);
  // Passes over a tree without checking it, many times faster than Next.
  absl::StatusOr<bool> Skip();

  // Known after the first Next.
  const std::vector<std::string>& taxa() const;
  // Whether the file ended inside a tree after some whole ones, as that of a running program may.
  // That tree is left out.
  bool cut_short() const;

 private:
  class State;
  explicit TreeReader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

struct TreeFile {
  std::vector<std::string> taxa;
  std::vector<TreeRecord> trees;  // At least one.
  bool cut_short = false;
};

absl::StatusOr<TreeFile> ReadTrees(const std::string& path, TreeReadOptions options = {});
absl::StatusOr<TreeFile> ParseTrees(std::string text, std::string source,
                                    TreeReadOptions options = {});

}  // namespace coppice

#endif  // CORE_IO_TREE_READER_H_
