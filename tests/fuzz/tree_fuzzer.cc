// Whatever trees are read must be written so that they read back the same.
#include "core/io/tree_reader.h"
#include "core/io/tree_writer.h"
#include "tests/fuzz/check.h"

namespace coppice {

void Fuzz(std::string_view text) {
  TreeReadOptions options{.keep_labels = true};
  if (text.size() % 2 == 0) options.dropped = {"Gorilla", "a"};
  const auto file = ParseTrees(std::string(text), "f", options);
  if (!Accepted(file.status())) return;
  const TreeRecord& record = file->trees.back();
  std::string nexus = NexusTreesHead(file->taxa);
  AppendNexusTree(record.name, record.tree,
                  {.labels = record.labels, .annotations = record.annotations, .digits = 17},
                  nexus);
  const auto again = ParseTrees(nexus, "f");
  Check(again.ok() && again->taxa == file->taxa);
  Check(again->trees[0].tree.parent == record.tree.parent);
}

}  // namespace coppice
