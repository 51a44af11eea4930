#include "core/mcmc/start_tree.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/math/elementary.h"
#include "core/moves/move_context.h"
#include "core/moves/site_bits.h"

namespace coppice {
namespace {

constexpr int kSampledSites = 2048;

// Distances between tips, in the tree's units, and the least that the data could tell from zero.
struct Distances {
  double& operator()(int a, int b) { return values[static_cast<size_t>(a) * tips + b]; }

  int tips = 0;
  std::vector<double> values;
  double resolution = 0;
};

Distances MeasureDistances(const Target& target, const std::vector<double>& values,
                           Random& random) {
  const Model& model = target.model();
  const int tips = model.num_taxa;
  Distances distances{tips, std::vector<double>(static_cast<size_t>(tips) * tips)};
  const SiteBits bits(target, kSampledSites, &random);
  double sites = 0, speed = 0, saturation = 0.5;
  for (int part = 0; part < model.parts.size(); ++part) sites += target.sites(part).num_sites;
  if (sites > 0) {
    const Process process = target.BuildProcess(values, 0);
    saturation = 1 - 1.0 / process.num_states;
    for (size_t i = 0; i < process.num_states; ++i)
      speed -= process.q[i * (process.num_states + 1)] / process.num_states;
    speed *= target.PartRate(values, 0);
  }
  const double typical = target.dated() ? 1 : model.tree_prior.branch.Typical(2 * tips - 2);
  distances.resolution =
      sites == 0 ? typical : std::min(1 / (sites * speed), target.dated() ? kInfinity : typical);

  const Kernels &kernels = KernelsFor({bits.states}), &plain = KernelsFor({1});
  for (int a = 0; a < tips; ++a) {
    for (int b = 0; b < a; ++b) {
      double distance = distances.resolution * random.Uniform();
      const int shared =
          64 * kLanes * bits.blocks -
          plain.fitch_insertion(1, bits.blocks, bits.Known(a), bits.Known(a), bits.Known(b));
      if (bits.count > 0) {
        const int changes = kernels.fitch_insertion(bits.states, bits.blocks, bits.Sets(a),
                                                    bits.Sets(a), bits.Sets(b));
        // Tips that share no site are taken to be far apart.
        const double differing =
            bits.share * (shared == 0 ? 0.5 : static_cast<double>(changes) / shared);
        const double limit = 1 - 0.3 / std::sqrt(std::min<double>(sites, kSampledSites));
        distance -= saturation * Log(1 - std::min(differing / saturation, limit)) / speed;
      }
      distances(a, b) = distances(b, a) = distance;
    }
  }
  return distances;
}

// The sets of tips that must be joined, smallest first, and last all of them.
std::vector<std::vector<int>> Groups(const Model& model) {
  std::vector<std::vector<int>> groups = model.constraints;
  if (model.start_tree) {
    const Tree& tree = *model.start_tree;
    std::vector<std::vector<int>> below(tree.num_nodes());
    for (const int node : tree.Postorder()) {
      if (tree.IsTip(node)) below[node] = {node};
      if (node == tree.root) continue;
      std::vector<int>& above = below[tree.parent[node]];
      above.insert(above.end(), below[node].begin(), below[node].end());
      groups.push_back(std::move(below[node]));
    }
  }
  std::vector<int> all(model.num_taxa);
  std::iota(all.begin(), all.end(), 0);
  const bool rooted = model.tree_prior.rooted();
  for (std::vector<int>& group : groups) {
    std::ranges::sort(group);
    if (rooted || group[0] != 0) continue;
    std::vector<int> rest;
    std::ranges::set_difference(all, group, std::back_inserter(rest));
    group = std::move(rest);
  }
  std::erase_if(groups,
                [&](const auto& group) { return group.size() + (rooted ? 0 : 1) >= all.size(); });
  std::ranges::stable_sort(groups, {}, &std::vector<int>::size);
  groups.push_back(all);
  return groups;
}

// Joins clusters, each named by one of its tips. A pair is joined when each is the other's
// nearest, which takes about n^2 steps in all (Evans, Sheneman and Foster 2006).
class Joiner {
 public:
  Joiner(const Model& model, Distances distances)
      : distances_(std::move(distances)),
        tree_(model.num_taxa, model.tree_prior.rooted()),
        node_(model.num_taxa),
        sizes_(model.num_taxa, 1),
        sums_(model.num_taxa),
        active_(model.num_taxa) {
    if (model.tree_prior.dated()) tree_.age.resize(model.num_taxa);
    std::iota(node_.begin(), node_.end(), 0);
    for (int a = 0; a < active_; ++a) {
      for (int b = 0; b < active_; ++b) sums_[a] += distances_(a, b);
    }
  }

