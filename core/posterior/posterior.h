#ifndef CORE_POSTERIOR_POSTERIOR_H_
#define CORE_POSTERIOR_POSTERIOR_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/posterior/part_likelihoods.h"
#include "core/posterior/prior_terms.h"
#include "core/posterior/target.h"
#include "core/random/random.h"

namespace coppice {

// One chain's state and its density. A move edits the state, then calls Decide with its Hastings
// ratio: this is the one place that evaluates the target, and accepts or rolls back.
// One proposal makes local edits or global ones, not both.
class Posterior {
 public:
  explicit Posterior(const Target& target, ThreadPool* pool = nullptr);

  // What follows depends on `state` alone. The likelihood is raised to `power`.
  void Load(const State& state, double power = 1);

  const Target& target() const { return target_; }
  const State& state() const { return state_; }
  const Tree& tree() const { return state_.tree; }
  double value(int parameter) const { return state_.values[target_.offset(parameter)]; }
  double clock_rate() const { return target_.ClockRate(state_.values); }
  std::span<const double> tree_values() const { return tree_values_; }
  double power() const { return power_; }
  int CalibratedNode(int calibration) const { return required_[target_.required_for(calibration)]; }
  double log_likelihood() const { return log_likelihood_; }
  double log_prior() const { return log_prior_; }
  uint64_t SplitKey(int node) const {
    return target_.SplitKey(clades_.key[node], clades_.holds_first_tip[node] != 0);
  }
  // In the order of Target::columns().
  void FillRow(std::vector<double>& row) const;
  // Counted, not timed: about one for a vector operation.
  int64_t work() const { return work_ + likelihoods_.work(); }
  void CountWork(int64_t work) { work_ += work; }

  // Local edits. After a change of topology, set a length or an age beside it.
  void SetLength(int edge, double length);
  void SetAge(int node, double age);
  void SetRate(int edge, double rate);
  // Exchanges a child of an inner node with one of the node's siblings.
  void Swap(int child, int uncle);
  // Moves a subtree, with its parent, onto the edge above `onto`.
  void Regraft(int subtree, int onto);

  // Global edits.
  void SetParameter(int parameter, std::span<const double> values);
  // The tree, to change in any way. It must keep its root's length at zero and its lengths in step
  // with its ages.
  Tree& EditTree();
  // Takes `tree` as the new tree, and leaves it with unspecified contents.
  void ReplaceTree(Tree& tree);
  // Promises that this proposal's edits leave every distance, and so the likelihood, as it is.
  void HoldDistances() { distances_held_ = true; }

  bool Decide(double log_hastings, Random& random) {
    return Settle(LogRatio(log_hastings), random);
  }
  // The two halves of Decide.
  double LogRatio(double log_hastings) {
    return Evaluate() - (log_prior_ + power_ * log_likelihood_) + log_hastings;
  }
  bool Settle(double log_ratio, Random& random);
  // The log density of the edited state.
  double Evaluate();
  double trial_log_likelihood() const { return trial_log_likelihood_; }
  void RollBack();

  // Runs `moves`, which must make only local edits, given a rate category that is drawn for each
  // site. The two together leave the posterior as it is.
  void GivenSiteRates(Random& random, absl::FunctionRef<void()> moves);
  // A tempered likelihood is no sum over categories.
  bool CanDrawSiteRates() const { return power_ == 1 && likelihoods_.CanDrawRates(); }

  // These change how the tree is stored, and not the tree.
  void Rehang(int node);
  void ShuffleChildren(Random& random);

  // Of the log density in one length, at any value of it.
  Derivatives InLength(int edge, double length);
  // The same in a rate or an inner age, for the prior and the tempered likelihood apart.
  Derivatives PriorInRate(double rate) const;
  Derivatives LikelihoodInRate(int edge, double rate);
  Derivatives PriorInAge(int node, double age, double margin);
  Derivatives LikelihoodInAge(int node, double age);
  // In an edge's present distance, clock rate included.
  Derivatives LikelihoodInDistance(int edge);
  // Of the edges at an inner node, were it at this age.
  std::array<DirectedPartials::Motion, 3> MotionsOfAge(int node, double age) const;

 private:
  enum class Edit : uint8_t { kLength, kAge, kRate, kSwap, kRegraft };
  struct Undo {
    Edit edit;
    int node, other;
    double value;
  };

  void Apply(const Undo& edit);
  void EdgeChanges(int edge);
  void SpansChange(std::initializer_list<int> edges);
  void RefreshLength(int edge);
  void FocusOn(int node) { focus_ = tree().IsTip(node) ? tree().parent[node] : node; }
  void SaveTree();
  void RebuildFromTree();
  void Commit();
  void Clear();
  bool MeetsConstraints();
  double LogPrior();
  double LogAgesDensity();
  Derivatives Tempered(Derivatives likelihood) const {
    return {power_ * likelihood.slope, power_ * likelihood.curvature};
  }

  const Target& target_;
  const Model& model_;
  State state_, saved_;
  Clades clades_;
  Timeline timeline_, saved_timeline_;
  std::vector<int> required_, saved_required_;
  PriorSums sums_, saved_sums_;
  std::vector<double> tree_values_;
  PartLikelihoods likelihoods_;
  double power_ = 1, log_likelihood_ = 0, log_prior_ = 0;
  double trial_log_likelihood_ = 0, trial_log_prior_ = 0;
  int64_t work_ = 0;

  // The proposal so far.
  std::vector<Undo> journal_;
  bool tree_saved_ = false, values_saved_ = false, required_saved_ = false;
  bool topology_changed_ = false, distances_held_ = false;
  int focus_ = kNone;  // The inner node beside the last local edit.
};

}  // namespace coppice

#endif  // CORE_POSTERIOR_POSTERIOR_H_
