#include "core/mcmc/tuning.h"

#include <algorithm>

namespace coppice {
namespace {

// Learning reads at most about this many nodes.
constexpr int64_t kTrainingNodes = 3'000'000;

int Stride(const Target& target, std::span<const RunDraws> draws) {
  int64_t count = 0;
  for (const RunDraws& run : draws) count += run.size();
  return static_cast<int>(1 + count * 2 * target.model().num_taxa / kTrainingNodes);
}

}  // namespace

bool Learnable(const Target& target) {
  return !target.relaxed() && !target.polytomies() && target.model().num_taxa > 2;
}

void Schedule::Tune(const Tallies& tallies, const Tally& probe, double sweeps_made, int num_nodes) {
  const Tally &sweep = tallies[kSweep], &regraft = tallies[kRegraft], &whole = tallies[kWholeTree];
  if (sweeps_made == 0) return;
  double cycle_work = sweep.work / sweeps_made;
  if (regraft.tried > 0) {
    const double yield = (regraft.accepted / regraft.work) / ((sweep.accepted + 2) / sweep.work);
    const double share = std::clamp(yield, 0.1, 0.6);
    regrafts = share * cycle_work / (regraft.work / regraft.tried);
    cycle_work *= 1 + share;
  }
  if (const Tally& hop = tallies[kHop]; hop.work > 0) {
    hops = std::min(0.15 * cycle_work / (hop.work / hop.tried), 4.0 * num_nodes);
    cycle_work += hops * hop.work / hop.tried;
  }
  sweeps = 1;
  whole_trees = 0;
  if (whole.tried == 0) return;
  const double possible = whole.tried - whole.impossible, covered = possible / whole.tried;
  const double work = possible > 0 ? whole.work / possible : cycle_work / 10;
  // An accepted tree is worth more than a sweep, and far more where sweeps cannot cross.
  const double acceptance =
      std::max(whole.accepted / whole.tried, (probe.accepted - 1) / probe.tried);
  const double yield = 1.5 * acceptance * covered * cycle_work / work;
  whole_trees =
      std::clamp(std::min(Square(yield), 2 * std::sqrt(yield)), 0.05, 3.0) * cycle_work / work;
  // Only sweeps leave and reach the trees that the distribution lacks, so those bound its use.
  whole_trees = std::min(whole_trees, 1 / ((1.001 - covered) * (acceptance + 1e-9)));
  // An iteration gives a draw. It needs about one accepted tree, or more if draws cost as much.
  const double accepted = 0.8 + 150 * num_nodes / work;
  sweeps = std::clamp(accepted / (acceptance * whole_trees + 1e-9),
                      std::min(1.0, 2 * (1 - covered)), 1.0);
  whole_trees = std::min(whole_trees * sweeps, accepted / (acceptance + 1e-9));
}

void Tuning::Learn(const Target& target, std::span<const ParameterBlock> blocks,
                   std::span<const RunDraws> draws) {
  const int stride = Stride(target, draws);
  std::vector<FlatTree> flat;
  std::vector<std::vector<double>> points(blocks.size());
  State state;
  for (const RunDraws& run : draws) {
    for (int draw = 0; draw < run.size(); draw += stride) {
      flat.push_back(run.Flat(draw));
      if (!target.has_numbers()) continue;
      flat.back().ToTree(state.tree);
      state.values = target.ValuesOfRow(run.Row(draw));
      for (size_t i = 0; i < blocks.size(); ++i) blocks[i].Read(state, points[i]);
    }
  }
  memory.Learn(flat, target.all_tips());
  for (size_t i = 0; i < blocks.size(); ++i) shapes[i].Learn(points[i], blocks[i].dimension());
}

void Tuning::LearnTrees(const Target& target, std::span<const RunDraws> draws,
                        std::span<const RunDraws> near_misses) {
  std::vector<TreeDistribution::Example> examples;
  const int stride = Stride(target, draws);
  for (const RunDraws& run : draws) {
    for (int draw = 0; draw < run.size(); draw += stride) {
      if (draw > 0 && std::ranges::equal(run.Row(draw), run.Row(draw - stride))) {
        ++examples.back().weight;
      } else {
        examples.push_back(
            {run.Flat(draw), 1,
             target.has_numbers() ? Covariate(target, target.ValuesOfRow(run.Row(draw))) : kNaN});
      }
    }
  }
  const int miss_stride = Stride(target, near_misses);

  for (const RunDraws& run : near_misses) {
    for (int draw = 0; draw < run.size(); draw += miss_stride)
      examples.push_back({run.Flat(draw), Pow(run.Row(draw)[0], 0.7), run.Row(draw)[1]});
  }
  trees.Learn(examples, target.all_tips());
}

}  // namespace coppice
