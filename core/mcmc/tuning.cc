#include "core/mcmc/tuning.h"

#include <algorithm>

namespace coppice {
namespace {

// Learning reads at most about this many nodes.
constexpr int64_t kTrainingNodes = 3'000'000;

// Work, as a share of a sweep's.
constexpr double kLeastForRegrafts = 0.1, kMostForRegrafts = 0.6, kForHops = 0.15;
constexpr double kLeastForWholeTrees = 0.05, kMostForWholeTrees = 3;
// The same, of all else in an iteration.
constexpr double kLeastForNumbers = 0.08, kMostForNumbers = 1.5;
// An accepted tree is worth more than a sweep, and far more where sweeps cannot cross.
constexpr double kSweepsPerTree = 1.5;
// It is worth less beside substitution parameters, as it ignores their pull on the lengths.
constexpr double kSweepsPerTreeAmongNumbers = 0.3;
// The work of keeping a draw, for each node.
constexpr double kDrawWork = 150;

// With fewer taxa, sites share their patterns, and would need every category anyway.
constexpr int kFewestTaxaForDrawnRates = 17;
constexpr double kMostPull = 2.5;

double WorkOfOne(const Tally& tally) {
  return tally.work / std::max(tally.tried - tally.impossible, 1.0);
}

int Stride(const Target& target, std::span<const RunDraws> draws) {
  return static_cast<int>(1 + CountOf(draws) * 2 * target.model().num_taxa / kTrainingNodes);
}

}  // namespace

bool Learnable(const Target& target) {
  return !target.relaxed() && !target.polytomies() && target.model().num_taxa > 2;
}

// Drawn rates favour the tree that they were drawn on. The log odds of that grow with the changes
// on the edge in question, and shrink with the changes at a site, which tell its rate.
bool SuitsDrawnRates(const Target& target, const CladeMemory& memory, const State& state) {
  if (target.model().num_taxa < kFewestTaxaForDrawnRates || memory.longest_in_doubt() == 0)
    return false;
  double pull = 0;
  for (int part = 0; part < target.model().parts.size(); ++part) {
    if (!DrawnRates::Suits(target.BuildProcess(state.values, part), target.sites(part))) continue;
    const double rate = target.PartRate(state.values, part);
    pull += target.sites(part).num_sites * rate * memory.longest_in_doubt() /
            (1 + rate * state.tree.TotalLength());
  }
  return pull > 0 && pull < kMostPull;
}

void Schedule::Tune(const Tallies& tallies, const Tally& probe, double sweeps_made,
                    const Target& target) {
  const int num_nodes = 2 * target.model().num_taxa;
  const Tally &sweep = tallies[kSweep], &regraft = tallies[kRegraft], &whole = tallies[kWholeTree];
  if (sweeps_made == 0) return;
  double cycle_work = sweep.work / sweeps_made;
  if (regraft.tried > 0) {
    const double yield = (regraft.accepted / regraft.work) / ((sweep.accepted + 2) / sweep.work);
    const double share = std::clamp(yield, kLeastForRegrafts, kMostForRegrafts);
    regrafts = share * cycle_work / WorkOfOne(regraft);
    cycle_work *= 1 + share;
  }
  if (const Tally& hop = tallies[kHop]; hop.work > 0) {
    hops = std::min(kForHops * cycle_work / WorkOfOne(hop), 4.0 * num_nodes);
    cycle_work += hops * WorkOfOne(hop);
  }
  sweeps = 1;
  whole_trees = 0;
  if (whole.tried == 0) return;
  const double possible = whole.tried - whole.impossible, covered = possible / whole.tried;
  const double work = possible > 0 ? WorkOfOne(whole) : cycle_work / 10;
  const double acceptance =
      std::max(whole.accepted / whole.tried, (probe.accepted - 1) / probe.tried);
  const bool among_numbers = std::ranges::any_of(target.model().parts, [&](const Part& part) {
    return std::ranges::any_of(part.parameters, [&](int i) { return target.sampled(i); });
  });
  const double worth = among_numbers ? kSweepsPerTreeAmongNumbers : kSweepsPerTree;
  const double yield = worth * acceptance * covered * cycle_work / work;
  whole_trees = std::clamp(std::min(Square(yield), 2 * std::sqrt(yield)), kLeastForWholeTrees,
                           kMostForWholeTrees) *
                cycle_work / work * SweepsPerTurn();
  // Only sweeps leave and reach the trees that the distribution lacks, so those bound its use.
  whole_trees = std::min(whole_trees, 1 / ((1.001 - covered) * (acceptance + 1e-9)));
  // An iteration gives a draw. It needs about one accepted tree, or more if the draw or its
  // parameters cost as much.
  const double accepted =
      0.8 + kDrawWork * num_nodes / work +
      (among_numbers ? std::min(WorkOfOne(tallies[kNumbers]) / (3 * work), 1.0) : 0);
  sweeps = std::clamp(accepted / (acceptance * whole_trees + 1e-9),
                      std::min(1.0, 2 * (1 - covered)), 1.0);
  whole_trees = std::min(whole_trees * sweeps, accepted / (acceptance + 1e-9));
}

void Schedule::TuneNumbers(const Tallies& tallies, double sweeps_made, double lag) {
  if (sweeps_made == 0 || tallies[kNumbers].work == 0) return;
  const double rest =
      sweeps * SweepsPerTurn() *
          (tallies[kSweep].work / sweeps_made + regrafts * WorkOfOne(tallies[kRegraft]) +
           hops * WorkOfOne(tallies[kHop])) +
      whole_trees * WorkOfOne(tallies[kWholeTree]);
  const double as_dear = rest / WorkOfOne(tallies[kNumbers]);
  // The tree's ESS is the least of many noisy ones, so only a wide lead slows the parameters.
  const double change = std::clamp(std::clamp(1.0, 1.2 * lag, 3 * lag), 0.5, 2.0);
  numbers = std::clamp(numbers * change, std::min(1.0, kLeastForNumbers * as_dear),
                       std::clamp(kMostForNumbers * as_dear, 1.0, 8.0));
}

void Tuning::LearnClades(const Target& target, std::span<const RunDraws> draws) {
  const int stride = Stride(target, draws);
  std::vector<FlatTree> flat;
  for (const RunDraws& run : draws) {
    for (int draw = 0; draw < run.size(); draw += stride) flat.push_back(run.Flat(draw));
  }
  memory.Learn(flat, target.all_tips());
}

void Tuning::LearnShapes(const Target& target, std::span<const ParameterBlock> blocks,
                         std::span<const RunDraws> draws) {
  if (!target.has_numbers()) return;
  const int stride = Stride(target, draws);
  std::vector<std::vector<double>> points(blocks.size());
  State state;
  for (const RunDraws& run : draws) {
    for (int draw = 0; draw < run.size(); draw += stride) {
      run.GetTree(draw, state.tree);
      state.values = target.ValuesOfRow(run.Row(draw));
      for (size_t i = 0; i < blocks.size(); ++i) blocks[i].Read(state, points[i]);
    }
  }
  for (size_t i = 0; i < blocks.size(); ++i)
    shapes[i] = Ellipsoid::OfPoints(points[i], blocks[i].dimension());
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
