#include "core/mcmc/support.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/status.h"
#include "core/mcmc/warm_up.h"
#include "core/summary/ess.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

constexpr int kChains = 4;
constexpr double kWarmUpGoal = 6, kFewestDraws = 100;

// The topologies whose errors are watched.
constexpr int kLeaders = 3;

// The unranked key sums a hash of each split, and the ranked key a hash of each clade with its
// rank.
struct TopologyKeys {
  uint64_t Unranked(const Tree& tree, auto&& split_key) const {
    uint64_t key = 0;
    for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
      if (node != tree.root && tree.length[node] != 0) key += Mix(split_key(node));
    }
    return key;
  }

  uint64_t Ranked(const Tree& tree, auto&& split_key) {
    by_age.clear();
    for (int node = tree.num_tips; node < tree.num_nodes(); ++node)
      by_age.emplace_back(tree.age[node], split_key(node));
    std::ranges::sort(by_age);
    uint64_t key = 0;
    for (const auto& [age, clade] : by_age) key = std::rotl(key, 7) * 3 + clade;
    return key;
  }

  std::vector<std::pair<double, uint64_t>> by_age;
};

Precision PrecisionOfKey(const std::vector<std::vector<uint64_t>>& runs, uint64_t key) {
  const int half = static_cast<int>(runs[0].size() / 2), words = BitTraces::WordsFor(half);
  std::vector<uint64_t> bits(2 * runs.size() * words);
  for (size_t chain = 0; chain < 2 * runs.size(); ++chain) {
    const uint64_t* keys = &runs[chain / 2][chain % 2 * half];
    for (int i = 0; i < half; ++i)
      bits[chain * words + i / 64] |= static_cast<uint64_t>(keys[i] == key) << (i % 64);
  }
  return PrecisionOf(BitTraces{bits.data(), static_cast<int>(2 * runs.size()), half});
}

// The true topology is a draw from the posterior, so its support's squared error has the
// expectation sum p^2 (1 - p) / ESS over the topologies.
struct Outlook {
  explicit Outlook(const std::vector<std::vector<uint64_t>>& runs) {
    KeyIndex index;
    std::vector<double> counts;
    for (const std::vector<uint64_t>& run : runs) {
      for (const uint64_t key : run) {
        const int id = index.Insert(key);
        counts.resize(index.size());
        ++counts[id];
      }
    }
    const auto draws = static_cast<double>(runs.size() * runs[0].size());
    for (const double count : counts)
      spread += count * (count - 1) / Square(draws) * (1 - count / draws);
    double weights = 0, times = 0;
    for (int leader = 0; leader < std::min(kLeaders, index.size()); ++leader) {
      const auto id = std::ranges::max_element(counts) - counts.begin();
      const Precision precision = PrecisionOfKey(runs, index.key(static_cast<int>(id)));
      lead = std::max(lead, precision.mean);
      const double weight = Square(precision.mean) * (1 - precision.mean);
      weights += weight;
      times += weight * draws / precision.ess;
      worst_error = std::max(worst_error, precision.mcse());
      counts[id] = 0;
    }
    if (weights > 0) autocorrelation_time = times / weights;
  }

  double spread = 0;  // That sum, for an ESS of 1.
  double lead = 0;    // The highest probability. A topology that seems certain may not be.
  double autocorrelation_time = 1;
  double worst_error = 0;
};

std::vector<std::vector<uint64_t>> KeysOf(const Draws& draws) {
  std::vector<std::vector<uint64_t>> keys;
  for (const RunDraws& run : draws.runs) {
    keys.emplace_back();
    for (int draw = 0; draw < run.size(); ++draw) keys.back().push_back(run.Flat(draw).topology);
  }
  return keys;
}

// Neyman's allocation: effort goes as the standard deviation over the root of the cost, which
// gives a study its accuracy for the least work.
struct Budget {
  Budget(const Outlook& outlook, double iterations_per_draw, double work_per_iteration,
         double effort) {
    // A usual draw's work, and the ESS that it buys at a spread of 1.
    constexpr double kUsualWork = 60'000, kFullEss = 5000;
    constexpr double kLeastBargain = 0.35, kMostBargain = 2, kDoubtOfALeader = 0.002;
    const double time = outlook.autocorrelation_time * iterations_per_draw;
    const double bargain = std::clamp(std::sqrt(kUsualWork / (work_per_iteration * time)),
                                      kLeastBargain, kMostBargain);
    const double ess =
        std::max(kFewestDraws, effort * kFullEss * bargain *
                                   std::sqrt(outlook.spread + kDoubtOfALeader * outlook.lead));
    iterations = 2 * static_cast<int64_t>(ess * time / (2 * kChains) + 1);
    // Where draws are dear they also mix worst, which a short warm-up does not show.
    least_stage = outlook.spread < 0.01
                      ? 0
                      : static_cast<double>(iterations) / (14 * std::sqrt(bargain) * bargain + 1);
  }

