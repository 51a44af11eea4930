#ifndef CORE_MOVES_GLIDE_H_
#define CORE_MOVES_GLIDE_H_

#include <vector>

#include "core/moves/move_context.h"

namespace coppice {

// Moves all of a dated tree's ages and rates at once, by Hamiltonian dynamics. The force comes from
// the priors and the EdgeCounts, so a whole path costs one true likelihood, which decides on it.
//
// The coordinates are the log of each inner node's age above its older child; the log of the clock
// rate; and under a relaxed clock s = ±rate_sd and each edge's z, where log r = s z - s^2 / 2.
class Glider {
 public:
  // What adapts: the leapfrog's step, and the share of the longest path that is taken.
  struct Sizes {
    void Fields(auto& archive) { archive(step, reach); }
    double step = 0.1, reach = 1;
  };

  // The context must have counts. `usual_sd` must not depend on the state.
  bool Propose(const MoveContext& context, double usual_sd, Sizes& sizes);

 private:
  void Read(const MoveContext& context, double usual_sd);
  // Sets the ages, distances and force from the position.
  void Feel(const MoveContext& context);
  void AddPriorOfAges(const MoveContext& context);
  void Write(const MoveContext& context) const;
  // The likeness of the log-likelihood, and log |d state / d position| less the kinetic energy.
  double LogLikeness(const Tree& tree) const;
  double LogVolume(const Tree& tree) const;

  // Each has the inner nodes' coordinates, then those of the clock rate, s, and every node's z.
  // One that does not move has an inverse mass of zero.
  std::vector<double> position_, momentum_, force_, inverse_mass_;
  int rate_at_ = 0, sd_at_ = 0, z_at_ = 0;

  std::vector<int> postorder_, by_age_, older_child_;  // The first two hold the inner nodes.
  std::vector<EdgeCounts::Term> terms_;
  std::vector<double> ages_, gaps_, distances_, age_slopes_, merger_slopes_;
  Timeline timeline_;
  double total_count_ = 0;
};

}  // namespace coppice

#endif  // CORE_MOVES_GLIDE_H_
