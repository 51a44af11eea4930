#include "core/summary/summary_tree.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/summary/tally.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

constexpr int64_t kMaxIntervalTrees = 4096;

// One quantity at each of many places.
class Gauge {
 public:
  explicit Gauge(size_t places) : sums_(places), origins_(places, kNaN), kept_(places) {}

  void Add(int place, double value) { sums_[place] += value; }
  // A quantity that never changes, as the age of most tips, takes no memory.
  void Keep(int place, double value) {
    Kept& kept = kept_[place];
    if (kept.values.empty()) {
      if (kept.repeats == 0) origins_[place] = value;
      if (value == origins_[place]) {
        ++kept.repeats;
        return;
      }
      kept.values.reserve(kMaxIntervalTrees);
      kept.values.assign(kept.repeats, origins_[place]);
    }
    kept.values.push_back(value);
  }

  Spread Result(int place, int64_t count) {
    const double mean = count == 0 ? kNaN : sums_[place] / static_cast<double>(count);
    Kept& kept = kept_[place];
    if (kept.values.empty()) {
      // The sum of a constant is rounded.
      const double value = origins_[place];
      return {std::abs(mean - value) <= 1e-9 * std::abs(value) ? value : mean, value, value};
    }
    const Spread spread = SpreadOf(kept.values);
    return {mean, spread.low, spread.high};
  }

 private:
  struct Kept {
    int repeats = 0;
    std::vector<double> values;
  };

  std::vector<double> sums_, origins_;
  std::vector<Kept> kept_;
};

// Each node's place among those measured: a tip's number, num_tips for the root, or after it the
// number of a split in the tally.
std::vector<int> PlacesOf(const Tree& tree, const TreeSample& sample, Tally& tally) {
  const int tips = tree.num_tips;
  std::vector<uint64_t> keys;
  CladeKeys(tree, keys);
  KeyIndex tip_keys;
  for (int tip = 0; tip < tips; ++tip) tip_keys.Insert(TipKey(tip));
  const uint64_t everyone = keys[tree.root];
  if (!sample.rooted) {
    for (int node = tree.parent[0]; node != kNone; node = tree.parent[node]) keys[node] ^= everyone;
  }
  std::vector<int> places(tree.num_nodes());
  for (int node = 0; node < tree.num_nodes(); ++node) {
    const uint64_t key = keys[node];
    int& place = places[node] = tip_keys.Find(key);
    if (place != kNone) continue;
    if (key == keys[tree.root]) {
      place = tips;
    } else if (!sample.rooted && key == (everyone ^ TipKey(0))) {
      place = 0;
    } else {
      place = tips + 1 + tally.Follow(key);
    }
  }
  return places;
}

std::vector<NodeSummary> Measure(const TreeSample& sample, Tally& tally, bool length_intervals) {
  const int fixed = sample.num_tips + 1, places = fixed + tally.keys().size();
  Gauge lengths(places), ages(places), rates(places);
  const int64_t stride = (sample.size() + kMaxIntervalTrees - 1) / kMaxIntervalTrees;
  int64_t until_kept = 0;
  bool dated = false, relaxed = false;
  sample.for_each([&](const FlatTree& tree) {
    dated = !tree.age.empty();
    relaxed = !tree.rate.empty();
    const bool keep = until_kept == 0;
    until_kept = (keep ? stride : until_kept) - 1;
    const auto measure = [&](int place, int node) {
      lengths.Add(place, tree.Length(node));
      if (dated) ages.Add(place, tree.age[node]);
      if (relaxed) rates.Add(place, tree.clock_rate * tree.rate[node]);
      if (!keep) return;
      if (length_intervals) lengths.Keep(place, tree.Length(node));
      if (dated) ages.Keep(place, tree.age[node]);
      if (relaxed) rates.Keep(place, tree.clock_rate * tree.rate[node]);
    };
    for (int node = 0; node < fixed; ++node) measure(node, node);
    for (int node = fixed; node < tree.num_nodes(); ++node) {
      const int id = tally.See(tree.splits[node - fixed]);
      if (id != kNone) measure(fixed + id, node);
    }
    tally.EndDraw();
  });

  std::vector<NodeSummary> nodes(places);
  for (int place = 0; place < places; ++place) {
    NodeSummary& node = nodes[place];
    node.support = place < fixed ? tally.Certain() : tally.Result(place - fixed);
    node.length = lengths.Result(place, node.support.count);
    if (dated) node.age = ages.Result(place, node.support.count);
    if (relaxed && place != sample.num_tips) node.rate = rates.Result(place, node.support.count);
  }
  return nodes;
}

