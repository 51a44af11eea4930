#include "core/likelihood/likelihood.h"

#include "core/tree/reshape.h"

namespace coppice {
namespace {

double EvaluateOnce(Tree tree, const Patterns& patterns, const Process& process,
                    std::span<double> by_pattern) {
  const SiteBlocks sites(patterns, process.ascertainment);
  Transitions transitions;
  transitions.Assign(process, sites);
  tree.rooted = true;  // The root stays where it is, as it matters to some processes.
  return WholeLikelihood(sites, transitions.shape())
      .Evaluate(Binary(tree), transitions, 1, by_pattern);
}

}  // namespace

double LogLikelihood(const Tree& tree, const Patterns& patterns, const Process& process) {
  return EvaluateOnce(tree, patterns, process, {});
}

std::vector<double> PatternLogLikelihoods(const Tree& tree, const Patterns& patterns,
                                          const Process& process) {
  Patterns each_once = patterns;
  each_once.weights.assign(patterns.size(), 1);
  std::vector<double> by_pattern(patterns.size());
  EvaluateOnce(tree, each_once, process, by_pattern);
  return by_pattern;
}

double WholeLikelihood::Evaluate(const Tree& tree, Transitions& transitions, double rate,
                                 std::span<double> by_pattern) {
  plan_.Start(transitions);
  matrices_.Forget();
  stack_.clear();
  free_slots_.clear();
  int slots = 0;
  for (int node = tree.FirstPostorder(); node != tree.root; node = tree.NextPostorder(node)) {
    Plan::Input input{.distance = Distance(tree, node, rate)};
    if (tree.IsTip(node)) {
      input = matrices_.TipInput(transitions, node, input.distance);
    } else {
      const double* matrix = matrices_.Of(transitions, node, input.distance, false);
      if (free_slots_.empty()) free_slots_.push_back(slots++);
      input.partial.slot = free_slots_.back();
      free_slots_.pop_back();
      plan_.AddUpdate(stack_.end()[-2], stack_.back(), matrix, input.partial);
      for (int child = 0; child < 2; ++child) {
        if (stack_.back().tip < 0) free_slots_.push_back(stack_.back().partial.slot);
        stack_.pop_back();
      }
    }
    stack_.push_back(input);
  }
  if (stack_.size() == 2) stack_.push_back(matrices_.RootInput(transitions));
  plan_.EndAtNode({stack_[0], stack_[1], stack_[2]});
  return plan_.LogLikelihood(by_pattern);
}

}  // namespace coppice
