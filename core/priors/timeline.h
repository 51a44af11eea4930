#ifndef CORE_PRIORS_TIMELINE_H_
#define CORE_PRIORS_TIMELINE_H_

#include <vector>

#include "core/tree/tree.h"

namespace coppice {

// The ages of a dated tree's tips and of its inner nodes, each in increasing order.
struct Timeline {
  void Assign(const Tree& tree);
  // Changes one age, at a cost that grows with the number of ages that it passes.
  void Move(bool tip, double from, double to);

  std::vector<double> tips, mergers;
};

}  // namespace coppice

#endif  // CORE_PRIORS_TIMELINE_H_