  int64_t iterations;
  double least_stage;
};

}  // namespace

absl::StatusOr<TopologyDraws> SampleTopologies(const Model& model, uint64_t seed,
                                               absl::FunctionRef<void(const Tree&)> visit,
                                               absl::FunctionRef<bool()> stopped, double effort) {
  Ensemble ensemble(model, 1);
  ASSIGN_OR_RETURN(WarmUp warm_up, WarmUp::Start(ensemble, seed, kChains, kWarmUpGoal));
  RETURN_IF_ERROR(warm_up.Finish(ensemble, stopped));
  TopologyDraws draws;

  TopologyKeys keys;
  // A length is fixed before its draws are made. Draws that belie it are dropped, and set the next.
  constexpr int kAttempts = 6;
  constexpr double kLargestError = 0.03;
  int64_t iterations = 0;
  while (true) {
    const Budget budget(Outlook(KeysOf(warm_up.draws)), warm_up.draws.iterations_per_draw,
                        warm_up.work_per_iteration, effort);
    iterations = budget.iterations;
    // A long run repays better proposals, and deserves a better estimate of its length.
    if (static_cast<double>(warm_up.length) >= budget.least_stage) break;
    warm_up.Prolong(ensemble);
    RETURN_IF_ERROR(warm_up.Finish(ensemble, stopped));
  }
  for (int attempt = 1;; ++attempt) {
    draws = {};
    draws.sweeps = warm_up.tuning.schedule.sweeps * static_cast<double>(kChains * iterations);
    draws.unranked.resize(kChains);
    draws.log_likelihood.resize(kChains);
    if (model.tree_prior.dated()) draws.ranked.resize(kChains);
    const auto keep = [&](int chain, int64_t /*iteration*/, Posterior& posterior) {
      const auto split_key = [&](int node) { return posterior.SplitKey(node); };
      draws.unranked[chain].push_back(keys.Unranked(posterior.tree(), split_key));
      if (!draws.ranked.empty())
        draws.ranked[chain].push_back(keys.Ranked(posterior.tree(), split_key));
      draws.log_likelihood[chain].push_back(posterior.log_likelihood());
      visit(posterior.tree());
    };
    RETURN_IF_ERROR(warm_up.InRounds(0, iterations, stopped, [&](int64_t from, int64_t to) {
      ensemble.Advance(warm_up.chains, warm_up.tuning, Phase::kFrozen, from, to, keep);
    }));
    const Outlook outlook(draws.unranked);
    draws.converged = outlook.worst_error < kLargestError / std::sqrt(effort) &&
                      PrecisionOf(draws.log_likelihood).rhat < 1.2;
    if (draws.converged || attempt == kAttempts) break;
    warm_up.Prolong(ensemble);
    RETURN_IF_ERROR(warm_up.Finish(ensemble, stopped));
    iterations =
        std::max(2 * iterations, Budget(outlook, 1, warm_up.work_per_iteration, effort).iterations);
  }
  return draws;
}

Support SupportOf(const TopologyDraws& draws, const Tree& tree, bool ranked) {
  const Tree binary = Binary(tree);
  Clades clades;
  clades.Assign(binary);
  const auto split_key = [&](int node) {
    return clades.key[node] ^
           (!tree.rooted && clades.holds_first_tip[node] != 0 ? clades.key[binary.root] : 0);
  };
  TopologyKeys keys;
  const auto& runs = ranked ? draws.ranked : draws.unranked;
  const Precision precision = PrecisionOfKey(
      runs, ranked ? keys.Ranked(binary, split_key) : keys.Unranked(binary, split_key));
  // Any topology is uncertain by about one draw. One never seen is uncertain by one sweep, up to
  // the probability that warm-up would hardly have missed.
  constexpr double kEasilyMissed = 0.005;
  const double unseen = precision.mean == 0 ? std::min(1 / draws.sweeps, kEasilyMissed) : 0;
  return {precision.mean, std::max({precision.mcse(), unseen,
                                    1 / static_cast<double>(runs.size() * runs[0].size())})};
}

}  // namespace coppice
