#include "core/mcmc/evidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/base/status.h"
#include "core/mcmc/warm_up.h"
#include "core/summary/ess.h"

namespace coppice {
namespace {

constexpr int kFewestChains = 8;
constexpr int64_t kPilot = 64;
constexpr int kMostPassages = 30;
constexpr double kLongestStone = 1 << 17;
constexpr double kWarmUpGoal = 300;

using Traces = std::vector<std::vector<double>>;

// The learned distribution of trees and parameters, with a normalised density.
class Reference {
 public:
  Reference(const Arena& arena, const Tuning& tuning) : arena_(arena), tuning_(tuning) {}

  // Constraints and calibrations leave the prior without a known normalising constant.
  bool Applies() const {
    const Model& model = arena_.target.model();
    if (tuning_.trees.empty() || model.fixed_topology || arena_.target.required().size() > 0)
      return false;
    for (size_t i = 0; i < arena_.blocks.size(); ++i) {
      if (!arena_.blocks[i].parameters().empty() && tuning_.shapes[i].empty()) return false;
    }
    return true;
  }

  double LogDensity(const State& state, TreeDistribution::Scratch& scratch) const {
    double sum =
        tuning_.trees.LogDensity(state.tree, Covariate(arena_.target, state.values), scratch);
    std::vector<double> values = state.values, point;
    for (size_t i = 0; i < arena_.blocks.size(); ++i) {
      if (arena_.blocks[i].parameters().empty()) continue;
      point.clear();
      arena_.blocks[i].Read(state, point);
      const Ellipsoid shape = Marginal(i);
      sum += shape.LogDensity(shape.Standardise(point)) - arena_.blocks[i].Write(point, values);
    }
    return sum;
  }

  // log (posterior / reference) at a draw of the reference.
  double DrawRatio(Posterior& posterior, Random& random, TreeDistribution::Scratch& scratch,
                   Tree& tree) const {
    std::vector<double> values = posterior.state().values;
    double log_density = 0;
    for (size_t i = 0; i < arena_.blocks.size(); ++i) {
      if (arena_.blocks[i].parameters().empty()) continue;
      const Ellipsoid shape = Marginal(i);
      const std::vector<double> standard = shape.Draw(random);
      log_density +=
          shape.LogDensity(standard) - arena_.blocks[i].Write(shape.Restore(standard), values);
    }
    log_density += tuning_.trees.Draw(posterior.tree(), Covariate(arena_.target, values), random,
                                      scratch, tree);
    if (!std::isfinite(log_density)) return -kInfinity;
    for (const ParameterBlock& block : arena_.blocks) {
      for (const int index : block.parameters())
        posterior.SetParameter(index, arena_.target.Values(values, index));
    }
    posterior.ReplaceTree(tree);
    const double log_posterior = posterior.Evaluate();
    posterior.RollBack();
    return log_posterior - log_density;
  }

 private:
  Ellipsoid Marginal(size_t block) const {
    return tuning_.shapes[block].First(arena_.blocks[block].parameter_dimension());
  }

