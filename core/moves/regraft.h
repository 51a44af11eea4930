#ifndef CORE_MOVES_REGRAFT_H_
#define CORE_MOVES_REGRAFT_H_

#include <cstdint>
#include <vector>

#include "core/moves/move_context.h"
#include "core/moves/site_bits.h"

namespace coppice {

// Subtree prune and regraft. Every edge of the remaining tree is scored by parsimony in one sweep,
// and the better are proposed more often (Zhang, Huelsenbeck and Ronquist 2020). The subtree's
// length, or its parent's age, is drawn from the derivatives at the new place.
class Regrafter {
 public:
  explicit Regrafter(const SiteBits& bits, int num_tips);

  // Returns whether the tree changed.
  bool Propose(const MoveContext& context, int subtree);

 private:
  // Fills `places_` and `costs_` for the tree without `subtree`.
  void ScorePlaces(const Tree& tree, int subtree);

  const SiteBits& bits_;
  const Kernels& kernels_;
  AlignedVector<uint64_t> storage_;
  std::vector<const uint64_t*> below_, above_;
  std::vector<int> order_, places_, costs_;
  std::vector<double> weights_;
};

// Moves the root of a tree without a clock to a uniform point of a random edge.
void MoveRoot(const MoveContext& context);

}  // namespace coppice

#endif  // CORE_MOVES_REGRAFT_H_
