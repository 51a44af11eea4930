#ifndef CORE_SIMULATE_SITE_SIMULATOR_H_
#define CORE_SIMULATE_SITE_SIMULATOR_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"
#include "core/alignment/patterns.h"
#include "core/priors/nested_trees.h"
#include "core/substitution/process.h"
#include "core/tree/tree.h"

namespace coppice {

class SiteSource;

// An endless stream of independent sites on a tree. A site depends on the seed and on its place in
// the stream, not on how many are taken or in what portions. Under ascertainment, constant sites
// are left out.
class SiteSimulator {
 public:
  // An edge spans `rate` times its length, times Tree::rate if there is one.
  static absl::StatusOr<SiteSimulator> Create(const Tree& tree, const Process& process, double rate,
                                              uint64_t seed);
  // Sites on trees.Restricted(tips). With one seed, all stages share the Poisson process of
  // mutations on the pieces that they share, as the paper's corollaries assume.
  static absl::StatusOr<SiteSimulator> Coupled(const NestedTrees& trees, int tips,
                                               const Process& process, double rate, uint64_t seed);

  SiteSimulator(SiteSimulator&&) noexcept;
  SiteSimulator& operator=(SiteSimulator&&) noexcept;
  ~SiteSimulator();

  // Adds the next sites to a counter.
  void Count(int64_t sites, PatternCounter& counter);
  // The next sites. There is a name for each tip and a symbol for each state.
  Alignment Take(int sites, std::vector<std::string> taxa, const Alphabet& alphabet);

 private:
  SiteSimulator(std::unique_ptr<SiteSource> source, bool variable_only);
  static absl::StatusOr<SiteSimulator> Start(std::unique_ptr<SiteSource> source,
                                             bool variable_only);
  void NextBlock();

  std::unique_ptr<SiteSource> source_;
  bool variable_only_ = false;
  int next_ = 0, end_ = 0;  // The sites of the source's block that are still to be taken.
};

}  // namespace coppice

#endif  // CORE_SIMULATE_SITE_SIMULATOR_H_
