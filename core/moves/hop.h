#ifndef CORE_MOVES_HOP_H_
#define CORE_MOVES_HOP_H_

#include <vector>

#include "core/moves/move_context.h"

namespace coppice {

// Moves a subtree to another of the places where warm-up saw it, with the lengths that were
// seen there. It favours places that interchanges reach only through a valley.
// An unrooted tree must hang from a uniform node.
class Hopper {
 public:
  bool Propose(const MoveContext& context, int subtree);

 private:
  struct Place {
    int edge, previous;  // `previous` is the place before it on the way from the present one.
    bool upward;
    double frequency;
    double valley;  // The lowest frequency between the two; infinite if they are neighbours.
  };

  // Lists the places, the present one first, and the chance of proposing each.
  void Survey(const MoveContext& context, int subtree);
  bool Land(const MoveContext& context, int subtree, int there);
  double ChanceOf(int edge) const;

  std::vector<Place> places_;
  std::vector<double> chances_;
  std::vector<int> edges_;
};

}  // namespace coppice

#endif  // CORE_MOVES_HOP_H_
