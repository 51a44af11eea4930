#ifndef CORE_LIKELIHOOD_EDGE_MATRICES_H_
#define CORE_LIKELIHOOD_EDGE_MATRICES_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/likelihood/plan.h"
#include "core/tree/tree.h"

namespace coppice {

// An edge's length in units of Q, given the rate at which a part evolves.
inline double Distance(const Tree& tree, int edge, double rate) {
  return (tree.rate.empty() ? rate : rate * tree.rate[edge]) * tree.length[edge];
}

// A matrix for each edge of a binary tree, computed when its distance changes.
class EdgeMatrices {
 public:
  EdgeMatrices(const SiteBlocks& sites, Shape shape)
      : sites_(sites),
        segment_size_(shape.states * shape.categories * kLanes),
        edges_(2 * static_cast<size_t>(sites.num_tips)) {
    size_t size = 0;
    int widest = 0;
    for (int edge = 0; edge < edges_.size(); ++edge) {
      const int segments =
          edge < sites.num_tips ? sites.Segments(edge) : (shape.states + kLanes - 1) / kLanes;
      edges_[edge] = {.offset = size, .segments = segments};
      size += static_cast<size_t>(segments) * segment_size_;
      widest = std::max(widest, segments);
    }
    matrices_.resize(size);
    trial_size_ = static_cast<size_t>(3) * widest * segment_size_;
    trials_.resize(3 * trial_size_);
  }

  // Call when the process changes.
  void Forget() {
    for (Edge& edge : edges_) edge.distance = -1;
  }

  // An edge's matrix, which is ready once the transitions are flushed.
  const double* Of(Transitions& transitions, int edge, double distance, bool from_above) {
    Edge& cached = edges_[edge];
    double* matrix = &matrices_[cached.offset];
    from_above = from_above && !transitions.process().reversible;
    if (cached.distance != distance || cached.from_above != from_above) {
      transitions.Queue({distance, matrix, cached.segments}, from_above);
      cached.distance = distance;
      cached.from_above = from_above;
    }
    return matrix;
  }

  // Gives `input` the same with derivatives, in one of three places that the cache does not use.
  void Trial(Transitions& transitions, int place, int edge, double distance, double pace,
             bool from_above, Plan::Input& input) {
    double* matrix = &trials_[place * trial_size_];
    transitions.FillWithDerivatives({distance, matrix, edges_[edge].segments}, from_above, pace);
    input.matrix = matrix;
    input.order_stride = edges_[edge].segments * segment_size_;
  }

  // The third neighbour of a root that has two children.
  Plan::Input RootInput(const Transitions& transitions) const {
    return {.tip = sites_.num_tips,
            .matrix = transitions.root_matrix(),
            .order_stride = segment_size_,
            .distance = 1e9};
  }

 private:
  struct Edge {
    size_t offset = 0;
    int segments = 0;
    bool from_above = false;
    double distance = -1;
  };

  const SiteBlocks& sites_;
  int segment_size_;
  size_t trial_size_ = 0;
  std::vector<Edge> edges_;
  AlignedVector<double> matrices_, trials_;
};

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_EDGE_MATRICES_H_
