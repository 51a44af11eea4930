#ifndef CORE_POSTERIOR_PART_LIKELIHOODS_H_
#define CORE_POSTERIOR_PART_LIKELIHOODS_H_

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/likelihood/directed_partials.h"
#include "core/likelihood/likelihood.h"
#include "core/posterior/drawn_rates.h"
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
    for (Part& part : parts_) part.Partials().EdgeChanges(tree, edge);
  }
  void NeighboursChange(const Tree& tree, int node) {
    for (Part& part : parts_) part.Partials().NeighboursChange(tree, node);
  }
  void ParameterChanges(int parameter);
  void WholeTreeChanges();

  // After local changes, the last of which was beside this inner node.
  double AtNode(const Tree& tree, int node);
  // After changes to parameters or to the whole tree.
  double Afresh(const State& state);
  void Commit(const State& state);
  void RollBack();

  // From the first of these to the second, only local changes are allowed, and the likelihood is
  // that given a rate category for each site. Each returns the new log-likelihood.
  double DrawRates(const Tree& tree, Random& random);
  double ForgetRates(const State& state);
  bool CanDrawRates() const;

  Derivatives AlongEdge(const Tree& tree, const DirectedPartials::Motion& motion);
  Derivatives AroundNode(const Tree& tree, int node,
                         const std::array<DirectedPartials::Motion, 3>& motions);

  int64_t work() const;

 private:
  struct Part {
    Part(const SiteBlocks& sites, Shape shape, ThreadPool* pool)
        : partials(sites, shape, pool), whole(sites, shape, pool) {}

    DirectedPartials& Partials() { return given_rates ? drawn->partials() : partials; }
    Transitions& Current() const { return given_rates ? drawn->transitions() : *current; }

    DirectedPartials partials;
    std::unique_ptr<DrawnRates> drawn;  // From the first draw on.
    WholeLikelihood whole;
    std::unique_ptr<Transitions> current = std::make_unique<Transitions>();
    std::unique_ptr<Transitions> trial = std::make_unique<Transitions>();
    double rate = 1, value = 0, trial_value = 0;
    bool new_process = false, new_distances = false;
    bool can_draw = false, given_rates = false;
  };

  const Target& target_;
  ThreadPool* pool_;
  std::vector<Part> parts_;
  int64_t process_work_ = 0;
};

}  // namespace coppice

#endif  // CORE_POSTERIOR_PART_LIKELIHOODS_H_
