#include "core/moves/sweep.h"

namespace coppice {
namespace {

// Now and then a blind step replaces the fitted one, for the targets that no hump fits.
constexpr double kBlindChance = 0.08;

// The log of a multiplier, over a wide range of sizes.
double BlindStep(const MoveContext& context) {
  const double size = 2 * Square(context.random.Uniform());
  return size * context.Step();
}

// Proposes an interchange around the edge above `node`, and returns the log of the ratio of the
// chances of trying it, or NaN if it is not tried.
double Interchange(const MoveContext& context, int node) {
  const Tree& tree = context.tree();
  Random& random = context.random;
  const double chance = context.Recall(node).nni_chance;
  if (chance < 1 && random.Uniform() > chance) return kNaN;
  int child = tree.first_child[node], uncle = tree.Sibling(node);
  if (random.Coin()) child = tree.next_sibling[child];
  if (tree.Sibling(uncle) != node && random.Coin()) uncle = tree.Sibling(uncle);
  context.posterior.Swap(child, uncle);
  const double ratio = context.Recall(node).nni_chance / chance;
  return ratio == 1 ? 0 : Log(ratio);
}

// A length or an age: the one number that a visit to a node changes.
class Coordinate {
 public:
  Coordinate(const MoveContext& context, int node)
      : context_(context), node_(node), dated_(context.tree().dated()) {}

  double value() const { return (dated_ ? context_.tree().age : context_.tree().length)[node_]; }
  Hump Fit() const { return dated_ ? context_.FitAge(node_) : context_.FitLength(node_); }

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
  void TryInterchange(const Hump& hump, Tally& tally) const {
    const double old = value(), log_chances = Interchange(context_, node_);
    if (std::isnan(log_chances)) return;
    ++tally.tried;
    const Hump other = Fit();
    const double fresh = other.Draw(context_.random);
    if (Propose(other, fresh, log_chances + hump.LogDensity(old) - other.LogDensity(fresh), true))
      ++tally.accepted;
  }

 private:
  const MoveContext& context_;
  int node_;
  bool dated_;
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
  if (length.value() > 0) {
    length.TryInterchange(hump, tally);
  } else if (const double log_chances = Interchange(context, edge); !std::isnan(log_chances)) {
    length.Set(0);  // Another resolution of the same multifurcation.
    context.Decide(log_chances);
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
  const Hump hump = context.FitRate(edge);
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
  if (!tree.rate.empty()) UpdateRate(context, node);
  if (tree.IsTip(node)) return;
  if (!tree.rate.empty()) SlideUnderDistances(context, node);
  const Coordinate age(context, node);
  const Hump hump = age.Fit();
  age.Update(hump);
  if (interchange && node != tree.root) age.TryInterchange(hump, tally);
}

}  // namespace

// An order fixed from the first topology would bias the interchanges. Instead the place of the walk
// is part of the state: it starts uniform, each move keeps it, and its step is a bijection.
void Sweep(const MoveContext& context, bool interchange, Tally& tally) {
  const Tree& tree = context.tree();
  if (!tree.rooted)
    context.posterior.Rehang(tree.num_tips +
                             context.random.Below(tree.num_nodes() - tree.num_tips));
  context.posterior.ShuffleChildren(context.random);
  int node = context.random.Below(tree.num_nodes());
  for (int step = 0; step < tree.num_nodes(); ++step) {
    (tree.dated() ? VisitDatedNode : VisitEdge)(context, node, interchange, tally);
    node = tree.NextPreorder(node);
    if (node == kNone) node = tree.root;
  }
}

}  // namespace coppice
