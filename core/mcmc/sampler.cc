#include "core/mcmc/sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/archive.h"
#include "core/base/status.h"
#include "core/mcmc/warm_up.h"

namespace coppice {
namespace {

// The draws kept, as a multiple of the target ESS, at which they are thinned by half.
constexpr double kMostDrawsPerEss = 8;
// Runs that need this many times the iterations that warm-up promised go back to warm-up.
constexpr double kDisappointment = 8;
constexpr double kMostIterationsPerEss = 20'000;

int WarmUpChains(const Model& model, int runs) {
  return std::max(runs, WarmUp::PeaksLikely(model) ? 8 : 4);
}

double WarmUpGoal(double ess) { return std::clamp(ess / 20, 60.0, 400.0); }

}  // namespace

class Sampler::Engine {
 public:
  Engine(const Model& model, int threads) : ensemble_(model, threads) {}

  absl::Status Start(const SamplerSettings& settings) {
    settings_ = settings;
    ASSIGN_OR_RETURN(
        warm_up_,
        WarmUp::Start(ensemble_, settings.seed,
                      WarmUpChains(ensemble_.target().model(), settings.runs),
                      WarmUpGoal(settings.ess), WarmUp::ScoutsFor(ensemble_.target().model())));
    return absl::OkStatus();
  }

  void Step() {
    if (finished_) return;
    if (sampling_) {
      Sample();
      return;
    }
    warm_up_.Step(ensemble_);
    verdict_ = AsWarmUp(warm_up_.verdict);
    if (!warm_up_.finished) return;
    if (warm_up_.verdict.runs_agree) {
      BeginSampling();
    } else {
      finished_ = true;
      verdict_ = CurrentVerdict();
    }
  }

  void Extend(double ess) {
    // A check that was planned for a higher target may be far off.
    if (ess < std::exchange(settings_.ess, ess) && sampling_)
      PlanCheck(std::max(static_cast<double>(iteration_), 100.0));
    if (!std::exchange(finished_, false)) return;
    if (!sampling_) {
      warm_up_.Prolong(ensemble_);
      return;
    }
    limit_ = static_cast<double>(iteration_) + kMostIterationsPerEss * ess;
    Check();
  }

  const Draws& draws() const {
    if (sampling_) return draws_.runs[0].size() > 0 ? draws_ : warm_up_.draws;
    return 2 * warm_up_.done >= warm_up_.length || warm_up_.stage == 0 ? warm_up_.draws
                                                                       : warm_up_.earlier;
  }
  bool warming_up() const { return &draws() != &draws_; }

  Verdict CurrentVerdict() const {
    const Verdict verdict = Judge(draws(), settings_.ess, ensemble_.target().model().taxa);
    return warming_up() ? AsWarmUp(verdict) : verdict;
  }

  void Fields(auto& archive) {
    archive(settings_, warm_up_, draws_, verdict_, iteration_, next_check_, limit_, sampling_,
            finished_);
  }

  SamplerSettings settings_;
  Verdict verdict_;
  bool finished_ = false;

 private:
  Verdict AsWarmUp(Verdict verdict) const {
    if (!finished_ || verdict.converged) {
      verdict.message =
          "Not converged: the run stopped during warm-up, so these draws are no sample of the "
          "posterior. Let it go on.";
    }
    verdict.converged = false;
    return verdict;
  }

  void BeginSampling() {
    sampling_ = true;
    draws_ = ensemble_.NoDraws(settings_.runs);
    warm_up_.earlier = {};
    for (RunDraws& misses : warm_up_.near_misses) misses = {};
    iteration_ = 0;
    limit_ = kMostIterationsPerEss * std::max(settings_.ess, 100.0);
    // Warm-up's estimate is on the high side, as the tuning has improved since.
    PlanCheck(std::max(
        settings_.ess * std::max(1.2, 0.6 * warm_up_.IterationsPerEffectiveDraw()) / settings_.runs,
        100.0));
  }

  void PlanCheck(double iteration) {
    const int64_t unit = 2 * static_cast<int64_t>(draws_.iterations_per_draw);
    next_check_ = (static_cast<int64_t>(iteration) / unit + 1) * unit;
  }

