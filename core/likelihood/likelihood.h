#ifndef CORE_LIKELIHOOD_LIKELIHOOD_H_
#define CORE_LIKELIHOOD_LIKELIHOOD_H_

#include <span>
#include <vector>

#include "core/alignment/patterns.h"
#include "core/likelihood/edge_matrices.h"
#include "core/likelihood/plan.h"
#include "core/substitution/process.h"
#include "core/tree/tree.h"

namespace coppice {

// For any tree of two or more tips whose lengths are distances. -infinity if the data are
// impossible.
double LogLikelihood(const Tree& tree, const Patterns& patterns, const Process& process);

// The log-probability of each pattern, without a correction for ascertainment.
std::vector<double> PatternLogLikelihoods(const Tree& tree, const Patterns& patterns,
                                          const Process& process);

// The likelihood of whole binary trees. It keeps no partials, so it needs little memory and works
// within the processor's cache.
class WholeLikelihood {
 public:
  WholeLikelihood(const SiteBlocks& sites, Shape shape, ThreadPool* pool = nullptr)
      : plan_(sites, shape, 0, pool), matrices_(sites, shape, false) {}

  double Evaluate(const Tree& tree, Transitions& transitions, double rate,
                  std::span<double> by_pattern = {});
  int64_t work() const { return plan_.work(); }

 private:
  Plan plan_;
  EdgeMatrices matrices_;
  std::vector<Plan::Input> stack_;
  std::vector<int> free_slots_;
};

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_LIKELIHOOD_H_
