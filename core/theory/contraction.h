#ifndef CORE_THEORY_CONTRACTION_H_
#define CORE_THEORY_CONTRACTION_H_

#include "core/theory/lemma.h"

// Conditions (11) to (13) of the paper's Theorem 2, as it states them, with the sequences of its
// sections 6.2 (Kingman) and 6.3 (uniform). The number of sites, k, enters only as its log.
namespace coppice {

class Contraction {
 public:
  // The sequences' free constants.
  struct Choice {
    double c = 1, beta = 2, delta = 1;
    double lambda = 1;  // The rate of the uniform prior's exponential lengths.
  };

  // A slack is the log of the ratio of a condition's sides, and is not negative where it holds.
  struct Point {
    bool holds() const {
      return entropy >= 0 && remaining_mass >= 0 && prior_mass >= 0 && log_epsilon < 0 &&
             log_zeta <= log_epsilon;
    }

    double log_sites = 0;
    double log_epsilon = 0, log_zeta = 0;                    // Not squared.
    double log_f = 0, log_g = 0;                             // The sieve.
    double entropy = 0, remaining_mass = 0, prior_mass = 0;  // The slacks of (11), (12) and (13).
  };

  // The prior is Kingman's if the truth has a clock.
  Contraction(Coordinates truth, const RateConstants& constants, const Choice& choice);

  // For log_sites > 0.
  Point At(double log_sites) const;
  // The least log k from which every Point holds. Infinite if that is past kMaxLogSites.
  double LogSitesNeeded() const;
  static constexpr double kMaxLogSites = 1e100;

  double f_tilde() const { return f_tilde_; }
  double log_topologies() const { return log_topologies_; }

 private:
  double RemainingMassSlack(double k_zeta2, double log_f, double log_g) const;
  double LogBallMass(double log_radius) const;

  Coordinates truth_;
  RateConstants constants_;
  Choice choice_;
  double f_tilde_, log_topologies_;
  double log_density_ = 0;  // Of the prior at the true lengths, given the topology.
  double room_;             // The radius of the largest ball about them within L_f.
  // Under Kingman, P(some edge is longer than g) <= root_tail_ exp(-g) + inner_tail_ exp(-3g).
  double root_tail_ = 0, inner_tail_ = 0;
};

}  // namespace coppice

#endif  // CORE_THEORY_CONTRACTION_H_
