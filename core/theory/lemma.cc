#include "core/theory/lemma.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/math/elementary.h"
#include "core/math/special.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

// The longest of the shortest paths between states, or 0 if some state cannot reach another.
int Diameter(const Process& process) {
  const int states = process.num_states;
  std::vector<int> steps(process.q.size());
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = process.q[i] != 0 ? 1 : states;
  for (int via = 0; via < states; ++via) {
    for (int from = 0; from < states; ++from) {
      for (int to = 0; to < states; ++to) {
        int& direct = steps[from * states + to];
        direct = std::min(direct, steps[from * states + via] + steps[via * states + to]);
      }
    }
  }
  const int longest = std::ranges::max(steps);
  return longest < states ? longest : 0;
}

// The diagonal of a reversible process falls steadily to the stationary distribution. That of any
// other may dip below it on the way, so times are scanned until the rows agree, and each dip is
// then searched.
double LeastStay(const Process& process, double fastest) {
  const int states = process.num_states;
  std::vector<double> matrix(process.q.size());
  const auto least_at = [&](double time) {
    TransitionMatrix(process, time, matrix);
    double least = 1;
    for (int state = 0; state < states; ++state)
      least = std::min(least, matrix[state * states + state]);
    return least;
  };
  const auto mixed = [&] {
    for (size_t i = states; i < matrix.size(); ++i) {
      if (std::abs(matrix[i] - matrix[i % states]) > 1e-14) return false;
    }
    return true;
  };
  constexpr double kStep = 1.02;
  double least = 1, before = 1, last = 1, time = 0.1 / fastest;
  for (int step = 0; step < 2000; ++step) {
    const double now = least_at(time);
    least = std::min(least, now);
    if (mixed()) break;
    if (last < before && last < now - 1e-13) {
      double low = time / (kStep * kStep), high = time;
      for (int round = 0; round < 40; ++round) {
        const double third = (high - low) / 3, left = least_at(low + third),
                     right = least_at(high - third);
        least = std::min({least, left, right});
        low += left < right ? 0 : third;
        high -= left < right ? third : 0;
      }
    }
    before = std::exchange(last, now);
    time *= kStep;
  }
  return least;
}

// Each coordinate with its key.
using Keyed = std::vector<std::pair<double, uint64_t>>;

absl::StatusOr<Keyed> HoldingTimes(const Tree& tree, const std::vector<uint64_t>& keys) {
  const std::vector<double> depth = tree.Depths();
  Keyed times;
  for (const int node : tree.Preorder()) {
    if (!tree.IsTip(node)) times.emplace_back(depth[node], keys[node]);
  }
  const auto [nearest, furthest] =
      std::minmax_element(depth.begin(), depth.begin() + tree.num_tips);
  if (*furthest - *nearest > 1e-5 * *furthest) {
    return BadInput("The prior kingman needs an ultrametric tree, but the tips are from ", *nearest,
                    " to ", *furthest, " away from the root. Use the prior uniform.");
  }
  std::ranges::sort(times);
  for (size_t i = 0; i < times.size(); ++i) {
    times[i].first = (i + 1 < times.size() ? times[i + 1].first : *furthest) - times[i].first;
  }
  return times;
}

Keyed EdgeLengths(const Tree& tree, const std::vector<uint64_t>& keys) {
  Keyed lengths;
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (node == tree.root) continue;
    lengths.emplace_back(tree.length[node], std::min(keys[node], keys[node] ^ keys[tree.root]));
  }
  std::ranges::stable_sort(lengths, {}, [](const auto& entry) { return entry.second; });
  return lengths;
}

}  // namespace

absl::StatusOr<RateConstants> RateConstants::Of(const Process& process, double rate) {
  if (process.category_rates.size() > 1 || process.invariant > 0 || process.ascertainment) {
    return BadInput("The bounds are for one rate matrix at every site. Leave out +G, +I and +ASC.");
  }
  RateConstants constants{.states = process.num_states,
                          .eta = kInfinity,
                          .w = Diameter(process),
                          .least_root = std::ranges::min(process.root)};
  if (constants.w == 0)
    return BadInput("The bounds need a rate matrix in which every state can reach every other.");
  if (constants.least_root <= 0)
    return BadInput("The bounds need every state to be possible at the root.");
  for (const double entry : process.q) {
    if (entry > 0) constants.eta = std::min(constants.eta, entry);
    constants.gamma = std::max(constants.gamma, std::abs(entry));
  }
  constants.least_stay = LeastStay(process, constants.gamma);
  constants.eta *= rate;
  constants.gamma *= rate;
  return constants;
}

double RateConstants::LogB(int tips) const {
  const double n = tips;
  return Log(4 * gamma / least_root) + LogFactorial(w) + Log(n - 1) + (n - 1) * Log(states) -
         (n - 2) * Log(least_stay) - n * w * Log(eta);
}

double RateConstants::LogSlope(int tips, double f) const {
  return LogB(tips) - static_cast<double>(tips) * w * Log(f);
}

absl::StatusOr<Coordinates> Coordinates::Of(const Tree& given, bool clock) {
  if (given.num_tips < (clock ? 2 : 3)) return BadInput("The bounds need a tree of more tips.");
  const Tree tree = !clock && given.NumChildren(given.root) == 2 ? Unrooted(given) : given;
  for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
    if (tree.NumChildren(node) == (node == tree.root && !clock ? 3 : 2)) continue;
    return BadInput("The bounds need a ", clock ? "rooted " : "",
                    "binary tree, as the prior has no others.");
  }
  std::vector<uint64_t> keys;
  CladeKeys(tree, keys);
  ASSIGN_OR_RETURN(const Keyed keyed, clock ? HoldingTimes(tree, keys) : EdgeLengths(tree, keys));
  Coordinates coordinates{.tips = tree.num_tips, .clock = clock};
  for (const auto& [value, key] : keyed) {
    if (!(value > 0)) {
      return BadInput(clock ? "The bounds need mergers at distinct times, all before the tips."
                            : "The bounds need every branch to be longer than 0.");
    }
    coordinates.x.push_back(value);
    coordinates.topology.push_back(key);
  }
  coordinates.shortest_external =
      clock ? coordinates.x.back()
            : *std::min_element(tree.length.begin(), tree.length.begin() + tree.num_tips);
  return coordinates;
}

absl::StatusOr<DivergenceBound> BoundDivergence(const Coordinates& first, const Coordinates& second,
                                                const RateConstants& constants) {
  if (first.topology != second.topology) {
    return BadInput("The bound is for two trees of the same ", first.clock ? "ranked " : "",
                    "topology.");
  }
  double squares = 0;
  for (size_t i = 0; i < first.x.size(); ++i) squares += Square(first.x[i] - second.x[i]);
  const double f =
      std::min({first.shortest_external, second.shortest_external, 0.5 / constants.eta});
  const double log_kl = constants.LogSlope(first.tips, f) + Log(squares) / 2;
  return DivergenceBound{f, std::sqrt(squares), log_kl, 2 * log_kl};
}

}  // namespace coppice
