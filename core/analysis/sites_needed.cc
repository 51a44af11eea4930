#include "core/analysis/sites_needed.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/simulation_truth.h"
#include "core/analysis/study_tasks.h"
#include "core/base/status.h"
#include "core/mcmc/support.h"
#include "core/simulate/site_simulator.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

using enum Option::Type;
using Point = SitesNeeded::Point;

constexpr int kMaxReplicates = 100'000, kMaxTaxa = 1'000;
constexpr int kPilotReplicates = 5;
// Supports differ far more between data sets than by Monte Carlo error, which the interval
// includes.
constexpr double kEffort = 0.12;
constexpr double kZ95 = 1.959963984540054;

// clang-format off
constexpr Option kOptions[] = {
    {"tree", kText, "FILE", "The true tree, with branch lengths", "", 't'},
    {"support", kPositive, "P", "Mean posterior probability that its whole topology is to reach", "0.95"},
    {"model", kText, "MODEL", "Substitution model with values in braces, such as 'K80{4}' (default: JC)", "", 'm'},
    kTrueParamOption,
    {"prior", kText, "NAME", "Tree prior to infer under, as for run", "uniform"},
    kTruePolytomyOption,
    {"replicates", kCount, "N", "Data sets at each number of sites", "50"},
    {"max-sites", kCount, "K", "The most sites to try", "1000000"},
    kSeedOption,
    kSamplerSeedOption,
    kThreadsOption,
};
// clang-format on

bool IsUltrametric(const Tree& tree) {
  const std::vector<double> depth = tree.Depths();
  const auto [least, most] = std::ranges::minmax(std::span(depth).first(tree.num_tips));
  return most - least <= 1e-3 * most;
}

// The binary tree whose topology is sought. Its inner edges of length zero are absent.
absl::StatusOr<Tree> Target(const Tree& given, const TreePrior& prior) {
  if (given.num_tips < (prior.rooted() ? 3 : 4) || given.num_tips > kMaxTaxa) {
    return BadInput("The tree has ", given.num_tips, " tips. It needs from ",
                    prior.rooted() ? 3 : 4, " to ", kMaxTaxa, ".");
  }
  if (prior.rooted() && !given.rooted) {
    return BadInput("The prior ", prior.name(), " needs a rooted tree. Root it, or use uniform.");
  }
  if (prior.dated() && !IsUltrametric(given)) {
    return BadInput("The prior ", prior.name(), " needs all tips at one distance from the root. ",
                    "Use uniform or rooted-uniform.");
  }
  Tree tree = Binary(prior.rooted() ? given : Unrooted(given));
  if (prior.kind != TreePrior::Kind::kPolytomy && Collapsed(tree).num_nodes() < tree.num_nodes()) {
    return BadInput("The tree has a polytomy or an inner branch of length 0, which no number of ",
                    "sites can resolve. Resolve it, or use --prior polytomy.");
  }
  return tree;
}

// A power of two that puts about one change on the shortest inner edge.
int FirstGuess(const Tree& tree, double rate, int most) {
  double shortest = kInfinity;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    if (tree.length[node] > 0) shortest = std::min(shortest, tree.length[node] * rate);
  }
  int64_t sites = 1;
  while (sites < most && static_cast<double>(sites) * shortest < 1) sites *= 2;
  return static_cast<int>(std::min<int64_t>(sites, most));
}

// How far a point is above the target, less `errors` standard errors. As in Wilson's interval, the
// error is that at the target, taking the variance to go as p (1 - p).
double Margin(const Point& point, double target, double errors) {
  const double spread = point.support * (1 - point.support);
  if (errors == 0 || spread <= 0) return point.support - target;
  return point.support - target -
         errors * point.standard_error * std::sqrt(target * (1 - target) / spread);
}

// Where the margin first reaches zero.
double Crossing(std::span<const Point> curve, double target, double errors) {
  for (size_t i = 0; i < curve.size(); ++i) {
    const double above = Margin(curve[i], target, errors);
    if (above < 0) continue;
    if (i == 0) return curve[0].sites;
    const double below = Margin(curve[i - 1], target, errors), before = curve[i - 1].sites;
    return before * Pow(curve[i].sites / before, below / (below - above));
  }
  return kInfinity;
}

