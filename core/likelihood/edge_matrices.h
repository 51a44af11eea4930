#ifndef CORE_LIKELIHOOD_EDGE_MATRICES_H_
#define CORE_LIKELIHOOD_EDGE_MATRICES_H_

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/likelihood/plan.h"
#include "core/tree/tree.h"

namespace coppice {

// An edge's length in units of Q, given the rate at which a part evolves.
inline double Distance(const Tree& tree, int edge, double rate) {
  return (tree.rate.empty() ? rate : rate * tree.rate[edge]) * tree.length[edge];
}

// A matrix for each edge of a binary tree and each group of sites, computed when its distance
// changes.
class EdgeMatrices {
 public:
  // `revisited` says whether an edge may go back to an earlier distance.
  EdgeMatrices(const SiteBlocks& sites, Shape shape, bool revisited)
      : sites_(sites),
        segment_size_(shape.states * shape.categories * kLanes),
        edges_(2 * static_cast<size_t>(sites.num_tips)),
        spares_(revisited && shape.states > 4 ? kSpares : 0) {
    for (int edge = 0; edge < edges_.size(); ++edge)
      edges_[edge].columns = edge < sites.num_tips ? sites.num_codes[edge] : shape.states;
    Divide();
  }

  // Call when the sites have been regrouped.
  void Divide() {
    const auto widest = std::ranges::max_element(edges_, {}, &Edge::columns) - edges_.begin();
    const size_t largest = Size(static_cast<int>(widest)) * sites_.groups.size();
    size_t size = 0;
    for (int edge = 0; edge < edges_.size(); ++edge) {
      edges_[edge].offset = size;
      size += spares_.empty() ? Size(edge) * sites_.groups.size() : largest;
    }
    for (Edge& spare : spares_) spare.offset = std::exchange(size, size + largest);
    matrices_.resize(size);
    trial_size_ = 3 * largest;
    trials_.resize(3 * trial_size_);
    Forget();
  }

  // Call when the process changes.
  void Forget() {
    for (Edge& edge : edges_) edge.distance = -1;
    for (Edge& spare : spares_) spare.distance = -1;
  }

  // An edge's matrices, which are ready once the transitions are flushed.
  const double* Of(Transitions& transitions, int edge, double distance, bool from_above) {
    Edge& cached = edges_[edge];
    from_above = from_above && !transitions.process().reversible;
    const auto fits = [&](const Edge& old) {
      return old.distance == distance && old.from_above == from_above &&
             old.columns == cached.columns;
    };
    if (fits(cached)) return matrices_.data() + cached.offset;
    if (const auto spare = std::ranges::find_if(spares_, fits); spare != spares_.end()) {
      std::swap(cached, *spare);
      return matrices_.data() + cached.offset;
    }
    if (!spares_.empty() && cached.distance >= 0) {
      oldest_spare_ = (oldest_spare_ + 1) % spares_.size();
      cached.offset = std::exchange(spares_[oldest_spare_], cached).offset;
    }
    double* matrix = matrices_.data() + cached.offset;
    for (const SiteBlocks::Group& group : sites_.groups) {
      transitions.Queue({distance * group.rate, matrix, cached.columns}, from_above);
      matrix += Size(edge);
    }
    cached.distance = distance;
    cached.from_above = from_above;
    return matrices_.data() + cached.offset;
  }

  Plan::Input TipInput(Transitions& transitions, int tip, double distance) {
    return {.tip = tip,
            .matrix = Of(transitions, tip, distance, false),
            .group_stride = Size(tip),
            .distance = distance};
  }

  // Gives `input` the same with derivatives, in one of three places that the cache does not use.
  void Trial(Transitions& transitions, int place, int edge, double distance, double pace,
             bool from_above, Plan::Input& input) {
    double* matrix = trials_.data() + place * trial_size_;
    input.matrix = matrix;
    input.order_stride = Size(edge);
    input.group_stride = 3 * Size(edge);
    for (const SiteBlocks::Group& group : sites_.groups) {
      transitions.FillWithDerivatives({distance * group.rate, matrix, edges_[edge].columns},
                                      from_above, pace * group.rate);
      matrix += input.group_stride;
    }
  }

  // The third neighbour of a root that has two children.
  Plan::Input RootInput(const Transitions& transitions) const {
    return {.tip = sites_.num_tips,
            .matrix = transitions.root_matrix(),
            .order_stride = segment_size_,
            .distance = 1e9};
  }

 private:
  static constexpr size_t kSpares = 12;

  struct Edge {
    size_t offset = 0;
    int columns = 0;
    bool from_above = false;
    double distance = -1;
  };

  int Size(int edge) const {
    return MatrixJob{.columns = edges_[edge].columns}.segments() * segment_size_;
  }

  const SiteBlocks& sites_;
  int segment_size_;
  size_t trial_size_ = 0;
  std::vector<Edge> edges_;
  // Large matrices that were just replaced, which a rejected move will want back.
  std::vector<Edge> spares_;
  size_t oldest_spare_ = 0;
  AlignedVector<double> matrices_, trials_;
};

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_EDGE_MATRICES_H_
