#include "core/mcmc/ensemble.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/status.h"
#include "core/mcmc/start_tree.h"

namespace coppice {
namespace {

constexpr double kRoundWork = 1e9, kBytesForWalkers = 3e9;

}  // namespace

Ensemble::Ensemble(const Model& model, int threads)
    : arena_(model), threads_(std::max(threads, 1)) {}

void Ensemble::ForEach(int count, absl::FunctionRef<void(int, Walker&)> body) {
  // Threads go to chains first, and those left over to sites.
  const int workers = std::min({threads_, count, MostWalkers(target().model())});
  if (walkers_.size() != workers) {
    walkers_.clear();
    pool_ = std::make_unique<ThreadPool>(workers);
    for (int i = 0; i < workers; ++i)
      walkers_.push_back(std::make_unique<Walker>(arena_, (threads_ + i) / workers));
  }
  pool_->For(count, [&](int index, int worker) { body(index, *walkers_[worker]); });
}

absl::StatusOr<std::vector<Chain>> Ensemble::Start(uint64_t seed, int count) {
  std::vector<Chain> chains(count);
  std::vector<double> priors(count), likelihoods(count);
  ForEach(count, [&](int index, Walker& walker) {
    Random random(seed, "chain", {static_cast<uint64_t>(index)});
    State state = DrawStart(target(), random);
    chains[index] = arena_.NewChain(std::move(state), random);
    walker.Begin(chains[index]);
    const Tree& tree = chains[index].state.tree;
    const bool ordered = std::ranges::min(tree.length) >= 0;
    priors[index] = ordered ? walker.posterior().log_prior() : kNaN;
    likelihoods[index] = walker.posterior().log_likelihood();
  });
  for (int index = 0; index < count; ++index) {
    if (!std::isfinite(priors[index])) {
      return BadInput(
          "No starting tree fits the priors. Do the constraints, dates and calibrations contradict "
          "each other?");
    }
    if (!std::isfinite(likelihoods[index])) {
      return BadInput(
          "The data are impossible under the model's starting values. Is a rate or a frequency "
          "zero, or a prior on lengths or rates in the wrong units?");
    }
  }
  return chains;
}

Draws Ensemble::NoDraws(int chains) const {
  Draws draws{.columns = target().columns()};
  draws.runs.resize(chains);
  return draws;
}

double Ensemble::Advance(std::span<Chain> chains, const Tuning& tuning, Phase phase, int64_t from,
                         int64_t to, Visitor visit) {
  std::vector<int64_t> work(chains.size());
  ForEach(static_cast<int>(chains.size()), [&](int index, Walker& walker) {
    Chain chain = std::move(chains[index]);  // Out of its neighbour's cache line.
    walker.Begin(chain);
    const int64_t start = walker.posterior().work();
    for (int64_t iteration = from + 1; iteration <= to; ++iteration) {
      walker.Iterate(chain, tuning, phase);
      visit(index, iteration, walker.posterior());
    }
    work[index] = walker.posterior().work() - start;
    walker.End(chain);
    chains[index] = std::move(chain);
  });
  return static_cast<double>(std::accumulate(work.begin(), work.end(), int64_t{0})) /
         static_cast<double>((to - from) * chains.size());
}

double Ensemble::Advance(std::span<Chain> chains, const Tuning& tuning, Phase phase, int64_t from,
                         int64_t to, Draws& draws) {
  std::vector<std::vector<double>> rows(chains.size());
  return Advance(chains, tuning, phase, from, to,
                 [&](int chain, int64_t iteration, Posterior& posterior) {
                   if (iteration % draws.iterations_per_draw != 0) return;
                   posterior.FillRow(rows[chain]);
                   draws.runs[chain].Append(posterior.tree(), rows[chain]);
                 });
}

int Ensemble::MostWalkers(const Model& model) {
  return static_cast<int>(std::clamp(kBytesForWalkers / Walker::Bytes(model), 1.0, 1e6));
}

int64_t Ensemble::RoundLength(double work_per_iteration, size_t chains) {
  return 1 + static_cast<int64_t>(kRoundWork /
                                  ((work_per_iteration + 2000) * static_cast<double>(chains)));
}

}  // namespace coppice
