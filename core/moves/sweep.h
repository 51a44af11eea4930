#ifndef CORE_MOVES_SWEEP_H_
#define CORE_MOVES_SWEEP_H_

#include "core/moves/move_context.h"

namespace coppice {

// Walks once round the tree, proposing each length, age and rate from its derivatives. If
// `interchange`, it also tries a nearest-neighbour interchange at inner edges, with a new length or
// age for the edge, and counts those in `tally`.
void Sweep(const MoveContext& context, bool interchange, Tally& tally);

}  // namespace coppice

#endif  // CORE_MOVES_SWEEP_H_
