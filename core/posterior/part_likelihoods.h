#ifndef CORE_POSTERIOR_PART_LIKELIHOODS_H_
#define CORE_POSTERIOR_PART_LIKELIHOODS_H_

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/likelihood/directed_partials.h"
#include "core/likelihood/likelihood.h"
#include "core/posterior/target.h"

namespace coppice {

// The likelihood of every part for one chain. It is told what changes, and works out the least that
// it must compute again. No partial is saved for a roll-back: undoing an edit is one more change.
class PartLikelihoods {
 public:
  PartLikelihoods(const Target& target, ThreadPool* pool);

  // Starts afresh, from what `state` holds alone.
  void Reset(const State& state);

  // Call before the change.
  void EdgeChanges(const Tree& tree, int edge) {
    for (Part& part : parts_) part.partials.EdgeChanges(tree, edge);
  }
  void NeighboursChange(const Tree& tree, int node) {
    for (Part& part : parts_) part.partials.NeighboursChange(tree, node);
  }
  void ParameterChanges(int parameter);
  void WholeTreeChanges();

  // After local changes, the last of which was beside this inner node.
  double AtNode(const Tree& tree, int node);
  // After changes to parameters or to the whole tree.
  double Afresh(const State& state);
  void Commit(const State& state);
  void RollBack();

  Derivatives AlongEdge(const Tree& tree, const DirectedPartials::Motion& motion);
  Derivatives AroundNode(const Tree& tree, int node,
                         const std::array<DirectedPartials::Motion, 3>& motions);

  int64_t work() const;

 private:
  struct Part {
    Part(const SiteBlocks& sites, Shape shape, ThreadPool* pool)
        : partials(sites, shape, pool), whole(sites, shape, pool) {}

    DirectedPartials partials;
    WholeLikelihood whole;
    std::unique_ptr<Transitions> current = std::make_unique<Transitions>();
    std::unique_ptr<Transitions> trial = std::make_unique<Transitions>();
    double rate = 1, value = 0, trial_value = 0;
    bool new_process = false, new_distances = false;
  };

  const Target& target_;
  std::vector<Part> parts_;
  int64_t process_work_ = 0;
};

}  // namespace coppice

#endif  // CORE_POSTERIOR_PART_LIKELIHOODS_H_
