#include "core/mcmc/tuning.h"

#include <algorithm>

namespace coppice {
namespace {

// Learning reads at most about this many nodes.
constexpr int64_t kTrainingNodes = 3'000'000;

}  // namespace

bool Learnable(const Target& target) {
  return !target.relaxed() && !target.polytomies() && target.model().num_taxa > 2;
}

double Covariate(const Target& target, const std::vector<double>& values) {
  return target.sampled(target.model().rate) ? Log(values[target.offset(target.model().rate)]) : 0;
}

void Schedule::Tune(const Tallies& tallies, double sweeps_made, int num_nodes) {
  const Tally &sweep = tallies[kSweep], &regraft = tallies[kRegraft], &whole = tallies[kWholeTree];
  if (sweeps_made == 0) return;
  double cycle_work = sweep.work / sweeps_made;
  if (regraft.tried > 0) {
    const double yield = (regraft.accepted / regraft.work) / ((sweep.accepted + 2) / sweep.work);
    const double share = std::clamp(yield, 0.1, 0.6);
    regrafts = share * cycle_work / (regraft.work / regraft.tried);
    cycle_work *= 1 + share;
  }
  sweeps = 1;
  whole_trees = std::min(num_nodes / 8.0, 4.0);
  if (whole.tried == 0) return;
  // An accepted tree is worth about two sweeps, and far more where sweeps cannot cross.
  const double acceptance = whole.accepted / whole.tried, work = whole.work / whole.tried;
  const double yield = 2 * acceptance * cycle_work / work;
  whole_trees = std::clamp(2 * std::sqrt(yield), 0.03, 4.0) * cycle_work / work;
  // An iteration, which gives a draw, needs no more than about two accepted trees.
  sweeps = std::min(1.0, 2 / (acceptance * whole_trees + 1e-9));
  whole_trees *= sweeps;
}

void Tuning::Learn(const Target& target, std::span<const ParameterBlock> blocks,
                   std::span<const RunDraws* const> draws, bool whole_trees) {
  int64_t count = 0;
  for (const RunDraws* run : draws) count += run->size();
  const auto stride = static_cast<int>(1 + count * 2 * target.model().num_taxa / kTrainingNodes);
  const bool parameters = std::ranges::any_of(
      blocks, [](const ParameterBlock& block) { return !block.parameters().empty(); });

  std::vector<FlatTree> flat;
  std::vector<double> covariates;
  std::vector<std::vector<double>> points(blocks.size());
  State state{.values = target.StartValues()};
  for (const RunDraws* run : draws) {
    for (int draw = 0; draw < run->size(); draw += stride) {
      flat.push_back(run->Flat(draw));
      if (parameters) {
        flat.back().ToTree(state.tree);
        state.values = target.ValuesOfRow(run->Row(draw));
        for (size_t i = 0; i < blocks.size(); ++i) blocks[i].Read(state, points[i]);
      }
      covariates.push_back(Covariate(target, state.values));
    }
  }
  memory.Learn(flat, target.all_tips());
  if (whole_trees && Learnable(target)) trees.Learn(flat, covariates, target.all_tips());
  for (size_t i = 0; i < blocks.size(); ++i) shapes[i].Learn(points[i], blocks[i].dimension());
}

}  // namespace coppice
