#ifndef CORE_MOVES_EDGE_COUNTS_H_
#define CORE_MOVES_EDGE_COUNTS_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/posterior/posterior.h"
#include "core/summary/key_index.h"

namespace coppice {

// A cheap likeness of a dated tree's likelihood, which only guides proposals: each edge holds a
// Poisson count of changes, so that log L = sum of (count log d - sites d) over the distances d.
// Both numbers are learned for each split. The two edges at the root are one.
class EdgeCounts {
 public:
  struct Term {
    void Fields(auto& archive) { archive(count, sites); }
    // In a variable that moves the distance at `pace`.
    Derivatives At(double distance, double pace) const {
      return {pace * (count / distance - sites), -count * Square(pace / distance)};
    }
    double count = 0, sites = 0;
  };
  // The true likelihood along one edge.
  struct Reading {
    uint64_t key = 0;
    double distance = 0;
    Derivatives derivatives;
  };

  static std::vector<Reading> ReadAll(Posterior& posterior);
  void Learn(std::span<const std::vector<Reading>> trees);
  bool empty() const { return terms_.empty(); }

  Term Of(const Posterior& posterior, int edge) const;
  // In the age of an inner node, and in the rate of an edge, at any value of them.
  Derivatives InAge(const Posterior& posterior, int node, double age) const;
  Derivatives InRate(const Posterior& posterior, int edge, double rate) const;

  void Fields(auto& archive) { archive(index_, terms_, unseen_); }

 private:
  KeyIndex index_;
  std::vector<Term> terms_;
  Term unseen_;
};

}  // namespace coppice

#endif  // CORE_MOVES_EDGE_COUNTS_H_
