#include "core/theory/distances.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/status.h"
#include "core/likelihood/likelihood.h"
#include "core/math/elementary.h"
#include "core/simulate/site_simulator.h"

namespace coppice {
namespace {

// Patterns are handled in batches of about this many cells.
constexpr int kBatchCells = 1 << 18;

int BatchSize(const Tree& tree) { return std::max(64, kBatchCells / tree.num_tips); }

Patterns NoPatterns(const Tree& tree, const Process& process) {
  return PatternCounter(tree.num_tips, process.num_states).patterns();
}

void Append(std::span<const uint8_t> column, double weight, Patterns& patterns) {
  patterns.codes.insert(patterns.codes.end(), column.begin(), column.end());
  patterns.weights.push_back(weight);
}

// Hands out every pattern that can be observed.
class Enumeration {
 public:
  Enumeration(const Tree& tree, const Process& process)
      : tree_(tree), process_(process), column_(tree.num_tips) {}

  // Empty at the end.
  Patterns NextBatch() {
    Patterns batch = NoPatterns(tree_, process_);
    while (!done_ && batch.size() < BatchSize(tree_)) {
      const bool constant = std::ranges::count(column_, column_[0]) == tree_.num_tips;
      if (!constant || !process_.ascertainment) Append(column_, 1, batch);
      int tip = tree_.num_tips - 1;
      for (; tip >= 0 && ++column_[tip] == process_.num_states; --tip) column_[tip] = 0;
      done_ = tip < 0;
    }
    return batch;
  }

 private:
  const Tree& tree_;
  const Process& process_;
  std::vector<uint8_t> column_;
  bool done_ = false;
};

absl::StatusOr<std::vector<double>> LogProbabilities(const Tree& tree, const Patterns& patterns,
                                                     const Process& process) {
  std::vector<double> logs = PatternLogLikelihoods(tree, patterns, process);
  if (!process.ascertainment) return logs;
  Patterns constant = NoPatterns(tree, process);
  for (int state = 0; state < process.num_states; ++state) {
    Append(std::vector<uint8_t>(tree.num_tips, state), 1, constant);
  }
  double variable = 1;
  for (const double log : PatternLogLikelihoods(tree, constant, process)) variable -= Exp(log);
  if (variable < 1e-12)
    return BadInput("The tree is too short to have the variable sites of +ASC.");
  for (double& log : logs) log -= Log(variable);
  return logs;
}

// A pattern's terms in the squared Hellinger distance, the KL divergence and the second moment of
// d = log(p / q), each over p + q. The divergence's term has q - p added, which sums to 0. Then no
// term is negative, and all are of second order in d, so close trees lose no digits, and simulation
// has a small relative error however close they are.
struct Terms {
  Terms(double log_p, double log_q) {
    if (log_p == -kInfinity || log_q == -kInfinity) {
      if (log_p != log_q)
        values = {0.5, log_p < log_q ? 1 : kInfinity, log_p < log_q ? 0 : kInfinity};
      return;
    }
    const double d = log_p - log_q, less_one = Expm1(-std::abs(d)), ratio = Exp(-std::abs(d));
    const double p = (d > 0 ? 1 : ratio) / (1 + ratio),
                 q_less_p = (d > 0 ? less_one : -less_one) / (1 + ratio);
    values = {Square(Expm1(-std::abs(d) / 2)) / (2 + 2 * ratio), std::max(0.0, p * d + q_less_p),
              p * d * d};
  }

  std::array<double, 3> values = {};
};

// Weighted sums of terms and of their products.
struct Moments {
  void Add(const Terms& terms, double weight) {
    total += weight;
    for (int i = 0; i < 3; ++i) {
      sums[i] += std::isinf(terms.values[i]) ? kInfinity : weight * terms.values[i];
      for (int j = 0; j < 3; ++j) products[i][j] += weight * terms.values[i] * terms.values[j];
    }
  }

  // That of the sample's mean of a combination of the terms.
  double Variance(const std::array<double, 3>& combination) const {
    double sum = 0;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        if (combination[i] == 0 || combination[j] == 0) continue;
        sum += combination[i] * combination[j] * (products[i][j] - sums[i] * sums[j] / total);
      }
    }
    return std::max(0.0, sum) / (total * (total - 1));
  }

  double total = 0;
  std::array<double, 3> sums = {};
  std::array<std::array<double, 3>, 3> products = {};
};

Distances FromSums(const std::array<double, 3>& sums) {
  const double variation =
      std::isinf(sums[1]) ? kInfinity : std::max(0.0, sums[2] - Square(sums[1]));
  return {{std::sqrt(std::min(1.0, sums[0]))}, {sums[1]}, {variation}};
}

