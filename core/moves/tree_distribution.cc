#include "core/moves/tree_distribution.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/moves/clade_memory.h"

namespace coppice {
namespace {

// Rare divisions are proposed more often than they were seen, and coordinates more widely.
constexpr double kFlattening = 0.8, kWidening = 1.04;

uint64_t DivisionKey(uint64_t a, uint64_t b) { return Mix(a) + Mix(b); }

double Cube(double x) { return x * x * x; }

}  // namespace

bool TreeDistribution::LayOut(const FlatTree& tree, Scratch& scratch, auto&& find) const {
  if (tree.num_nodes() != 2 * tree.num_tips - (rooted_ ? 1 : 2)) return false;
  auto& [nodes, children, flatten] = scratch;
  children.assign(tree.num_nodes(), {kNone, kNone});
  for (int node = rooted_ ? 0 : 1; node < tree.num_nodes(); ++node) {
    if (node == tree.num_tips) continue;
    std::array<int, 2>& pair = children[tree.parent[node]];
    pair[pair[0] == kNone ? 0 : 1] = node;
  }
  nodes.assign(1, {.clade = 0, .source = tree.num_tips});
  for (size_t i = 0; i < nodes.size(); ++i) {
    const int source = nodes[i].source;
    auto [a, b] = children[source];
    double size = 0;
    if (dated_) {
      nodes[i].age = tree.age[source];
      if (a != kNone) size = tree.age[source] - std::max(tree.age[a], tree.age[b]);
    } else {
      size = tree.length[i == 0 && !rooted_ ? 0 : source];
    }
    nodes[i].coordinate = CubeRoot(size);
    if (a == kNone) continue;
    if (NodeKey(tree, a, all_tips_) > NodeKey(tree, b, all_tips_)) std::swap(a, b);
    const int division = nodes[i].division =
        find(nodes[i].clade, NodeKey(tree, a, all_tips_), NodeKey(tree, b, all_tips_));
    if (division == kNone) return false;
    nodes[i].children = static_cast<int>(nodes.size());
    nodes.push_back({.clade = divisions_[division].halves[0], .source = a});
    nodes.push_back({.clade = divisions_[division].halves[1], .source = b});
  }
  return true;
}

void TreeDistribution::ForEachCoordinate(std::span<Node> nodes, double covariate,
                                         auto&& visit) const {
  if (dated_) {
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (node->division == kNone) continue;
      const auto [younger, base] =
          std::minmax(nodes[node->children].age, nodes[node->children + 1].age);
      visit(*node, node->division, 0, base, std::isnan(covariate) ? younger : covariate);
      node->age = base + Cube(node->coordinate);
    }
    return;
  }
  if (!rooted_) visit(nodes[0], kNone, 0, 0, 0);
  for (const Node& node : nodes) {
    if (node.division == kNone) continue;
    visit(nodes[node.children], node.division, 0, node.residual, 0);
    visit(nodes[node.children + 1], node.division, 1, node.residual, nodes[node.children].residual);
  }
}

