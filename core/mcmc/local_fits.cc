#include "core/mcmc/local_fits.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace coppice {
namespace {

// With this many draws for each of its dimensions, a block's shape is better taken from them.
constexpr int kDrawsPerDimension = 40;
// One draw in this many is read, up to the most.
constexpr int kReadingStride = 4, kMostReadings = 200;

}  // namespace

void FitShapesLocally(Ensemble& ensemble, const Chain& chain, std::span<const RunDraws> draws,
                      bool settled, Tuning& tuning) {
  const std::vector<ParameterBlock>& blocks = ensemble.arena().blocks;
  const int64_t count = CountOf(draws);
  // A clock's rate and size vary far more from tree to tree than within one.
  const int fewest = ensemble.target().dated() ? 3 : 2;
  std::vector<size_t> chosen;
  for (size_t i = 0; i < blocks.size(); ++i) {
    // A fit takes dimension^2 / 2 likelihoods, and must not cost more than the draws did.
    const int dimension = blocks[i].dimension();
    if (dimension >= fewest && dimension <= count &&
        (!settled || count < int64_t{kDrawsPerDimension} * dimension))
      chosen.push_back(i);
  }
  if (chosen.empty()) return;
  ensemble.ForEach(static_cast<int>(chosen.size()), [&](int index, Walker& walker) {
    walker.Begin(chain);
    Ellipsoid local = blocks[chosen[index]].FitLocally(walker.posterior());
    Ellipsoid& shape = tuning.shapes[chosen[index]];
    if (local.empty()) return;
    if (settled && !shape.empty()) local.mean = shape.mean;
    shape = std::move(local);
  });
}

void LearnCounts(Ensemble& ensemble, std::span<const RunDraws> draws, Tuning& tuning) {
  const Target& target = ensemble.target();
  if (!target.dated() || !target.has_numbers() || target.model().num_taxa < 3) return;
  const int stride = std::max(kReadingStride, 1 + static_cast<int>(CountOf(draws) / kMostReadings));
  std::vector<State> states;
  for (const RunDraws& run : draws) {
    for (int draw = run.size() - 1; draw >= 0; draw -= stride) {
      states.push_back({.values = target.ValuesOfRow(run.Row(draw))});
      run.GetTree(draw, states.back().tree);
    }
  }
  // An edge that has rounded to nothing leaves a stored tree with a multifurcation.
  std::erase_if(states, [](const State& state) {
    return state.tree.num_nodes() != 2 * state.tree.num_tips - 1;
  });
  if (states.empty()) return;
  std::vector<std::vector<EdgeCounts::Reading>> readings(states.size());
  const int shares = std::min<int>(static_cast<int>(draws.size()), 4);
  ensemble.ForEach(shares, [&](int share, Walker& walker) {
    for (size_t i = share; i < states.size(); i += shares) {
      walker.posterior().Load(states[i]);
      readings[i] = EdgeCounts::ReadAll(walker.posterior());
    }
  });
  tuning.counts.Learn(readings);
  if (!target.relaxed()) return;
  Regression sd;
  for (const State& state : states)
    sd.Add(1, Square(state.values[target.offset(target.model().rate_sd)]));
  tuning.usual_sd = std::sqrt(sd.Mean());
}

}  // namespace coppice
