// The engine from the inside out: one kernel, one likelihood, one sweep and one whole posterior.
#include <benchmark/benchmark.h>

#include "core/kernels/aligned.h"
#include "core/mcmc/support.h"
#include "core/mcmc/warm_up.h"
#include "core/moves/sweep.h"
#include "tests/support/scenario.h"

namespace coppice {
namespace {

// An update from two messages that lie in the cache, in multiply-adds per second.
void UpdateKernel(benchmark::State& timer) {
  const Shape shape{static_cast<int>(timer.range(0)), static_cast<int>(timer.range(1))};
  const auto simd = static_cast<Simd>(timer.range(2));
  if (simd > ChosenSimd()) return timer.SkipWithError("The processor lacks these instructions.");
  constexpr int kBlocks = 8;
  const size_t rows = static_cast<size_t>(shape.states) * shape.categories;
  const AlignedVector<double> partial(rows * kLanes * kBlocks, 0.5),
      matrix(rows * (shape.states + kLanes), 0.25);
  AlignedVector<double> out = partial;
  const Operand operand{.partial = partial.data()};
  const Kernels& kernels = KernelsFor(shape, simd);
  while (timer.KeepRunning()) {
    kernels.update(shape, operand, operand, matrix.data(), kBlocks, out.data());
    benchmark::ClobberMemory();
  }
  timer.SetLabel(std::string(SimdName(simd)));
  timer.SetItemsProcessed(timer.iterations() * std::ssize(partial) * (shape.states + 1));
}
BENCHMARK(UpdateKernel)
    ->ArgNames({"states", "categories", "simd"})
    ->ArgsProduct({{2, 4, 20}, {1, 4}, {1, 2}});

const std::vector<Scenario>& Scenarios() {
  static const std::vector<Scenario> scenarios = {
      {.name = "kingman cell", .prior = "kingman", .taxa = 16, .sites = 10'000, .rate = "0.05"},
      {.name = "uniform cell", .taxa = 16, .sites = 1000, .rate = "0.05"},
      {.name = "DNA", .models = {"GTR+G4"}, .taxa = 100, .sites = 1000, .rate = "0.05"},
      {.name = "protein", .models = {"LG+G4"}, .taxa = 40, .sites = 300, .rate = "0.05"}};
  return scenarios;
}

struct Problem {
  explicit Problem(benchmark::State& timer) {
    const Scenario& scenario = Scenarios()[timer.range(0)];
    timer.SetLabel(scenario.name);
    model = ModelOf(scenario);
    truth = Simulate(scenario, model, random);
  }
  Random random{1};
  Model model;
  State truth;
};

void OneLikelihood(benchmark::State& timer) {
  const Problem problem(timer);
  const Target target(problem.model);
  Posterior posterior(target);
  posterior.Load(problem.truth);
  while (timer.KeepRunning()) {
    posterior.EditTree();
    benchmark::DoNotOptimize(posterior.Evaluate());
    posterior.RollBack();
  }
}
BENCHMARK(OneLikelihood)->DenseRange(0, 3)->Unit(benchmark::kMicrosecond);

void OneSweep(benchmark::State& timer) {
  Problem problem(timer);
  const Target target(problem.model);
  Posterior posterior(target);
  posterior.Load(problem.truth);
  const CladeMemory memory;
  Tally tally;
  while (timer.KeepRunning()) Sweep({posterior, problem.random, memory}, true, tally);
}
BENCHMARK(OneSweep)->DenseRange(0, 3)->Unit(benchmark::kMicrosecond);

void OnePosterior(benchmark::State& timer) {
  Problem problem(timer);
  while (timer.KeepRunning())
    benchmark::DoNotOptimize(SampleTopologies(problem.model, problem.random.Bits()));
}
BENCHMARK(OnePosterior)->DenseRange(0, 1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace coppice