void TreeDistribution::Learn(std::span<const Example> examples, uint64_t all_tips) {
  *this = {};
  all_tips_ = all_tips;
  rooted_ = examples[0].tree.rooted;
  dated_ = !examples[0].tree.age.empty();
  const int tips = examples[0].tree.num_tips;
  dimension_ = dated_ ? tips - 1 : examples[0].tree.num_nodes() - 1;
  freedom_ = 3 * dimension_ + 2;
  log_constant_ = LogStudentConstant(freedom_, dimension_) - dimension_ * Log(3);
  const auto add_clade = [&](uint64_t key) {
    const int id = clade_index_.Insert(key);
    clades_.resize(clade_index_.size());
    return id;
  };
  add_clade(NodeKey(examples[0].tree, tips, all_tips));
  const auto add_division = [&](int clade, uint64_t a, uint64_t b) {
    const int id = division_index_.Insert(DivisionKey(a, b));
    if (id == divisions_.size())
      divisions_.push_back({.clade = clade, .halves = {add_clade(a), add_clade(b)}});
    return id;
  };

  Scratch scratch;
  std::vector<Node> all;
  all.reserve(examples.size() * 2 * tips);
  for (const Example& example : examples) {
    if (!LayOut(example.tree, scratch, add_division)) {
      *this = {};
      return;
    }
    all.insert(all.end(), scratch.nodes.begin(), scratch.nodes.end());
  }

  std::vector<Regression> by_clade(clades_.size()), by_division(divisions_.size());
  const size_t size = scratch.nodes.size();
  const auto each_node = [&](auto&& visit) {
    for (size_t draw = 0; draw < examples.size(); ++draw) {
      for (const Node& node : std::span(all).subspan(draw * size, size))
        visit(node, examples[draw].weight);
    }
  };
  each_node([&](const Node& node, double weight) {
    by_clade[node.clade].Add(weight, node.coordinate);
    if (node.division == kNone) clades_[node.clade].tip = node.source;
  });
  for (size_t clade = 0; clade < clades_.size(); ++clade)
    clades_[clade].mean = by_clade[clade].Mean();
  each_node([&](const Node& node, double weight) {
    if (node.division != kNone)
      by_division[node.division].Add(weight, node.coordinate - clades_[node.clade].mean);
  });
  for (size_t id = 0; id < divisions_.size(); ++id)
    divisions_[id].offset = by_division[id].ShrunkMean();
  LearnChoices(by_division);

  std::vector<std::array<Regression, 2>> regressions(divisions_.size());
  Regression top;
  for (size_t draw = 0; draw < examples.size(); ++draw) {
    ForEachCoordinate(std::span(all).subspan(draw * size, size), examples[draw].covariate,
                      [&](Node& node, int division, int which, double x1, double x2) {
                        node.residual = node.coordinate - Expected(node);
                        (division == kNone ? top : regressions[division][which])
                            .Add(examples[draw].weight, node.residual, x1, x2);
                      });
  }
  // A clade seen a few times is given the spread of an exponential length.
  const auto variance = [&](int clade) {
    return by_clade[clade].Variance() +
           Square(0.36 * clades_[clade].mean) / Cube(1 + by_clade[clade].count() / 4);
  };
  if (!rooted_) top_ = top.Solve(variance(0), kWidening);
  for (size_t id = 0; id < divisions_.size(); ++id) {
    Division& division = divisions_[id];
    for (int which = 0; which < (dated_ ? 1 : 2); ++which) {
      division.conditionals[which] = regressions[id][which].Solve(
          variance(dated_ ? division.clade : division.halves[which]), kWidening);
    }
  }
}

void TreeDistribution::LearnChoices(const std::vector<Regression>& by_division) {
  std::vector<double> weights(divisions_.size()), totals(clades_.size());
  for (int id = 0; id < divisions_.size(); ++id) {
    totals[divisions_[id].clade] += weights[id] = Pow(by_division[id].total_weight(), kFlattening);
    choices_.push_back({0, id});
  }
  std::ranges::stable_sort(choices_, {}, [&](const Choice& choice) {
    return std::pair(divisions_[choice.division].clade, -weights[choice.division]);
  });
  for (int i = 0; i < choices_.size(); ++i) {
    Division& division = divisions_[choices_[i].division];
    const auto same_clade = [&](int j) {
      return j >= 0 && j < choices_.size() &&
             divisions_[choices_[j].division].clade == division.clade;
    };
    const double probability = weights[choices_[i].division] / totals[division.clade];
    division.log_probability = Log(probability);
    if (clades_[division.clade].choices++ == 0) clades_[division.clade].first_choice = i;
    choices_[i].cumulative =
        !same_clade(i + 1) ? 1 : probability + (same_clade(i - 1) ? choices_[i - 1].cumulative : 0);
  }
}

