#ifndef CORE_MOVES_SWEEP_H_
#define CORE_MOVES_SWEEP_H_

#include "absl/functional/function_ref.h"
#include "core/moves/move_context.h"

namespace coppice {

// Walks once round the tree, with a proposal for each length, age and rate. If `interchange`, it
// also tries nearest-neighbour interchanges, with a new length or age for the edge, and lingers
// where warm-up found the topology uncertain. It counts the interchanges in `tally`. An unrooted
// tree then hangs from a uniform node, and `also` may move the subtree of each node that it visits.
void Sweep(
    const MoveContext& context, bool interchange, Tally& tally,
    absl::FunctionRef<void(int node)> also = [](int) {});

}  // namespace coppice

#endif  // CORE_MOVES_SWEEP_H_
