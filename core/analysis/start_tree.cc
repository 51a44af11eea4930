#include "core/analysis/start_tree.h"

#include <cmath>

#include "core/analysis/clades.h"
#include "core/analysis/given_tree.h"
#include "core/analysis/wording.h"
#include "core/base/status.h"
#include "core/io/table.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

// The node with just these tips below it, which is made if they are some children of a
// multifurcation. kNone if the tree conflicts with them.
int Impose(Tree& tree, std::span<const int> tips) {
  std::vector<int> inside(tree.num_nodes()), all(tree.num_nodes());
  for (const int tip : tips) inside[tip] = 1;
  int node = tree.FirstPostorder();
  for (;; node = tree.NextPostorder(node)) {
    if (tree.IsTip(node)) all[node] = 1;
    if (inside[node] == std::ssize(tips)) break;
    inside[tree.parent[node]] += inside[node];
    all[tree.parent[node]] += all[node];
  }
  if (inside[node] == all[node]) return node;
  std::vector<int> children;
  for (int child = tree.first_child[node]; child != kNone; child = tree.next_sibling[child]) {
    if (inside[child] == 0) continue;
    if (inside[child] < all[child]) return kNone;
    children.push_back(child);
  }
  const int clade = tree.AddNode();
  for (const int child : children) {
    tree.Detach(child);
    tree.Attach(child, clade);
  }
  tree.Attach(clade, node);
  tree.length[clade] = 0;
  return clade;
}

// Hangs an unrooted tree beside the outgroup, or else beside a taxon that no constraint holds, so
// that its splits read as clades.
void HangOutside(Tree& tree, std::span<const int> outgroup, std::span<const NamedSet> constraints) {
  if (!outgroup.empty()) {
    Rehang(tree, tree.parent[OtherTips(outgroup, tree.num_tips)[0]]);
    const int node = Impose(tree, outgroup);
    if (node != kNone) Rehang(tree, tree.parent[node]);
    return;
  }
  if (constraints.empty()) return;
  std::vector<bool> held(tree.num_tips);
  for (const NamedSet& set : constraints) {
    for (const int tip : set.members) held[tip] = true;
  }
  const auto free = std::find(held.begin(), held.end(), false);
  if (free != held.end()) return Rehang(tree, tree.parent[free - held.begin()]);
  HangOutside(tree, constraints[0].members, {});
}

int CountPolytomies(const Tree& tree) {
  int count = 0;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    count += tree.NumChildren(node) > (node == tree.root && !tree.rooted ? 3 : 2) ? 1 : 0;
  }
  return count;
}

// Distance methods leave some lengths a little below zero. Far below, the file is wrong.
absl::Status ReportLengths(const Tree& tree, const Dataset& data, const Hooks& hooks) {
  double total = 0;
  for (const double length : tree.length) total += length > 0 ? length : 0;
  int missing = 0, zero = 0, negative = 0;
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (node == tree.root) continue;
    const double length = tree.length[node];
    if (length < -0.05 * total) {
      return BadInput("--start-tree: ", BranchName(tree, node, data), " has the negative length ",
                      NumberText(length), ". Correct it, or remove the lengths.");
    }
    missing += std::isnan(length) ? 1 : 0;
    zero += length == 0 ? 1 : 0;
    negative += length < 0 ? 1 : 0;
  }
  std::vector<std::string> faults;
  if (missing > 0) faults.push_back(Counted(missing, "missing length"));
  if (zero > 0) faults.push_back(Counted(zero, "length of zero", "lengths of zero"));
  if (negative > 0) faults.push_back(Counted(negative, "negative length"));
  if (!faults.empty()) {
    hooks.notice(Concat("The start tree has ", Listed(faults), ", repaired with short branches."));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AddStartTree(const Inputs& inputs, const Dataset& data,
                          std::span<const NamedSet> constraints, const Hooks& hooks,
                          Analysis& analysis) {
  ASSIGN_OR_RETURN(std::optional<Tree> start,
                   GivenTree(inputs, "start-tree", inputs.spec.start_tree, data, hooks));
  ASSIGN_OR_RETURN(std::optional<Tree> fixed,
                   GivenTree(inputs, "fixed-topology", inputs.spec.fixed_topology, data, hooks));
  if (start && fixed) return BadInput("--fixed-topology is also the start, so drop --start-tree.");
  if (start) RETURN_IF_ERROR(ReportLengths(*start, data, hooks));
  Model& model = analysis.model;
  model.fixed_topology = fixed.has_value();
  if (fixed) start = std::move(fixed);
  if (!start) return absl::OkStatus();
  const std::string option = model.fixed_topology ? "--fixed-topology" : "--start-tree";
  Tree tree = *std::move(start);

  const bool rooted = model.tree_prior.rooted(), has_root = tree.NumChildren(tree.root) == 2;
  const std::vector<int>& outgroup = analysis.description.outgroup;
  if (!rooted) {
    tree = Unrooted(tree);
    Rehang(tree, tree.parent[0]);  // A constraint is the side without the first taxon.
  } else if (!has_root && !tree.rooted) {
    if (model.fixed_topology && outgroup.empty()) {
      return BadInput(
          "--fixed-topology is unrooted, but the prior is on rooted trees. Root it, or "
          "give --outgroup.");
    }
    hooks.notice(Concat("The tree of ", option, " is unrooted, and is given a root."));
    HangOutside(tree, outgroup, constraints);
  }
  tree.rooted = rooted;
  for (const NamedSet& constraint : constraints) {
    if (Impose(tree, constraint.members) != kNone) continue;
    return BadInput("The tree of ", option, " conflicts with ", constraint.name,
                    ". Change the tree or the constraint.");
  }
  const int polytomies = CountPolytomies(tree);
  const bool jumps = model.tree_prior.kind == TreePrior::Kind::kPolytomy;
  if (model.fixed_topology) {
    if (jumps) return BadInput("--fixed-topology leaves --prior polytomy nothing to choose.");
    if (polytomies > 0) {
      return BadInput("--fixed-topology has ", Counted(polytomies, "polytomy", "polytomies"),
                      ". Resolve them, or use --constraint-tree to sample their resolutions.");
    }
    analysis.description.methods += "The topology was fixed. ";
  } else if (polytomies > 0 && !jumps) {
    hooks.notice(Concat("The start tree has ", Counted(polytomies, "polytomy", "polytomies"),
                        ", repaired by resolving with short branches."));
  }
  analysis.Record(model.fixed_topology ? "fixed_topology" : "start_tree", TopologyText(tree, data));
  model.start_tree = std::move(tree);
  return absl::OkStatus();
}

}  // namespace coppice