void SetLengthsAndAges(const TreeSample& sample, SummaryTree& summary) {
  Tree& tree = summary.tree;
  tree.age = tree.rate = {};
  const int left = tree.first_child[tree.root], right = tree.next_sibling[left];
  if (!sample.rooted && tree.num_tips > 2 && tree.NumChildren(tree.root) == 2) {
    for (const int node : {left, right}) {
      Spread& length = summary.nodes[node].length;
      length = {length.mean / 2, length.low / 2, length.high / 2};
    }
  }
  for (int node = 0; node < tree.num_nodes(); ++node) {
    tree.length[node] = node == tree.root ? 0 : summary.nodes[node].length.mean;
  }
  if (std::isnan(summary.nodes[tree.root].age.mean)) return;
  tree.age.assign(tree.num_nodes(), -kInfinity);
  for (const int node : tree.Postorder()) {
    // A clade that no tree has takes the age of its oldest child.
    const double mean = summary.nodes[node].age.mean;
    if (mean > tree.age[node]) tree.age[node] = mean;
    const int above = tree.parent[node];
    if (above != kNone) tree.age[above] = std::max(tree.age[above], tree.age[node]);
  }
  tree.SetLengthsFromAges();
}

}  // namespace

std::vector<SummaryTree> Describe(const TreeSample& sample, std::span<const Tree> trees,
                                  bool length_intervals) {
  Tally tally(sample);
  std::vector<std::vector<int>> places;
  for (const Tree& tree : trees) places.push_back(PlacesOf(tree, sample, tally));
  const std::vector<NodeSummary> measured = Measure(sample, tally, length_intervals);
  std::vector<SummaryTree> summaries(trees.size());
  for (size_t i = 0; i < trees.size(); ++i) {
    summaries[i].tree = trees[i];
    for (const int place : places[i]) summaries[i].nodes.push_back(measured[place]);
    SetLengthsAndAges(sample, summaries[i]);
  }
  return summaries;
}

Rooting RootOnOutgroup(const Tree& tree, std::span<const int> outgroup) {
  if (tree.rooted || outgroup.empty() || tree.num_tips < 3) return {tree};
  Tree result = Unrooted(tree);
  // For each edge, the tips on the wrong side if the outgroup is to be below it.
  std::vector<int> excess(result.num_nodes(), 0);
  std::fill_n(excess.begin(), result.num_tips, 1);
  for (const int tip : outgroup) excess[tip] = -1;
  const auto members = static_cast<int>(std::ranges::count(excess, -1));
  int best = kNone, fewest = result.num_tips;
  bool below = true;
  for (const int node : result.Postorder()) {
    if (node == result.root) break;
    excess[result.parent[node]] += excess[node];
    const int if_below = members + excess[node], if_above = result.num_tips - if_below;
    if (std::min(if_below, if_above) >= fewest) continue;
    best = node;
    below = if_below <= if_above;
    fewest = std::min(if_below, if_above);
  }
  const int rest = result.parent[best];
  Rehang(result, rest);
  result.Detach(best);
  result.root = result.AddNode();
  result.Attach(below ? best : rest, result.root);
  result.Attach(below ? rest : best, result.root);
  result.length[rest] = result.length[best] /= 2;
  result.rooted = true;
  return {WithoutNodes(result, std::vector<bool>(result.num_nodes())), fewest == 0};
}

}  // namespace coppice
