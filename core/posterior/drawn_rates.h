#ifndef CORE_POSTERIOR_DRAWN_RATES_H_
#define CORE_POSTERIOR_DRAWN_RATES_H_

#include <cstdint>
#include <vector>

#include "core/likelihood/directed_partials.h"
#include "core/likelihood/likelihood.h"
#include "core/random/random.h"

namespace coppice {

// The sites of one part, each in a rate category that was drawn for it. Moves on the tree may use
// the likelihood given these, as in a Gibbs sampler, which costs one category and not all.
class DrawnRates {
 public:
  // It uses the memory of the partials that it stands in for, whose contents are lost at each draw.
  DrawnRates(const SiteBlocks& sites, const DirectedPartials& over_all_rates, ThreadPool* pool);

  // Ascertainment ties a site's probability to all the categories, and a site cannot be shared out
  // in fractions.
  static bool Suits(const Process& process, const SiteBlocks& sites);

  // From each site's posterior, given a tree whose lengths times `rate` are distances.
  void Draw(const Tree& tree, const Process& process, double rate, Random& random);

  DirectedPartials& partials() { return partials_; }
  Transitions& transitions() { return one_category_; }
  int64_t work() const { return partials_.work() + whole_.work() + work_; }

 private:
  // Shares a lane's sites among the categories by their chances. The last is that of invariant
  // sites, which no longer depend on the tree.
  void ShareOut(int lane, std::span<const double> chances, Random& random);

  const SiteBlocks& all_;
  SiteBlocks drawn_;
  Transitions one_category_;
  WholeLikelihood whole_;
  DirectedPartials partials_;
  std::vector<std::vector<double>> logs_;  // Of each pattern's likelihood, by category.
  std::vector<std::vector<SiteBlocks::Share>> shares_;
  int64_t work_ = 0;
};

}  // namespace coppice

#endif  // CORE_POSTERIOR_DRAWN_RATES_H_
