#ifndef CORE_MOVES_SWEEP_H_
#define CORE_MOVES_SWEEP_H_

#include "core/moves/move_context.h"

namespace coppice {

// Walks once round the tree, with a proposal for each length, age and rate. If `interchange`, it
// also tries nearest-neighbour interchanges, with a new length or age for the edge, and lingers
// where warm-up found the topology uncertain. It counts the interchanges in `tally`.
void Sweep(const MoveContext& context, bool interchange, Tally& tally);

}  // namespace coppice

#endif  // CORE_MOVES_SWEEP_H_