struct Trial {
  // The replicates' streams of sites are the same at every size, which keeps the curve smooth.
  absl::StatusOr<Point> At(int sites, const Hooks& hooks) const {
    RETURN_IF_ERROR(truth.CheckSize(given.num_tips, sites));
    std::vector<double> supports(replicates);
    std::vector<uint8_t> converged(replicates);
    const auto task = [&](int replicate, const std::function<bool()>& stopped) -> absl::Status {
      const auto key = static_cast<uint64_t>(replicate);
      ASSIGN_OR_RETURN(
          SiteSimulator simulator,
          SiteSimulator::Create(given, truth.process, rate, DeriveSeed(seed, "sites", {key})));
      PatternCounter counter(given.num_tips, truth.process.num_states);
      simulator.Count(sites, counter);
      const uint64_t chains =
          DeriveSeed(seed, "chains", {sampler_seed, key, static_cast<uint64_t>(sites)});
      ASSIGN_OR_RETURN(const TopologyDraws draws,
                       SampleTopologies(
                           truth.Posterior(counter.patterns(), rate), chains, [](const Tree&) {},
                           stopped, kEffort));
      supports[replicate] = SupportOf(draws, target).probability;
      converged[replicate] = draws.converged ? 1 : 0;
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(RunTasks(replicates, threads, task, [&](int done) {
      hooks.progress(static_cast<double>(done) / replicates, Concat("trying ", sites, " sites"));
      return !hooks.interrupted();
    }));
    Point point{.sites = sites, .unconverged = static_cast<int>(std::ranges::count(converged, 0))};
    double sum = 0, squares = 0;
    for (const double support : supports) sum += support;
    point.support = sum / replicates;
    for (const double support : supports) squares += Square(support - point.support);
    point.standard_error =
        replicates > 1 ? std::sqrt(squares / (replicates - 1) / replicates) : kNaN;
    return point;
  }

  const Truth& truth;
  const Tree &given, &target;
  double rate;
  int replicates, threads;
  uint64_t seed, sampler_seed;
};

}  // namespace

OptionTable SitesNeededOptions() { return kOptions; }

absl::StatusOr<SitesNeeded> EstimateSitesNeeded(const Spec& spec, const Hooks& hooks) {
  const Options& options = spec.options;
  const double support = options.Number("support");
  const int replicates = options.Count("replicates"), most = options.Count("max-sites");
  if (support >= 1)
    return BadInput("--support is a probability below 1, such as 0.95, not ", support, ".");
  if (replicates > kMaxReplicates) return BadInput("--replicates is at most ", kMaxReplicates, ".");
  ASSIGN_OR_RETURN(const auto truths, Truth::Resolve(spec, {{options.Text("prior")}}, {"JC", ""}));
  const Truth& truth = truths[0];
  RETURN_IF_ERROR(truth.CheckRooting());
  ASSIGN_OR_RETURN(const Spec::LabelledTree given, TreeToSimulateOn(spec));
  if (given.empty()) return BadInput("Give the true tree with --tree.");
  const double rate = truth.rate.value_or(1);
  const uint64_t seed = options.Seed();
  RETURN_IF_ERROR(SiteSimulator::Create(given.tree, truth.process, rate, seed).status());
  ASSIGN_OR_RETURN(const Tree target, Target(given.tree, truth.prior));
  const Trial trial{truth,      given.tree,        target, rate,
                    replicates, options.Threads(), seed,   SamplerSeed(options, seed)};

  // A few replicates pass over the sizes that fall far short.
  Trial pilot = trial;
  pilot.replicates = std::min(replicates, kPilotReplicates);
  std::vector<Point> curve;
  bool far_short = true;
  for (int64_t sites = FirstGuess(target, rate, most);
       far_short && (curve.empty() || curve.back().sites < most); sites *= 4) {
    ASSIGN_OR_RETURN(const Point point,
                     pilot.At(static_cast<int>(std::min<int64_t>(sites, most)), hooks));
    curve.push_back(point);
    far_short = point.support < support / 2;
  }
  if (far_short) {
    hooks.notice(Concat("Even ", most, " sites give less than half of that support, in ",
                        pilot.replicates,
                        " replicates. Is an inner branch very short, or are the others so long "
                        "that the sites are saturated?"));
  } else {
    ASSIGN_OR_RETURN(const Point point, trial.At(curve.back().sites, hooks));
    curve = {point};
  }

  // Halves and doubles the sites until the curve and its interval are on both sides of the target.
  const double errors =
      replicates > 1 ? kZ95 * (1 + 1.25 / (replicates - 1)) : 0;  // About Student's.
  while (!far_short && curve.front().sites > 1 && Margin(curve.front(), support, -errors) >= 0) {
    ASSIGN_OR_RETURN(const Point point, trial.At(curve.front().sites / 2, hooks));
    curve.insert(curve.begin(), point);
  }
  while (curve.back().sites < most && Crossing(curve, support, errors) == kInfinity) {
    const int last = curve.back().sites;
    ASSIGN_OR_RETURN(const Point point, trial.At(last > most / 2 ? most : 2 * last, hooks));
    curve.push_back(point);
  }

  int unconverged = 0;
  for (const Point& point : curve) unconverged += point.unconverged;
  if (unconverged > 0) {
    hooks.notice(Concat(unconverged, " of the posteriors did not converge."));
  }
  return SitesNeeded{.sites = Crossing(curve, support, 0),
                     .lower = replicates > 1 ? Crossing(curve, support, -errors) : kNaN,
                     .upper = replicates > 1 ? Crossing(curve, support, errors) : kNaN,
                     .target = support,
                     .curve = curve,
                     .model = truth.substitution.ToString(),
                     .prior = truth.PriorText(),
                     .seed = seed};
}

}  // namespace coppice
