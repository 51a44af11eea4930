#include "core/priors/draw_tree.h"

#include <algorithm>
#include <numeric>

#include "core/base/status.h"
#include "core/math/elementary.h"
#include "core/priors/topology_counts.h"

namespace coppice {
namespace {

using Kind = TreePrior::Kind;

constexpr int kMaxTips = 1'000'000;
constexpr int kMaxPolytomyTips = 5'000;  // The table of counts is quadratic.

// Puts a tip on an edge, or above the root.
void Graft(Tree& tree, int tip, int edge) {
  const int joint = tree.AddNode();
  tree.Replace(edge, joint);
  tree.Attach(edge, joint);
  tree.Attach(tip, joint);
}

// Adds tips one by one: on a random edge where `on_edge` says so, else at a random inner node.
Tree DrawTopology(int tips, bool rooted, const std::vector<bool>& on_edge, Random& random) {
  Tree tree(tips, rooted);
  tree.root = tree.AddNode();
  const int first = std::min(tips, rooted ? 2 : 3);
  for (int tip = 0; tip < first; ++tip) tree.Attach(tip, tree.root);
  for (int tip = first; tip < tips; ++tip) {
    const int inner = tree.num_nodes() - tips;
    if (!on_edge[tip]) {
      tree.Attach(tip, tips + random.Below(inner));
      continue;
    }
    // An unrooted tree goes on hanging from its first inner node, which has no edge.
    const int skipped = rooted ? 0 : 1, choice = random.Below(tip + inner - skipped);
    Graft(tree, tip, choice < tip ? choice : tips + skipped + choice - tip);
  }
  return tree;
}

// Draws the number of inner nodes, and then runs the recurrence of the counts backwards.
std::vector<bool> DrawPolytomySteps(int tips, bool equal_classes, Random& random) {
  std::vector<std::vector<double>> counts(std::max(tips, 3) + 1, {0});
  for (int n = 3; n < tips; ++n) counts[n + 1] = NextLogPolytomyCounts(n, counts[n]);
  std::vector<double> weights = counts.back();
  const double largest = std::ranges::max(weights);
  for (double& weight : weights) weight = equal_classes ? 1 : Exp(weight - largest);
  int m = random.Weighted(weights);
  std::vector<bool> on_edge(tips);
  for (int n = tips - 1; m > 0; --n) {
    on_edge[n] =
        m == n - 2 || random.Uniform() < (n + m - 1) * Exp(counts[n][m - 1] - counts[n + 1][m]);
    if (on_edge[n]) --m;
  }
  return on_edge;
}

// Joins a random pair of lineages at an age.
void Merge(Tree& tree, std::vector<int>& lineages, double age, Random& random) {
  tree.root = tree.AddNode();
  tree.age[tree.root] = age;
  for (int child = 0; child < 2; ++child) {
    std::swap(lineages[random.Below(static_cast<int>(lineages.size()))], lineages.back());
    tree.Attach(lineages.back(), tree.root);
    lineages.pop_back();
  }
  lineages.push_back(tree.root);
}

void Coalesce(Tree& tree, Kind kind, std::span<const double> values, Random& random) {
  const int tips = tree.num_tips;
  const int groups = kind == Kind::kSkyline ? static_cast<int>(values.size()) : 1;
  const double growth = kind == Kind::kGrowth ? values[1] : 0;
  std::vector<int> waiting(tips), lineages;
  std::iota(waiting.begin(), waiting.end(), 0);
  std::ranges::stable_sort(waiting, std::greater(), [&](int tip) { return tree.age[tip]; });
  double now = 0;
  for (int merger = 0, group = 0; merger + 1 < tips;) {
    while (merger >= SkylineGroupEnd(group, groups, tips - 1)) ++group;
    const auto count = static_cast<double>(lineages.size());
    double wait = kInfinity;
    if (count > 1) {
      wait = random.Exponential() / (count * (count - 1) / 2);
      if (kind != Kind::kKingman) wait *= values[group];
      // A population that grows into the past may never merge.
      if (growth != 0) wait = Log1p(std::max(growth * wait * Exp(-growth * now), -1.0)) / growth;
    }
    if (!waiting.empty() && tree.age[waiting.back()] <= now + wait) {
      for (now = tree.age[waiting.back()]; !waiting.empty() && tree.age[waiting.back()] == now;) {
        lineages.push_back(waiting.back());
        waiting.pop_back();
      }
    } else {
      Merge(tree, lineages, now += wait, random);
      ++merger;
    }
  }
}

// See BirthDeathDensity: of n draws, the largest is the origin and the others are the ages.
void Speciate(Tree& tree, double r, double c, Random& random) {
  std::vector<double> ages(tree.num_tips);
  for (double& age : ages) age = Log1p(Expm1(random.Exponential()) / c) / r;
  std::ranges::sort(ages);
  ages.pop_back();
  std::vector<int> lineages(tree.num_tips);
  std::iota(lineages.begin(), lineages.end(), 0);
  for (const double age : ages) Merge(tree, lineages, tree.age[0] + age, random);
}

absl::Status CheckTipAges(const TreePrior& prior, int tips, std::span<const double> ages) {
  if (ages.empty()) return absl::OkStatus();
  if (std::ssize(ages) != tips) {
    return BadInput("There are ", ages.size(), " tip ages for ", tips, " tips.");
  }
  for (const double age : ages) {
    if (!(age >= 0 && age < kInfinity))
      return BadInput("A tip's age must be 0 or more, not ", age, ".");
    if (age != ages[0] && (!prior.dated() || prior.kind >= Kind::kYule)) {
      return BadInput("The prior ", prior.name(), " is for tips of one age. Use coalescent, ",
                      "growth or skyline.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckDraw(const TreePrior& prior, int tips, std::span<const double> values) {
  const int most = prior.kind == Kind::kPolytomy ? kMaxPolytomyTips : kMaxTips;
  if (tips < 2 || tips > most) {
    return BadInput("A tree drawn from the prior ", prior.name(), " has from 2 to ", most,
                    " taxa, not ", tips, ".");
  }
  const std::vector<std::string> names = prior.ParameterNames();
  if (values.size() < names.size()) {
    return BadInput("The prior ", prior.name(), " needs a value for ", names[values.size()], ".");
  }
  for (size_t i = 0; i < (prior.kind == Kind::kSkyline ? values.size() : names.size()); ++i) {
    const std::string& name = names[std::min(i, names.size() - 1)];
    const double value = values[i];
    const auto refuse = [&](std::string_view range) {
      return BadInput(name, " is ", value, ", but it must be ", range, ".");
    };
    if (!std::isfinite(value)) return refuse("a finite number");
    if (name == "turnover") {
      if (value < 0 || value >= 1) return refuse("at least 0 and below 1");
    } else if (name != "growth_rate" && value <= 0) {
      return refuse("above 0");
    }
    if (name == "sampling_fraction" && value > 1) return refuse("at most 1");
  }
  return absl::OkStatus();
}

absl::StatusOr<Tree> DrawTree(const TreePrior& prior, int tips, Random& random,
                              std::span<const double> values, std::span<const double> tip_ages) {
  RETURN_IF_ERROR(CheckDraw(prior, tips, values));
  RETURN_IF_ERROR(CheckTipAges(prior, tips, tip_ages));
  if (!prior.dated()) {
    const std::vector<bool> on_edge = prior.kind == Kind::kPolytomy
                                          ? DrawPolytomySteps(tips, prior.equal_classes, random)
                                          : std::vector<bool>(tips, true);
    Tree tree = DrawTopology(tips, prior.rooted(), on_edge, random);
    prior.branch.DrawLengths(tree, random);
    return tree;
  }
  Tree tree(tips, true);
  tree.age.assign(tip_ages.begin(), tip_ages.end());
  tree.age.resize(tips);
  if (prior.kind == Kind::kYule) {
    Speciate(tree, values[0], 1, random);
  } else if (prior.kind == Kind::kBirthDeath) {
    Speciate(tree, values[0], values[2] / (1 - values[1]), random);
  } else {
    Coalesce(tree, prior.kind, values, random);
  }
  if (!std::isfinite(tree.age[tree.root])) {
    return BadInput("The lineages never merged under the prior ", prior.name(),
                    ", as can happen when growth_rate is negative. Change its parameters.");
  }
  tree.SetLengthsFromAges();
  return tree;
}

}  // namespace coppice