  void JoinAll(std::vector<int> members, bool last, Random& random) {
    std::erase_if(members, [&](int tip) { return node_[tip] == kNone; });
    const size_t left = last && !tree_.rooted && tree_.num_tips > 2 ? 2 : 1;
    while (members.size() > left) {
      int a = members[random.Below(static_cast<int>(members.size()))], b = Nearest(members, a);
      for (int c = Nearest(members, b); Score(b, c) < Score(a, b); c = Nearest(members, b))
        a = std::exchange(b, c);
      Join(a, b);
      std::erase(members, b);
    }
    if (left == 2) {  // The third child of an unrooted tree's root.
      const int third = node_[members[0]] == tree_.root ? members[1] : members[0];
      Attach(node_[third], tree_.root, distances_(members[0], members[1]));
    }
  }

  Tree Take() { return std::move(tree_); }

 private:
  double Score(int a, int b) {
    return distances_(a, b) -
           (tree_.dated() ? 0 : (sums_[a] + sums_[b]) / std::max(active_ - 2, 1));
  }

  int Nearest(const std::vector<int>& members, int to) {
    int best = kNone;
    for (const int member : members) {
      if (member != to && (best == kNone || Score(to, member) < Score(to, best))) best = member;
    }
    return best;
  }

  void Attach(int node, int to, double length) {
    tree_.Attach(node, to);
    tree_.length[node] = std::max(length, distances_.resolution / 2);
  }

  void Join(int a, int b) {
    const double apart = distances_(a, b), lean = (sums_[a] - sums_[b]) / std::max(active_ - 2, 1);
    const int joint = tree_.root = tree_.AddNode();
    Attach(std::exchange(node_[a], joint), joint, (apart + lean) / 2);
    Attach(std::exchange(node_[b], kNone), joint, (apart - lean) / 2);
    if (tree_.dated()) tree_.age[joint] = apart / 2;
    sums_[a] = 0;
    for (int c = 0; c < tree_.num_tips; ++c) {
      if (node_[c] == kNone || c == a) continue;
      const double to_a = distances_(a, c), to_b = distances_(b, c);
      const double merged = tree_.dated()
                                ? (sizes_[a] * to_a + sizes_[b] * to_b) / (sizes_[a] + sizes_[b])
                                : (to_a + to_b - apart) / 2;
      sums_[a] += distances_(a, c) = distances_(c, a) = merged;
      sums_[c] += merged - to_a - to_b;
    }
    sizes_[a] += sizes_[b];
    --active_;
  }