absl::StatusOr<std::vector<Distances>> Enumerated(const Tree& first, std::span<const Tree> others,
                                                  const Process& process,
                                                  absl::FunctionRef<bool()> stopped) {
  std::vector<Moments> moments(others.size());
  Enumeration enumeration(first, process);
  for (Patterns batch = enumeration.NextBatch(); batch.size() > 0;
       batch = enumeration.NextBatch()) {
    ASSIGN_OR_RETURN(const std::vector<double> p, LogProbabilities(first, batch, process));
    for (size_t other = 0; other < others.size(); ++other) {
      if (stopped()) return absl::CancelledError("Interrupted.");
      ASSIGN_OR_RETURN(const std::vector<double> q,
                       LogProbabilities(others[other], batch, process));
      for (int i = 0; i < batch.size(); ++i)
        moments[other].Add({p[i], q[i]}, Exp(p[i]) + Exp(q[i]));
    }
  }
  std::vector<Distances> distances;
  distances.reserve(others.size());
  for (const Moments& one : moments) distances.push_back(FromSums(one.sums));
  return distances;
}

// A sum of terms weighted by p + q is their mean under p plus their mean under q.
absl::StatusOr<Distances> Simulated(const Tree& first, const Tree& other, const Process& process,
                                    const Summation& summation, absl::FunctionRef<bool()> stopped) {
  std::array<Moments, 2> samples;
  std::array<double, 3> sums = {};
  for (const uint64_t side : {0, 1}) {
    ASSIGN_OR_RETURN(SiteSimulator simulator,
                     SiteSimulator::Create(side == 0 ? first : other, process, 1,
                                           DeriveSeed(summation.seed, "distances", {side})));
    for (int64_t left = summation.sites; left > 0; left -= BatchSize(first)) {
      if (stopped()) return absl::CancelledError("Interrupted.");
      PatternCounter counter(first.num_tips, process.num_states);
      simulator.Count(std::min<int64_t>(left, BatchSize(first)), counter);
      const Patterns& batch = counter.patterns();
      ASSIGN_OR_RETURN(const std::vector<double> p, LogProbabilities(first, batch, process));
      ASSIGN_OR_RETURN(const std::vector<double> q, LogProbabilities(other, batch, process));
      for (int i = 0; i < batch.size(); ++i) samples[side].Add({p[i], q[i]}, batch.weights[i]);
    }
    for (int i = 0; i < 3; ++i) sums[i] += samples[side].sums[i] / samples[side].total;
  }
  Distances distances = FromSums(sums);
  // By the delta method.
  const auto error = [&](const std::array<double, 3>& gradient) {
    return std::sqrt(samples[0].Variance(gradient) + samples[1].Variance(gradient));
  };
  if (sums[0] > 0)
    distances.hellinger.standard_error = error({0.5 / distances.hellinger.value, 0, 0});
  if (std::isinf(sums[1])) return distances;
  distances.kl.standard_error = error({0, 1, 0});
  distances.variation.standard_error = error({0, -2 * sums[1], 1});
  return distances;
}

}  // namespace

absl::StatusOr<Patterns> PatternProbabilities(const Tree& tree, const Process& process,
                                              const Summation& summation) {
  if (summation.sites > 0) {
    ASSIGN_OR_RETURN(SiteSimulator simulator,
                     SiteSimulator::Create(tree, process, 1, summation.seed));
    PatternCounter counter(tree.num_tips, process.num_states);
    simulator.Count(summation.sites, counter);
    Patterns seen = counter.patterns();
    for (double& weight : seen.weights) weight /= static_cast<double>(summation.sites);
    return seen;
  }
  Patterns all = NoPatterns(tree, process);
  Enumeration enumeration(tree, process);
  for (Patterns batch = enumeration.NextBatch(); batch.size() > 0;
       batch = enumeration.NextBatch()) {
    ASSIGN_OR_RETURN(const std::vector<double> logs, LogProbabilities(tree, batch, process));
    for (int i = 0; i < batch.size(); ++i) Append(batch.Column(i), Exp(logs[i]), all);
  }
  return all;
}

absl::StatusOr<std::vector<Distances>> DistancesFrom(const Tree& first,
                                                     std::span<const Tree> others,
                                                     const Process& process,
                                                     const Summation& summation,
                                                     absl::FunctionRef<bool()> stopped) {
  if (summation.sites == 0) return Enumerated(first, others, process, stopped);
  std::vector<Distances> distances;
  for (const Tree& other : others) {
    ASSIGN_OR_RETURN(distances.emplace_back(),
                     Simulated(first, other, process, summation, stopped));
  }
  return distances;
}

}  // namespace coppice
