#ifndef CORE_THEORY_LEMMA_H_
#define CORE_THEORY_LEMMA_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/substitution/process.h"
#include "core/tree/tree.h"

// Lemma 1 of Kirichenko, Kelly and Koskela, "Asymptotic guarantees for Bayesian phylogenetic tree
// reconstruction", which bounds the divergence between two trees of one topology.
namespace coppice {

// Those of section 2.3, for the rate matrix `rate` times Q.
struct RateConstants {
  // Refuses what the paper's model lacks: rate categories, ascertainment, a reducible Q, or a state
  // that the root cannot have.
  static absl::StatusOr<RateConstants> Of(const Process& process, double rate);

  // Equation (7). Under both priors an edge's length has a derivative of 0 or 1 in each coordinate,
  // so the norm of those derivatives is 1.
  double LogB(int tips) const;
  // The log of B_n f^(-nw).
  double LogSlope(int tips, double f) const;

  int states = 0;
  double eta = 0;         // The least positive rate.
  double gamma = 0;       // The greatest absolute entry.
  int w = 0;              // The most changes that it takes to get from one state to another.
  double least_root = 0;  // The least probability of a state at the root.
  double least_stay = 0;  // The infimum of the diagonal of exp(Qt) over all t.
};

// A binary tree as the paper's (T, x).
struct Coordinates {
  // With a clock, x is the holding times from the root on, and T the ranked topology. Without, x is
  // the lengths of the unrooted tree. All must be positive.
  static absl::StatusOr<Coordinates> Of(const Tree& tree, bool clock);

  int tips = 0;
  bool clock = false;
  std::vector<double> x;
  std::vector<uint64_t> topology;  // The key of each coordinate's clade or split.
  double shortest_external = 0;
};

// The logs of the right-hand sides of (8) and (9), at the supremum of the f that the lemma allows.
struct DivergenceBound {
  double f = 0, distance = 0;
  double log_kl = 0, log_variation = 0;
};

absl::StatusOr<DivergenceBound> BoundDivergence(const Coordinates& first, const Coordinates& second,
                                                const RateConstants& constants);

}  // namespace coppice

#endif  // CORE_THEORY_LEMMA_H_
