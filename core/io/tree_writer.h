#ifndef CORE_IO_TREE_WRITER_H_
#define CORE_IO_TREE_WRITER_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tree/tree.h"

// Every name written here reads back the same through TreeReader.
namespace coppice {

// A name as a Newick or NEXUS word, in single quotes if it needs them.
std::string NewickLabel(std::string_view name);
std::vector<std::string> NewickLabels(std::span<const std::string> names);

struct NewickStyle {
  // Each tip as it is to appear: see NewickLabels. If empty, the numbers from 1, for
  // NexusTreesHead.
  std::span<const std::string> tips = {};
  // Either is empty, or has an entry for each node, which may be empty. A label follows an inner
  // node and is quoted as needed. An annotation is put within [&...] before the colon.
  std::span<const std::string> labels = {};
  std::span<const std::string> annotations = {};
  bool lengths = true;    // A NaN length is always left out.
  int digits = 7;         // Significant ones; 17 writes the shortest text that reads back exactly.
  double rate_scale = 1;  // A tree with rates, and no annotations, gets [&rate=scale * rate].
};

// Appends the tree and its semicolon, without a line end.
void AppendNewick(const Tree& tree, const NewickStyle& style, std::string& out);
// The same with the names of the taxa, for a single tree.
std::string NewickText(const Tree& tree, std::span<const std::string> taxa, int digits = 7);

// A NEXUS file of trees is its head, which has a TAXA block and a translate table, any number of
// trees, and its tail.
std::string NexusTreesHead(std::span<const std::string> taxa, std::string_view comment = {});
// Appends the line "tree NAME = [&U] (...);", or [&R].
void AppendNexusTree(std::string_view name, const Tree& tree, const NewickStyle& style,
                     std::string& out);
inline constexpr std::string_view kNexusTreesTail = "end;\n";

}  // namespace coppice

#endif  // CORE_IO_TREE_WRITER_H_
