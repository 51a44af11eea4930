#include "core/moves/sweep.h"

#include <optional>

namespace coppice {
namespace {

// Now and then a blind step replaces the fitted one, for the targets that no hump fits.
constexpr double kBlindChance = 0.08;
constexpr double kRecalledChance = 0.94, kLingeringUpdates = 0.2, kFewChanges = 5;
// The share of branch rates that a sweep visits, once glides move them too.
constexpr double kRatesVisited = 0.25;

// The log of a multiplier, over a wide range of sizes.
double BlindStep(const MoveContext& context) {
  const double size = 2 * Square(context.random.Uniform());
  return size * context.Step();
}

// An interchange around the edge above a node.
struct Interchange {
  // Favours the splits that warm-up saw, and may choose none. `among_uncertain` keeps to those.
  static std::optional<Interchange> Choose(const MoveContext& context, int node,
                                           bool among_uncertain) {
    const Tree& tree = context.tree();
    const Posterior& posterior = context.posterior;
    int uncle = tree.Sibling(node);
    if (tree.Sibling(uncle) != node && context.random.Coin()) uncle = tree.Sibling(uncle);
    const std::array<int, 3> edges = EdgesAt(tree, node);
    // The splits after the first child or the second has left, and the present one.
    std::array<double, 3> weights{0, 0, context.Recall(node).weight};
    for (int i = 0; i < 2; ++i) {
      const CladeMemory::Entry& entry = context.memory.Find(
          posterior.SplitKey(node) ^ posterior.SplitKey(edges[i]) ^ posterior.SplitKey(uncle));
      if (entry.uncertain || !among_uncertain) weights[i] = entry.weight;
    }
    const auto chance = [&](int from, int to) {
      return weights[to] == 0 ? 0
                              : std::min(1.0, 3 * weights[to] / weights[from]) * weights[to] /
                                    (weights[to] + weights[3 - from - to]);
    };
    const double u = context.random.Uniform(), first = chance(2, 0);
    if (u >= first + chance(2, 1)) return std::nullopt;
    const int to = u < first ? 0 : 1;
    return Interchange{edges[to], uncle, Log(chance(to, 2) / chance(2, to))};
  }

  int child, uncle;
  double log_hastings;
};

// Whether so few changes fit between an age's bounds that the data hardly choose among its values.
bool NearlyFlat(const MoveContext& context, int node) {
  const Target& target = context.posterior.target();
  if (node == context.tree().root) return false;
  for (const Calibration& calibration : context.model().calibrations) {
    if (calibration.tips.size() > 1) return false;
  }
  double changes = 0;
  for (int part = 0; part < context.model().parts.size(); ++part)
    changes +=
        target.sites(part).num_sites * target.PartRate(context.posterior.state().values, part);
  return changes * (ParentAge(context.tree(), node) - OlderChildAge(context.tree(), node)) <
         kFewChanges;
}

// A length or an age: the one number that a visit to a node changes.
class Coordinate {
 public:
  Coordinate(const MoveContext& context, int node)
      : context_(context),
        node_(node),
        dated_(context.tree().dated()),
        recalled_(context.random.Uniform() < kRecalledChance) {}

  double value() const { return (dated_ ? context_.tree().age : context_.tree().length)[node_]; }

  // What warm-up saw, or a flat age, is nearly as good as a fit to the likelihood, and far cheaper.
  Hump Fit() const {
    if (dated_)
      return recalled_ && NearlyFlat(context_, node_)
                 ? Hump::Flat(OlderChildAge(context_.tree(), node_),
                              ParentAge(context_.tree(), node_))
                 : context_.FitAge(node_, recalled_);
    const CladeMemory::Entry& entry = context_.Recall(node_);
    if (!recalled_ || entry.typical == 0 || context_.phase == Phase::kClimb)
      return context_.FitLength(node_);
    return entry.Length();
  }

  bool Propose(const Hump& hump, double value, double log_hastings,
               bool new_topology = false) const {
    if (!hump.Holds(value)) {
      context_.posterior.RollBack();
      return false;
    }
    Set(value);
    return new_topology ? context_.DecideTopology(log_hastings) : context_.Decide(log_hastings);
  }

