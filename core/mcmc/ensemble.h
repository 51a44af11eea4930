#ifndef CORE_MCMC_ENSEMBLE_H_
#define CORE_MCMC_ENSEMBLE_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/thread_pool.h"
#include "core/mcmc/chain.h"
#include "core/summary/draws.h"

namespace coppice {

// Advances chains side by side, a round at a time. Each starts its round from its state alone, so
// neither the threads nor a save between rounds changes a bit.
class Ensemble {
 public:
  using Visitor = absl::FunctionRef<void(int chain, int64_t iteration, Posterior&)>;

  Ensemble(const Model& model, int threads);

  const Arena& arena() const { return arena_; }
  const Target& target() const { return arena_.target; }
  absl::StatusOr<std::vector<Chain>> Start(uint64_t seed, int chains);
  Draws NoDraws(int chains) const;

  // Makes iterations (from, to], calling `visit` after each. Returns the work of one, on average.
  double Advance(std::span<Chain> chains, const Tuning& tuning, Phase phase, int64_t from,
                 int64_t to, Visitor visit);
  // The same, keeping a draw after every draws.iterations_per_draw.
  double Advance(std::span<Chain> chains, const Tuning& tuning, Phase phase, int64_t from,
                 int64_t to, Draws& draws);
  // Calls body(index, walker) for each index, over the threads.
  void ForEach(int count, absl::FunctionRef<void(int, Walker&)> body);

  // How many chains may advance at once. Further threads share their sites, which saves memory.
  static int MostWalkers(const Model& model);
  // How many iterations make a round of a fraction of a second.
  static int64_t RoundLength(double work_per_iteration, size_t chains);

 private:
  Arena arena_;
  int threads_;
  std::unique_ptr<ThreadPool> pool_;
  std::vector<std::unique_ptr<Walker>> walkers_;
};

}  // namespace coppice

#endif  // CORE_MCMC_ENSEMBLE_H_
