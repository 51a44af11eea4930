#include "core/analysis/given_tree.h"

#include <algorithm>

#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/analysis/wording.h"
#include "core/base/status.h"
#include "core/io/tree_reader.h"
#include "core/io/tree_writer.h"

namespace coppice {
namespace {

// The tree on the tips that have a `place`, without nodes of one child.
Tree Rebuilt(const Tree& old, std::vector<int> place, int num_tips) {
  Tree tree(num_tips, old.rooted);
  place.resize(old.num_nodes(), kNone);
  std::vector<int> children;
  for (const int node : old.Postorder()) {
    children.clear();
    for (int child = old.first_child[node]; child != kNone; child = old.next_sibling[child]) {
      if (place[child] != kNone) children.push_back(place[child]);
    }
    if (children.size() == 1) {
      place[node] = children[0];
      tree.length[place[node]] += old.length[node];
      continue;
    }
    if (!children.empty()) place[node] = tree.AddNode();
    for (const int child : children) tree.Attach(child, place[node]);
    if (place[node] != kNone) tree.length[place[node]] = old.length[node];
  }
  tree.root = place[old.root];
  tree.length[tree.root] = 0;
  return tree;
}

}  // namespace

absl::StatusOr<Tree> MatchTree(const Spec::LabelledTree& given, const Dataset& data) {
  std::vector<std::string> names = data.taxa();
  const int num_taxa = data.alignment.num_taxa();
  names.insert(names.end(), data.deleted.begin(), data.deleted.end());
  const TaxonIndex index(names);
  std::vector<int> place, absent;
  std::vector<bool> found(names.size());
  for (const std::string& label : given.labels) {
    ASSIGN_OR_RETURN(const int taxon, index.Match(label));
    if (found[taxon]) return BadInput("The tree has ", Quoted(names[taxon]), " twice.");
    found[taxon] = true;
    place.push_back(taxon < num_taxa ? taxon : kNone);
  }
  for (int taxon = 0; taxon < num_taxa; ++taxon) {
    if (!found[taxon]) absent.push_back(taxon);
  }
  if (!absent.empty()) {
    return BadInput("The tree lacks ", ListedTaxa(absent, names), ". --delete leaves a taxon out.");
  }
  return Rebuilt(given.tree, std::move(place), num_taxa);
}

absl::StatusOr<std::optional<Tree>> GivenTree(const Inputs& inputs, std::string_view option,
                                              const Spec::LabelledTree& in_memory,
                                              const Dataset& data, const Hooks& hooks) {
  const Inputs::File* file = inputs.Find(option);
  if (file == nullptr && in_memory.empty()) return std::nullopt;
  Spec::LabelledTree read;
  if (file != nullptr) {
    TreeReader reader = TreeReader::FromText(file->text, file->path,
                                             {.taxa = data.taxa(), .dropped = data.deleted});
    TreeRecord record;
    RETURN_IF_ERROR(At(Concat("--", option), reader.Next(record).status()));
    if (reader.Skip().value_or(false)) {
      hooks.notice(Concat(file->path, " holds several trees. --", option, " takes the first."));
    }
    read = {data.taxa(), std::move(record.tree)};
  }
  auto tree = MatchTree(file != nullptr ? read : in_memory, data);
  if (!tree.ok()) return At(Concat("--", option), tree.status());
  return *std::move(tree);
}

std::vector<int> TipsBelow(const Tree& tree, int node) {
  std::vector<int> tips, pending = {node};
  while (!pending.empty()) {
    const int next = pending.back();
    pending.pop_back();
    if (tree.IsTip(next)) tips.push_back(next);
    for (int child = tree.first_child[next]; child != kNone; child = tree.next_sibling[child]) {
      pending.push_back(child);
    }
  }
  std::ranges::sort(tips);
  return tips;
}

std::string TopologyText(const Tree& tree, const Dataset& data) {
  const std::vector<std::string> labels = NewickLabels(data.taxa());
  std::string text;
  AppendNewick(tree, {.tips = labels, .lengths = false}, text);
  return text;
}

std::string BranchName(const Tree& tree, int node, const Dataset& data) {
  return Concat("the branch to ", tree.IsTip(node) ? "" : "the clade of ",
                ListedTaxa(TipsBelow(tree, node), data.taxa()));
}

}  // namespace coppice