  void Set(double value) const {
    if (dated_) {
      context_.posterior.SetAge(node_, value);
    } else {
      context_.posterior.SetLength(node_, value);
    }
  }

  void Update(const Hump& hump) const {
    const double old = value();
    if (context_.random.Uniform() > kBlindChance) {
      const double fresh = hump.Draw(context_.random);
      Propose(hump, fresh, hump.LogRatio(old, fresh));
    } else {
      const double lower = dated_ ? OlderChildAge(context_.tree(), node_) : 0,
                   step = BlindStep(context_);
      Propose(hump, lower + (old - lower) * Exp(step), step);
    }
  }

  // `hump` is the fit in the present topology.
  void TryInterchange(const Interchange& move, const Hump& hump, Tally& tally) const {
    const double log_back = move.log_hastings + hump.LogDensity(value());
    ++tally.tried;
    context_.posterior.Swap(move.child, move.uncle);
    const Hump other = Fit();
    const double fresh = other.Draw(context_.random);
    if (Propose(other, fresh, log_back - other.LogDensity(fresh), true)) ++tally.accepted;
  }

 private:
  const MoveContext& context_;
  int node_;
  bool dated_, recalled_;
};

// Under the polytomy prior: adds the edge if it is absent, and removes it if not.
void ToggleEdge(const MoveContext& context, const Coordinate& length, const Hump& hump) {
  if (const double old = length.value(); old > 0) {
    length.Set(0);
    context.Decide(hump.LogDensity(old));
  } else {
    const double fresh = hump.Draw(context.random);
    length.Propose(hump, fresh, -hump.LogDensity(fresh));
  }
}

void VisitEdge(const MoveContext& context, int edge, bool interchange, Tally& tally) {
  const Coordinate length(context, edge);
  const bool tip = context.tree().IsTip(edge);
  if (edge == context.tree().root || (tip && length.value() == 0)) return;
  const Hump hump = length.Fit();
  if (length.value() > 0) length.Update(hump);
  if (tip || !interchange) return;
  if (context.posterior.target().polytomies()) ToggleEdge(context, length, hump);
  const std::optional<Interchange> move = Interchange::Choose(context, edge, false);
  if (!move) return;
  if (length.value() > 0) {
    length.TryInterchange(*move, hump, tally);
  } else {
    context.posterior.Swap(move->child, move->uncle);
    length.Set(0);  // Another resolution of the same multifurcation.
    context.Decide(move->log_hastings);
  }
}

void UpdateRate(const MoveContext& context, int edge) {
  const double old = context.tree().rate[edge],
               sd = context.posterior.value(context.model().rate_sd);
  if (edge == context.tree().root || context.random.Uniform() < kBlindChance) {
    const double step = sd * BlindStep(context);
    context.posterior.SetRate(edge, old * Exp(step));
    context.Decide(step);
    return;
  }
  const Hump hump = context.FitRate(edge, context.random.Uniform() < kRecalledChance);
  const double fresh = hump.Draw(context.random);
  context.posterior.SetRate(edge, fresh);
  context.Decide(hump.LogRatio(old, fresh));
}

// Under a relaxed clock: changes an age, and the rates around it so that the distances stay.
void SlideUnderDistances(const MoveContext& context, int node) {
  const Tree& tree = context.tree();
  const std::array<int, 3> edges = EdgesAt(tree, node);
  const double lower = OlderChildAge(tree, node), upper = ParentAge(tree, node),
               old = tree.age[node];
  const auto spread = [&](double age) { return std::min(age - lower, upper - age); };
  // The step is a share of the shortest edge, and so differs in the two directions.
  const double size = 0.7 * std::min(context.posterior.value(context.model().rate_sd), 1.0);
  const double normal = 2 * context.random.Normal(), fresh = old + size * spread(old) * normal;
  if (!(fresh > lower && fresh < upper)) return;
  const double widths = spread(old) / spread(fresh);
  double jacobian = widths;
  const std::array<double, 3> lengths = {tree.length[edges[0]], tree.length[edges[1]],
                                         tree.length[edges[2]]};
  context.posterior.HoldDistances();
  context.posterior.SetAge(node, fresh);
  for (int i = 0; i < 3; ++i) {
    if (edges[i] == tree.root) continue;
    const double factor = lengths[i] / tree.length[edges[i]];
    context.posterior.SetRate(edges[i], tree.rate[edges[i]] * factor);
    jacobian *= factor;
  }
  context.Decide(Log(jacobian) + Square(normal) * (1 - Square(widths)) / 8);
}

void VisitDatedNode(const MoveContext& context, int node, bool interchange, Tally& tally) {
  const Tree& tree = context.tree();

  const bool rates =
      !tree.rate.empty() && (context.counts == nullptr || context.random.Uniform() < kRatesVisited);
  if (rates) UpdateRate(context, node);
  if (tree.IsTip(node)) return;
  if (rates) SlideUnderDistances(context, node);
  const Coordinate age(context, node);
  const Hump hump = age.Fit();
  age.Update(hump);
  if (!interchange || node == tree.root) return;
  if (const auto move = Interchange::Choose(context, node, false))
    age.TryInterchange(*move, hump, tally);
}

// Goes round and round the uncertain edges that hang together below `top`, with interchanges that
// lead to other uncertain splits. Those keep the region's nodes, so the walk is a sweep in small.
void Linger(const MoveContext& context, int top, int rounds, Tally& tally) {
  const Tree& tree = context.tree();
  const auto inside = [&](int node) {
    return !tree.IsTip(node) && node != tree.root && context.Recall(node).uncertain;
  };
  if (tree.IsTip(top) || inside(top)) return;
  const auto next = [&](int node) {
    if (inside(node)) return tree.first_child[node];
    while (node != top && tree.next_sibling[node] == kNone) node = tree.parent[node];
    return node == top ? tree.first_child[top] : tree.next_sibling[node];
  };
  int node = tree.first_child[top], size = 1;
  for (int other = next(node); other != node; other = next(other)) ++size;
  if (size == tree.NumChildren(top)) return;
  for (int skipped = context.random.Below(size); skipped > 0; --skipped) node = next(node);
  for (int step = 0; step < rounds * size; ++step, node = next(node)) {
    const Coordinate coordinate(context, node);
    const auto move = inside(node) ? Interchange::Choose(context, node, true) : std::nullopt;
    if (move) {
      coordinate.TryInterchange(*move, coordinate.Fit(), tally);
    } else if (!(tree.dated() && tree.IsTip(node)) &&
               context.random.Uniform() < kLingeringUpdates) {
      coordinate.Update(coordinate.Fit());
    }
  }
}

}  // namespace

// An order fixed from the first topology would bias the interchanges. Instead the place of the walk
// is part of the state: it starts uniform, each move keeps it, and its step is a bijection.
void Sweep(const MoveContext& context, bool interchange, Tally& tally,
           absl::FunctionRef<void(int node)> also) {
  const Tree& tree = context.tree();
  if (!tree.rooted)
    context.posterior.Rehang(tree.num_tips +
                             context.random.Below(tree.num_nodes() - tree.num_tips));
  context.posterior.ShuffleChildren(context.random);
  // Lingering costs about as much as the rest of the sweep.
  const double uncertain = context.memory.uncertain_splits();
  const int rounds =
      interchange && uncertain > 0 && !context.posterior.target().polytomies()
          ? static_cast<int>(std::clamp(1.5 * tree.num_tips / uncertain - 1, 1.0, 6.0))
          : 0;
  int node = context.random.Below(tree.num_nodes());
  for (int step = 0; step < tree.num_nodes(); ++step) {
    (tree.dated() ? VisitDatedNode : VisitEdge)(context, node, interchange, tally);
    also(node);
    if (rounds > 0) Linger(context, node, rounds, tally);
    node = tree.NextPreorder(node);
    if (node == kNone) node = tree.root;
  }
}

}  // namespace coppice
