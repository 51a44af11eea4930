#include "core/priors/nested_trees.h"

#include "core/base/status.h"
#include "core/priors/draw_tree.h"

namespace coppice {

using Kind = TreePrior::Kind;

bool NestedTrees::CanGrow(const TreePrior& prior) {
  return prior.kind == Kind::kKingman || prior.kind == Kind::kCoalescent ||
         prior.kind == Kind::kYule || (prior.kind == Kind::kUniform && prior.branch.independent());
}

absl::StatusOr<NestedTrees> NestedTrees::Grow(const TreePrior& prior, int tips, Random& random,
                                              std::span<const double> values) {
  if (!CanGrow(prior)) {
    return BadInput("Nested trees need the prior kingman, coalescent or yule, or uniform with ",
                    "independent lengths such as branch=exp(1).");
  }
  RETURN_IF_ERROR(CheckDraw(prior, tips, values));
  NestedTrees trees;
  trees.dated_ = prior.dated();
  if (tips < trees.min_tips()) return BadInput("Nested unrooted trees start at 3 taxa.");
  const auto length = [&] { return prior.branch.distribution().Sample(random)[0]; };
  const auto holding_time = [&](double lineages) {
    if (prior.kind == Kind::kYule) return random.Exponential() / (lineages * values[0]);
    const double size = prior.kind == Kind::kKingman ? 1 : values[0];
    return size * random.Exponential() / (lineages * (lineages - 1) / 2);
  };
  if (trees.dated_) {
    trees.first_lengths_ = {holding_time(2)};
  } else {
    trees.first_lengths_ = {length(), length(), length()};
  }
  for (int n = trees.min_tips(); n < tips; ++n) {
    Step& step = trees.steps_.emplace_back();
    step.place = random.Below(trees.dated_ ? n : 2 * n - 3);
    if (!trees.dated_) {
      step.at_top = random.Coin();
      step.inner_length = length();
    }
    step.tip_length = trees.dated_ ? holding_time(n + 1) : length();
  }
  return trees;
}

Tree NestedTrees::Restricted(int tips) const {
  return dated_ ? GrowDated(tips, nullptr) : GrowUnrooted(tips, nullptr);
}

std::vector<NestedTrees::Piece> NestedTrees::Pieces(int tips) const {
  std::vector<Piece> pieces;
  dated_ ? GrowDated(tips, &pieces) : GrowUnrooted(tips, &pieces);
  return pieces;
}

// Inner node tips + e opens epoch e, in which there are e + 2 lineages. A piece is one lineage's
// epoch.
Tree NestedTrees::GrowDated(int tips, std::vector<Piece>* pieces) const {
  const auto holding_time = [&](int e) {
    return e == 0 ? first_lengths_[0] : steps_[e - 1].tip_length;
  };
  Tree tree(tips, true);
  tree.age.resize(tips);
  tree.root = 0;
  std::vector<int> lineage(2 * tips - 1);
  for (int epoch = 0; epoch + 1 < tips; ++epoch) {
    const int split = epoch == 0 ? 0 : steps_[epoch - 1].place, joint = tree.AddNode();
    tree.Replace(split, joint);
    tree.Attach(split, joint);
    tree.Attach(epoch + 1, joint);
    lineage[joint] = split;
  }
  double age = 0;
  for (int epoch = tips - 2; epoch >= 0; --epoch)
    tree.age[tips + epoch] = age += holding_time(epoch);
  tree.SetLengthsFromAges();
  for (int node = 0; pieces != nullptr && node < tree.num_nodes(); ++node) {
    if (node == tree.root) continue;
    const uint64_t own = tree.IsTip(node) ? node : lineage[node];
    const int end = tree.IsTip(node) ? tips - 1 : node - tips;
    for (int epoch = tree.parent[node] - tips; epoch < end; ++epoch) {
      pieces->push_back({node, (own << 32) + epoch, holding_time(epoch)});
    }
  }
  return tree;
}

// Each edge is one piece, numbered in the order of creation.
Tree NestedTrees::GrowUnrooted(int tips, std::vector<Piece>* pieces) const {
  Tree tree(tips, false);
  tree.root = tree.AddNode();
  std::vector<int> below = {0, 1, 2};  // The node that names each piece.
  std::vector<double> lengths = first_lengths_;
  for (const int tip : below) tree.Attach(tip, tree.root);
  for (int tip = 3; tip < tips; ++tip) {
    const Step& step = steps_[tip - 3];
    const int old = below[step.place], joint = tree.AddNode();
    tree.Replace(old, joint);
    tree.Attach(old, joint);
    tree.Attach(tip, joint);
    below[step.place] = step.at_top ? old : joint;
    below.insert(below.end(), {step.at_top ? joint : old, tip});
    lengths.insert(lengths.end(), {step.inner_length, step.tip_length});
  }
  for (size_t id = 0; id < below.size(); ++id) {
    tree.length[below[id]] = lengths[id];
    if (pieces != nullptr) pieces->push_back({below[id], id, lengths[id]});
  }
  return tree;
}

}  // namespace coppice