double TreeDistribution::Walk(std::span<Node> nodes, double covariate, Random* random) const {
  const double scale =
      random == nullptr ? 0 : std::sqrt(freedom_ / (2 * random->Gamma(freedom_ / 2)));
  double sum = log_constant_, squares = 0, product = 1;
  bool positive = true;
  ForEachCoordinate(nodes, covariate,
                    [&](Node& node, int division, int which, double x1, double x2) {
                      const Conditional& conditional =
                          division == kNone ? top_ : divisions_[division].conditionals[which];
                      double standard = 0;
                      if (random != nullptr) {
                        standard = scale * random->Normal();
                        node.residual = conditional.Mean(x1, x2) + conditional.sd * standard;
                        node.coordinate = Expected(node) + node.residual;
                        positive = positive && node.coordinate > 0;
                      } else {
                        node.residual = node.coordinate - Expected(node);
                        standard = (node.residual - conditional.Mean(x1, x2)) / conditional.sd;
                      }
                      squares += standard * standard;
                      sum -= conditional.log_sd;
                      if (node.division != kNone) sum += divisions_[node.division].log_probability;
                      product *= node.coordinate;
                      if (product < 1e-150 || product > 1e150)
                        sum -= 2 * Log(std::exchange(product, 1));
                    });
  // This root has a division but no coordinate.
  if (rooted_ && !dated_) sum += divisions_[nodes[0].division].log_probability;
  // The density of x = u^3 is that of u over 3 u^2.
  return positive
             ? sum - 2 * Log(product) - (freedom_ + dimension_) / 2 * Log(1 + squares / freedom_)
             : kNaN;
}

double TreeDistribution::Draw(const Tree& like, double covariate, Random& random, Scratch& scratch,
                              Tree& tree) const {
  std::vector<Node>& nodes = scratch.nodes;
  nodes.resize(2 * like.num_tips - (rooted_ ? 1 : 3));
  nodes[0] = {.clade = 0};
  int next_inner = like.num_tips, laid = 1;
  for (Node& node : nodes) {
    const Clade& clade = clades_[node.clade];
    if (clade.tip != kNone) {
      node.source = clade.tip;
      if (dated_) node.age = like.age[clade.tip];
      continue;
    }
    const Choice* choice = &choices_[clade.first_choice];
    if (choice->cumulative < 1) {
      const double u = random.Uniform();
      // A binary search without branches, which would be mispredicted.
      for (int left = clade.choices; left > 1; left -= left / 2)
        choice += choice[left / 2 - 1].cumulative < u ? left / 2 : 0;
    }
    node.source = next_inner++;
    node.division = choice->division;
    node.children = laid;
    for (const int half : divisions_[node.division].halves) nodes[laid++] = {.clade = half};
  }
  const double log_density = Walk(nodes, covariate, &random);

  if (tree.num_nodes() != like.num_nodes()) tree = like;
  tree.root = like.num_tips;
  tree.parent[tree.root] = tree.next_sibling[tree.root] = kNone;
  for (const Node& node : nodes) {
    if (dated_) {
      tree.age[node.source] = node.age;
    } else {
      tree.length[node.source] = Cube(node.coordinate);
    }
    if (node.division == kNone) continue;
    const int a = nodes[node.children].source, b = nodes[node.children + 1].source;
    tree.parent[a] = tree.parent[b] = node.source;
    tree.first_child[node.source] = a;
    tree.next_sibling[a] = b;
    tree.next_sibling[b] = kNone;
  }
  if (dated_) tree.SetLengthsFromAges();
  if (!rooted_) {
    tree.length[0] = std::exchange(tree.length[tree.root], 0);
    tree.next_sibling[0] = kNone;
    tree.Attach(0, tree.root);
  }
  // Rounding may have closed a gap between two ages.
  return std::ranges::count(tree.length, 0) == 1 ? log_density : kNaN;
}

double TreeDistribution::LogDensity(const Tree& tree, double covariate, Scratch& scratch) const {
  const auto find = [&](int /*clade*/, uint64_t a, uint64_t b) {
    return division_index_.Find(DivisionKey(a, b));
  };
  if (!LayOut(scratch.flatten(tree), scratch, find)) return -kInfinity;
  return Walk(scratch.nodes, covariate, nullptr);
}

}  // namespace coppice
