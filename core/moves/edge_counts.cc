#include "core/moves/edge_counts.h"

namespace coppice {
namespace {

uint64_t UnrootedKey(const Posterior& posterior, int edge) {
  const uint64_t key = posterior.SplitKey(edge);
  return std::min(key, key ^ posterior.target().all_tips());
}

// The distance of the root's other edge, if `edge` is at the root.
double BeyondRoot(const Posterior& posterior, int edge) {
  const Tree& tree = posterior.tree();
  if (tree.parent[edge] != tree.root) return 0;
  return Distance(tree, tree.Sibling(edge), posterior.clock_rate());
}

// Matches the mean slope and curvature in log d.
struct Sums {
  void Add(double weight, const EdgeCounts::Reading& reading) {
    total += weight;
    distance += weight * reading.distance;
    slope += weight * reading.distance * reading.derivatives.slope;
    count -= weight * Square(reading.distance) * reading.derivatives.curvature;
  }
  EdgeCounts::Term Solve() const {
    const double changes = std::max({count, slope, 0.0});
    return {changes / total, (changes - slope) / distance};
  }
  double total = 0, distance = 0, slope = 0, count = 0;
};

}  // namespace

std::vector<EdgeCounts::Reading> EdgeCounts::ReadAll(Posterior& posterior) {
  const Tree& tree = posterior.tree();
  std::vector<Reading> readings;
  for (int edge = tree.NextPreorder(tree.root); edge != kNone; edge = tree.NextPreorder(edge)) {
    const Derivatives derivatives = posterior.LikelihoodInDistance(edge);
    if (!std::isfinite(derivatives.slope + derivatives.curvature)) continue;
    readings.push_back({UnrootedKey(posterior, edge),
                        Distance(tree, edge, posterior.clock_rate()) + BeyondRoot(posterior, edge),
                        derivatives});
  }
  return readings;
}

void EdgeCounts::Learn(std::span<const std::vector<Reading>> trees) {
  *this = {};
  std::vector<Sums> by_split;
  for (const std::vector<Reading>& tree : trees) {
    for (const Reading& reading : tree) {
      const int id = index_.Insert(reading.key);
      by_split.resize(index_.size());
      by_split[id].Add(1, reading);
    }
  }
  if (by_split.empty()) return;
  for (const Sums& sums : by_split) terms_.push_back(sums.Solve());
  // An unseen split is like the rare ones, and like the short ones.
  Sums rare;
  for (const std::vector<Reading>& tree : trees) {
    for (const Reading& reading : tree) {
      const int id = index_.Find(reading.key);
      rare.Add(1 / Square(by_split[id].total * (1 + terms_[id].count)), reading);
    }
  }
  unseen_ = rare.Solve();
}

EdgeCounts::Term EdgeCounts::Of(const Posterior& posterior, int edge) const {
  const int id = index_.Find(UnrootedKey(posterior, edge));
  const Term& term = id == kNone ? unseen_ : terms_[id];
  return {posterior.power() * term.count, posterior.power() * term.sites};
}

Derivatives EdgeCounts::InAge(const Posterior& posterior, int node, double age) const {
  const Tree& tree = posterior.tree();
  const double rate = posterior.clock_rate();
  const auto [a, b, above] = posterior.MotionsOfAge(node, age);
  if (node == tree.root)
    return Of(posterior, a.edge).At(rate * (a.distance + b.distance), rate * (a.pace + b.pace));
  Derivatives sum;
  for (const auto& [edge, distance, pace] : {a, b, above})
    sum += Of(posterior, edge).At(rate * distance + BeyondRoot(posterior, edge), rate * pace);
  return sum;
}

Derivatives EdgeCounts::InRate(const Posterior& posterior, int edge, double rate) const {
  const double pace = posterior.clock_rate() * posterior.tree().length[edge];
  return Of(posterior, edge).At(rate * pace + BeyondRoot(posterior, edge), pace);
}

}  // namespace coppice