  void Sample() {
    const auto most_draws =
        2 * static_cast<int64_t>(
                std::max(kMostDrawsPerEss * settings_.ess, 4000.0) / (2 * settings_.runs) + 100);
    const int64_t full = most_draws * draws_.iterations_per_draw;
    if (iteration_ >= full) {
      for (RunDraws& run : draws_.runs) run.KeepEveryOther();
      draws_.iterations_per_draw *= 2;
      return;
    }
    const int64_t to =
        std::min({next_check_, full,
                  iteration_ + Ensemble::RoundLength(warm_up_.work_per_iteration, settings_.runs)});
    ensemble_.Advance(std::span(warm_up_.chains).first(settings_.runs), warm_up_.tuning,
                      Phase::kFrozen, iteration_, to, draws_);
    iteration_ = to;
    if (iteration_ == next_check_) Check();
  }

  void Check() {
    verdict_ = Judge(draws_, settings_.ess, ensemble_.target().model().taxa);
    const auto iterations = static_cast<double>(iteration_);
    finished_ = verdict_.converged || iterations >= limit_;
    if (finished_) return;
    const double made = iterations * settings_.runs,
                 promised = warm_up_.IterationsPerEffectiveDraw();
    const bool longer_than_warm_up =
        made > 2 * static_cast<double>(warm_up_.length * warm_up_.chains.size());
    if (longer_than_warm_up && made > kDisappointment * promised * verdict_.min_ess &&
        verdict_.min_ess < settings_.ess / 4) {
      sampling_ = false;
      warm_up_.Reopen(ensemble_, std::exchange(draws_, {}));
      verdict_ = AsWarmUp(verdict_);
      return;
    }
    PlanCheck(iterations *
              std::clamp(1.04 * settings_.ess / std::max(verdict_.min_ess, 1.0), 1.12, 2.0));
  }

  Ensemble ensemble_;
  WarmUp warm_up_;  // Its first chains go on as the runs.
  Draws draws_;
  int64_t iteration_ = 0, next_check_ = 0;
  double limit_ = 0;
  bool sampling_ = false;
};

absl::StatusOr<Sampler> Sampler::Start(const Model& model, const SamplerSettings& settings,
                                       int threads) {
  auto engine = std::make_unique<Engine>(model, threads);
  RETURN_IF_ERROR(engine->Start(settings));
  return Sampler(std::move(engine));
}

absl::StatusOr<Sampler> Sampler::Restore(const Model& model, std::string_view saved, int threads) {
  auto engine = std::make_unique<Engine>(model, threads);
  ArchiveReader reader(saved);
  reader(*engine);
  if (!reader.complete()) return BadInput("The saved state of the sampler is damaged.");
  return Sampler(std::move(engine));
}

double Sampler::BytesNeeded(const Model& model, const SamplerSettings& settings, int threads) {
  const double taxa = model.num_taxa;
  double shared = 0;
  for (const Part& part : model.parts) shared += 6 * taxa * part.patterns.size();
  // The draws, and their copy in a checkpoint.
  const double draws = 2 * (kMostDrawsPerEss * settings.ess + 12'000) * (36 * taxa + 100);
  const int chains = std::max(WarmUp::ScoutsFor(model), WarmUpChains(model, settings.runs));
  return shared + draws +
         Walker::Bytes(model) * std::min({threads, chains, Ensemble::MostWalkers(model)});
}

Sampler::Sampler(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

void Sampler::Step() { engine_->Step(); }
bool Sampler::finished() const { return engine_->finished_; }
void Sampler::Extend(double ess) { engine_->Extend(ess); }
const SamplerSettings& Sampler::settings() const { return engine_->settings_; }
bool Sampler::warming_up() const { return engine_->warming_up(); }
const Draws& Sampler::draws() const { return engine_->draws(); }
const Verdict& Sampler::last_verdict() const { return engine_->verdict_; }
Verdict Sampler::CurrentVerdict() const { return engine_->CurrentVerdict(); }

std::string Sampler::Save() const {
  ArchiveWriter writer;
  writer(*engine_);
  return writer.Take();
}

}  // namespace coppice