  Distances distances_;
  Tree tree_;
  std::vector<int> node_;
  std::vector<double> sizes_, sums_;
  int active_;
};

// What the distances must be multiplied by to agree with the dates or the calibrations; 1 if those
// say nothing. `tree` has ages in the distances' units.
double TimeFactor(const Model& model, const Tree& tree, const std::vector<int>& calibrated,
                  std::span<const double> from_oldest) {
  double log_sum = 0, count = 0;
  for (size_t i = 0; i < calibrated.size(); ++i) {
    const double median = model.calibrations[i].age.Quantile(0.5);
    if (tree.IsTip(calibrated[i]) || !(median > 0)) continue;
    log_sum += Log(median / tree.age[calibrated[i]]);
    ++count;
  }
  if (count > 0) return Exp(log_sum / count);
  if (model.tip_ages.empty()) return 1;
  // The slope of the distance from the oldest tip against time.
  const double mean =
      std::accumulate(model.tip_ages.begin(), model.tip_ages.end(), 0.0) / model.num_taxa;
  double across = 0, spread = 0;
  for (int tip = 0; tip < model.num_taxa; ++tip) {
    across += (mean - model.tip_ages[tip]) * from_oldest[tip];
    spread += Square(mean - model.tip_ages[tip]);
  }
  return across > 0 ? spread / across : 1;
}

// Turns UPGMA's heights into ages that lie above the tips and within the calibrations.
void SetAges(const Target& target, std::span<const double> from_oldest, double resolution,
             State& state) {
  const Model& model = target.model();
  Tree& tree = state.tree;
  Clades clades;
  clades.Assign(tree);
  std::vector<int> required, calibrated;
  FindRequired(target, tree, clades, required);
  for (int i = 0; i < model.calibrations.size(); ++i)
    calibrated.push_back(required[target.required_for(i)]);

  double factor = 1;
  if (target.sampled(model.rate)) {
    double& rate = state.values[target.offset(model.rate)];
    const Distribution& prior = target.prior(model.rate);
    const double fitted = std::clamp(rate / TimeFactor(model, tree, calibrated, from_oldest),
                                     prior.Quantile(1e-4), prior.Quantile(1 - 1e-4));
    if (fitted > 0) factor = std::exchange(rate, fitted) / fitted;
  }

  std::vector<double> lower(tree.num_nodes()), upper(tree.num_nodes(), kInfinity),
      sampled_at(tree.num_nodes());
  std::vector<int> depth(tree.num_nodes());
  for (size_t i = 0; i < calibrated.size(); ++i) {
    lower[calibrated[i]] = std::max(lower[calibrated[i]], model.calibrations[i].age.lower());
    upper[calibrated[i]] = std::min(upper[calibrated[i]], model.calibrations[i].age.upper());
  }
  for (const int node : tree.Preorder()) {
    if (node == tree.root) continue;
    upper[node] = std::min(upper[node], upper[tree.parent[node]]);
    depth[node] = depth[tree.parent[node]] + 1;
  }
  for (const int node : tree.Postorder()) {
    double floor = lower[node], wanted = 0;
    if (tree.IsTip(node)) {
      wanted = sampled_at[node] = model.tip_ages.empty() ? 0 : model.tip_ages[node];
    } else {
      const int first = tree.first_child[node];
      sampled_at[node] = (sampled_at[first] + sampled_at[tree.next_sibling[first]]) / 2;
      floor = std::max(floor, OlderChildAge(tree, node));
      wanted = std::max(sampled_at[node] + factor * tree.age[node],
                        floor * 1.0001 + factor * resolution / 4);
    }
    const double ceiling = floor + (upper[node] - floor) / (depth[node] + 2);
    tree.age[node] = tree.IsTip(node) && wanted < upper[node] ? wanted : std::min(wanted, ceiling);
  }
  tree.SetLengthsFromAges();
  if (target.relaxed()) tree.rate.assign(tree.num_nodes(), 1);
}

}  // namespace

State DrawStart(const Target& target, Random& random) {
  const Model& model = target.model();
  State state{.values = target.StartValues()};
  Distances distances = MeasureDistances(target, state.values, random);
  const auto oldest =
      static_cast<int>(std::ranges::max_element(model.tip_ages) - model.tip_ages.begin());
  const std::vector<double> from_oldest(&distances(oldest, 0),
                                        &distances(oldest, 0) + model.num_taxa);
  const double resolution = distances.resolution;

  Joiner joiner(model, std::move(distances));
  const std::vector<std::vector<int>> groups = Groups(model);
  for (const std::vector<int>& group : groups)
    joiner.JoinAll(group, &group == &groups.back(), random);
  state.tree = joiner.Take();

  if (target.dated()) {
    SetAges(target, from_oldest, resolution, state);
  } else {
    if (model.num_taxa == 2 && !state.tree.rooted)
      state.tree.length[0] += std::exchange(state.tree.length[1], 0);
    // A prior may not allow every length.
    const BranchPrior& prior = model.tree_prior.branch;
    for (double& length : state.tree.length) {
      if (length > 0 && !std::isfinite(prior.Edge(length, true)))
        length = prior.Typical(state.tree.num_nodes() - 1);
    }
    if (!std::isfinite(prior.Total(state.tree.TotalLength(), 1, 0)))
      prior.DrawLengths(state.tree, random);
  }
  // Rates that all lie at their median would pull rate_sd to zero.
  for (double& rate : state.tree.rate)
    rate = Exp(std::min(state.values[target.offset(model.rate_sd)], 0.5) * random.Normal());
  return state;
}

}  // namespace coppice
