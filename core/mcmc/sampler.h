#ifndef CORE_MCMC_SAMPLER_H_
#define CORE_MCMC_SAMPLER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/posterior/model.h"
#include "core/summary/draws.h"
#include "core/summary/verdict.h"

namespace coppice {

inline constexpr int kMostRuns = 256;

struct SamplerSettings {
  void Fields(auto& archive) { archive(seed, runs, ess); }

  uint64_t seed = 0;
  int runs = 2;
  double ess = 625;
};

// Warm-up, then independent runs until they converge. The draws depend on the model and the
// settings alone: not on the threads, nor on when the sampler was saved and restored.
class Sampler {
 public:
  // `model` must outlive the sampler. Fails if no tree has a positive density.
  static absl::StatusOr<Sampler> Start(const Model& model, const SamplerSettings& settings,
                                       int threads);
  static absl::StatusOr<Sampler> Restore(const Model& model, std::string_view saved, int threads);
  // The memory that a run will need, roughly.
  static double BytesNeeded(const Model& model, const SamplerSettings& settings, int threads);

  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  // Does a fraction of a second's work.
  void Step();
  // Whether it has converged, or given up on runs that do not come to agree.
  bool finished() const;
  // Goes on to another target.
  void Extend(double ess);
  std::string Save() const;

  const SamplerSettings& settings() const;
  bool warming_up() const;
  // The kept draws. During warm-up, its latest draws.
  const Draws& draws() const;
  // That of the last check, which is of draws() once finished.
  const Verdict& last_verdict() const;
  // That of draws() as they stand. Never converged during warm-up.
  Verdict CurrentVerdict() const;

 private:
  class Engine;
  explicit Sampler(std::unique_ptr<Engine> engine);
  std::unique_ptr<Engine> engine_;
};

}  // namespace coppice

#endif  // CORE_MCMC_SAMPLER_H_
