#ifndef CORE_MOVES_TREE_SIZE_H_
#define CORE_MOVES_TREE_SIZE_H_

#include "core/moves/move_context.h"

namespace coppice {

// The sum of the lengths or, with a clock, of each inner node's age above its older child.
double TreeSize(const Tree& tree);

// Multiplies each of those terms by exp(log_factor), and returns their number; or 0 if rounding
// has spoilt the tree.
int Resize(Tree& tree, double log_factor);

// Moves for dated trees. Each takes a step size, and returns whether it was accepted.

// Stretches the tree, and every sampled parameter by the power of time in its unit. Under a relaxed
// clock, or if all tips are of one age, the likelihood stays as it is.
bool StretchTime(const MoveContext& context, double step);
// Under a relaxed clock: the clock's rate against those of the edges.
bool ShiftRates(const MoveContext& context, double step);
// Under a relaxed clock: rate_sd, with each edge's rate keeping its quantile.
bool SpreadRates(const MoveContext& context, double step);
// The age of each tip that has a calibration.
void UpdateTipAges(const MoveContext& context);

}  // namespace coppice

#endif  // CORE_MOVES_TREE_SIZE_H_
