#ifndef CORE_MOVES_TREE_DISTRIBUTION_H_
#define CORE_MOVES_TREE_DISTRIBUTION_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/moves/regression.h"
#include "core/random/random.h"
#include "core/summary/flat_tree.h"
#include "core/summary/key_index.h"

namespace coppice {

// A distribution over whole binary trees, learned from draws: an independence proposal, and the
// importance distribution of the marginal likelihood.
//
// A clade divides as it did in the draws (conditional clade probabilities, Larget 2013); an
// unrooted tree is taken as the clade of all tips but the first. Each node then has one coordinate,
// the cube root of its edge's length or of its age above its older child, which makes a gamma
// nearly normal. It is normal, given those of the neighbours drawn before it. All share one random
// scale, which makes the whole a t distribution, so that a chain does not stick in the tails.
class TreeDistribution {
 public:
  // A tree in terms of the learned clades. Parents come before their children.
  struct Node {
    int clade = kNone, division = kNone;
    int children = kNone;  // The first of two.
    int source = kNone;    // Its number in the tree.
    double coordinate = 0, age = 0, residual = 0;
  };
  struct Scratch {
    std::vector<Node> nodes;
    std::vector<std::array<int, 2>> children;
    Flattener flatten;
  };

  struct Example {
    FlatTree tree;
    double weight = 1;
    double covariate = kNaN;  // A number that ages may depend on.
  };

  void Learn(std::span<const Example> examples, uint64_t all_tips);
  bool empty() const { return divisions_.empty(); }

  // Returns the log density, or NaN if the draw is no tree. `like` gives the tips' ages.
  double Draw(const Tree& like, double covariate, Random& random, Scratch& scratch,
              Tree& tree) const;
  // -infinity if the tree could not be drawn.
  double LogDensity(const Tree& tree, double covariate, Scratch& scratch) const;

  void Fields(auto& archive) {
    archive(all_tips_, rooted_, dated_, dimension_, freedom_, log_constant_, clade_index_,
            division_index_, clades_, divisions_, choices_, top_);
  }

 private:
  struct Clade {
    void Fields(auto& archive) { archive(tip, first_choice, choices, mean); }
    int tip = kNone, first_choice = 0, choices = 0;
    double mean = 0;
  };
  struct Division {
    void Fields(auto& archive) { archive(clade, halves, log_probability, offset, conditionals); }
    int clade = kNone;
    std::array<int, 2> halves{};
    double log_probability = 0;
    double offset = 0;  // Added to the clade's mean.
    // Of its own age, or of each half's length.
    std::array<Conditional, 2> conditionals;
  };
  struct Choice {
    void Fields(auto& archive) { archive(cumulative, division); }
    double cumulative = 0;
    int division = kNone;
  };

  // Lays a tree out in scratch.nodes, with `find` giving the division of a clade into two keys.
  bool LayOut(const FlatTree& tree, Scratch& scratch, auto&& find) const;
  // Calls visit(node, division, which conditional, x1, x2) for each coordinate, in the order drawn.
  void ForEachCoordinate(std::span<Node> nodes, double covariate, auto&& visit) const;
  double Expected(const Node& node) const {
    return clades_[node.clade].mean +
           (node.division == kNone ? 0 : divisions_[node.division].offset);
  }
  // Draws the coordinates if `random` is given, and returns the tree's log density.
  double Walk(std::span<Node> nodes, double covariate, Random* random) const;
  void LearnChoices(const std::vector<Regression>& by_division);

  uint64_t all_tips_ = 0;
  bool rooted_ = false, dated_ = false;
  double dimension_ = 0, freedom_ = 0, log_constant_ = 0;
  KeyIndex clade_index_, division_index_;
  std::vector<Clade> clades_;  // The first is the root's.
  std::vector<Division> divisions_;
  std::vector<Choice> choices_;
  Conditional top_;  // Of the edge to the first tip, in an unrooted tree.
};

}  // namespace coppice

#endif  // CORE_MOVES_TREE_DISTRIBUTION_H_