  const Arena& arena_;
  const Tuning& tuning_;
};

Precision MeanOf(const Traces& traces, auto&& function) {
  Traces mapped = traces;
  for (std::vector<double>& trace : mapped) std::ranges::transform(trace, trace.begin(), function);
  return PrecisionOf(mapped);
}

struct Bridge {
  double log_evidence = 0, error = kInfinity;
  double overlap = 0;  // Effective draws in the rarer of the two overlaps.
};

// Meng and Wong's (1996) optimal bridge, from log (posterior / reference) at draws of each. Its
// terms are bounded, so its error holds even where the reference lacks part of the posterior.
Bridge SolveBridge(const Traces& at_posterior, const Traces& at_reference) {
  std::vector<double> finite;
  for (const std::vector<double>& trace : at_posterior)
    std::ranges::copy_if(trace, std::back_inserter(finite),
                         [](double x) { return std::isfinite(x); });
  if (finite.empty()) return {};
  std::ranges::sort(finite);
  Bridge bridge{finite[finite.size() / 2]};
  const auto reference_draws = static_cast<double>(at_reference.size() * at_reference[0].size());
  double share = 0.2;  // The posterior's, of all effective draws.
  for (int round = 0; round < 100; ++round) {
    const auto mixture = [&](double log_ratio) {
      return 1 / (share * Exp(log_ratio - bridge.log_evidence) + 1 - share);
    };
    const Precision below = MeanOf(at_posterior, mixture);
    const Precision above =
        MeanOf(at_reference, [&](double x) { return (1 - (1 - share) * mixture(x)) / share; });
    if (!(above.mean > 0 && below.mean > 0)) return {};
    const double change = Log(above.mean / below.mean);
    bridge.log_evidence += change;
    bridge.error = std::sqrt(Square(above.mcse() / above.mean) + Square(below.mcse() / below.mean));
    bridge.overlap =
        std::min(below.mean * (1 - share) * below.ess, above.mean * share * reference_draws);
    if (round > 0 && std::abs(change) < 1e-3) break;
    if (round == 0) share = below.ess / (below.ess + reference_draws);
  }
  return bridge;
}

// Nothing if the reference is too far from the posterior.
absl::StatusOr<std::optional<Evidence>> BridgeSampling(Ensemble& ensemble, WarmUp& warm_up,
                                                       double target_error, const Hooks& hooks) {
  const Reference reference(ensemble.arena(), warm_up.tuning);
  if (!reference.Applies()) return std::nullopt;
  const int runs = warm_up.survivors;
  constexpr int kDrawsPerIteration = 6;
  constexpr double kLeastOverlap = 100, kPatience = 256;
  Traces at_posterior(runs), at_reference(runs);
  std::vector<TreeDistribution::Scratch> scratch(runs);
  std::vector<Tree> trees(runs);
  std::vector<Random> streams;
  streams.reserve(runs);
  for (Chain& chain : warm_up.chains) streams.emplace_back(chain.random.Bits());

  const auto compare = [&](int chain, int64_t /*iteration*/, Posterior& posterior) {
    at_posterior[chain].push_back(posterior.log_prior() + posterior.log_likelihood() -
                                  reference.LogDensity(posterior.state(), scratch[chain]));
    for (int i = 0; i < kDrawsPerIteration; ++i)
      at_reference[chain].push_back(
          reference.DrawRatio(posterior, streams[chain], scratch[chain], trees[chain]));
  };

  for (int64_t done = 0, goal = std::max<int64_t>(warm_up.length, 128);;) {
    RETURN_IF_ERROR(warm_up.InRounds(done, goal, hooks.interrupted, [&](int64_t from, int64_t to) {
      ensemble.Advance(warm_up.chains, warm_up.tuning, Phase::kFrozen, from, to, compare);
    }));
    done = goal;
    const Bridge bridge = SolveBridge(at_posterior, at_reference);
    if (bridge.error <= target_error && bridge.overlap >= kLeastOverlap) {
      return Evidence{bridge.log_evidence, bridge.error, "bridge sampling", true};
    }
    // The path from the prior would cost less than going on.
    const double needed =
        std::max(Square(bridge.error / target_error), kLeastOverlap / bridge.overlap);
    const double path = Square(ensemble.target().model().num_taxa / target_error) / runs;
    if (needed * static_cast<double>(done) >
        std::max(path, kPatience * static_cast<double>(warm_up.length)))
      return std::nullopt;
    hooks.progress(1 / needed, "bridge sampling");
    goal = 2 *
           static_cast<int64_t>(static_cast<double>(done) * std::clamp(1.1 * needed, 1.2, 4.0) / 2);
  }
}

// One passage of every chain from the posterior down to the prior, by stepping stones (Xie et al.
// 2011). Each step in the power is set from the spread of the log-likelihood at the stone before.
absl::StatusOr<Evidence> WalkToPrior(Ensemble& ensemble, WarmUp& warm_up, int64_t iterations,
                                     const Hooks& hooks) {
  constexpr double kStride = 0.7;  // In standard deviations of the log weights.
  const int runs = warm_up.survivors;
  std::vector<Chain> chains = warm_up.chains;
  Tuning tuning = warm_up.tuning;
  tuning.trees = {};
  tuning.schedule.sweeps = 1;
  const auto run = [&](Phase phase, int64_t length, auto&& keeper) {
    return warm_up.InRounds(0, length, hooks.interrupted, [&](int64_t from, int64_t to) {
      ensemble.Advance(chains, tuning, phase, from, to, keeper);
    });
  };

  double variance = 0, spread = std::sqrt(PrecisionOf(warm_up.draws.Column(1), runs).variance);
  std::vector<double> by_chain(runs);
  Evidence evidence{.method = "stepping stones"};
  for (double power = 1; power > 0;) {
    const double step = std::min(kStride / spread,
                                 power < 1e-9 || power * spread < kStride / 2 ? power : power / 3);
    power -= step;
    for (Chain& chain : chains) chain.power = power;
    Draws settling = ensemble.NoDraws(runs);
    settling.iterations_per_draw = static_cast<int>(1 + iterations / 4096);
    RETURN_IF_ERROR(run(Phase::kAdapt, std::min(iterations / 4, 100 + iterations / 16), settling));
    tuning.LearnClades(ensemble.target(), settling.runs);
    tuning.LearnShapes(ensemble.target(), ensemble.arena().blocks, settling.runs);
    std::vector<double> weights(runs * iterations);
    const auto keep = [&](int chain, int64_t iteration, Posterior& posterior) {
      weights[chain * iterations + iteration - 1] = posterior.log_likelihood();
    };
    RETURN_IF_ERROR(run(Phase::kFrozen, iterations, keep));
    spread = std::sqrt(PrecisionOf(weights, runs).variance) + 1e-9;
    const double highest = std::ranges::max(weights);
    for (double& weight : weights) weight = Exp(step * (weight - highest));
    const Precision ratio = PrecisionOf(weights, runs);
    evidence.log_marginal_likelihood += step * highest + Log(ratio.mean);
    variance += Square(ratio.mcse() / ratio.mean);
    const auto length = static_cast<double>(iterations);
    for (size_t i = 0; i < weights.size(); ++i)
      by_chain[i / iterations] += (weights[i] / ratio.mean - 1) / length;
    hooks.progress(1 - std::sqrt(std::sqrt(power)), "stepping stones");
  }
  // A chain that lags does so at many stones, which shows as a spread between the chains.
  const double between =
      std::inner_product(by_chain.begin(), by_chain.end(), by_chain.begin(), 0.0) /
      (runs * (runs - 1));
  evidence.standard_error = std::max(std::sqrt(between > 2 * variance ? between : variance), 1e-9);
  for (int i = 0; i < runs; ++i) warm_up.chains[i].random = chains[i].random;
  return evidence;
}

}  // namespace

absl::StatusOr<Evidence> EstimateEvidence(const Model& model, uint64_t seed, double target_error,
                                          int runs, int threads, const Hooks& hooks) {
  Ensemble ensemble(model, threads);
  ASSIGN_OR_RETURN(WarmUp warm_up, WarmUp::Start(ensemble, seed, std::max(runs, kFewestChains),
                                                 kWarmUpGoal, WarmUp::ScoutsFor(model)));
  hooks.progress(0, "warming up");
  RETURN_IF_ERROR(warm_up.Finish(ensemble, hooks.interrupted));
  ASSIGN_OR_RETURN(std::optional<Evidence> bridged,
                   BridgeSampling(ensemble, warm_up, target_error, hooks));
  Evidence evidence = bridged.value_or(Evidence{});
  if (!bridged) {
    hooks.notice(
        "The learned distribution does not cover this posterior, so the slower stepping-stone "
        "method is used.");
    // A short passage finds the length of the first that counts. Those that count are averaged.
    ASSIGN_OR_RETURN(evidence, WalkToPrior(ensemble, warm_up, kPilot, hooks));
    double error = evidence.standard_error, basis = kPilot, made = 0, sum = 0, variance = 0;
    for (int passage = 0; passage < kMostPassages && !evidence.converged; ++passage) {
      const double wanted = basis * Square(error / target_error) - made;
      const int64_t iterations =
          4 * static_cast<int64_t>(
                  std::min(std::max({wanted, 2.0 * kPilot, made / 4}), kLongestStone) / 4);
      ASSIGN_OR_RETURN(evidence, WalkToPrior(ensemble, warm_up, iterations, hooks));
      const auto weight = static_cast<double>(iterations);
      basis = made += weight;
      sum += weight * evidence.log_marginal_likelihood;
      variance += Square(weight * evidence.standard_error);
      evidence.log_marginal_likelihood = sum / made;
      evidence.standard_error = error = std::sqrt(variance) / made;
      evidence.converged = error <= 1.2 * target_error;
    }
  }
  evidence.converged = evidence.converged && warm_up.verdict.runs_agree;
  return evidence;
}

}  // namespace coppice
