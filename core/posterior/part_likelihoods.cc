#include "core/posterior/part_likelihoods.h"

#include <algorithm>
#include <utility>

namespace coppice {

PartLikelihoods::PartLikelihoods(const Target& target, ThreadPool* pool)
    : target_(target), pool_(pool) {
  const std::vector<double> values = target.StartValues();
  parts_.reserve(target.model().parts.size());
  for (int i = 0; i < target.model().parts.size(); ++i) {
    auto transitions = std::make_unique<Transitions>();
    transitions->Assign(target.BuildProcess(values, i), target.sites(i));
    Part& part = parts_.emplace_back(target.sites(i), transitions->shape(), pool);
    part.can_draw = DrawnRates::Suits(transitions->process(), target.sites(i));
    part.current = std::move(transitions);
  }
}

void PartLikelihoods::Reset(const State& state) {
  for (int i = 0; i < parts_.size(); ++i) {
    parts_[i].new_process = !target_.model().parts[i].parameters.empty();
  }
  WholeTreeChanges();
  Afresh(state);
  Commit(state);
}

void PartLikelihoods::ParameterChanges(int parameter) {
  const Model& model = target_.model();
  if (parameter == model.rate || parameter == model.part_rates) WholeTreeChanges();
  for (int i = 0; i < parts_.size(); ++i) {
    parts_[i].new_process |= std::ranges::count(model.parts[i].parameters, parameter) > 0;
  }
}

void PartLikelihoods::WholeTreeChanges() {
  for (Part& part : parts_) part.new_distances = true;
}

double PartLikelihoods::AtNode(const Tree& tree, int node) {
  double sum = 0;
  for (Part& part : parts_)
    sum += part.trial_value = part.Partials().AtNode(tree, part.Current(), part.rate, node);
  return sum;
}

double PartLikelihoods::Afresh(const State& state) {
  double sum = 0;
  for (int i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    if (part.new_process) {
      part.trial->Assign(target_.BuildProcess(state.values, i), target_.sites(i));
      const int64_t states = part.trial->shape().states;
      process_work_ += 20'000 + 10 * states * states * states;
    }
    if (part.new_process || part.new_distances) {
      part.trial_value =
          part.whole.Evaluate(state.tree, part.new_process ? *part.trial : *part.current,
                              target_.PartRate(state.values, i));
    }
    sum += part.trial_value;
  }
  return sum;
}

void PartLikelihoods::Commit(const State& state) {
  for (int i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    if (part.new_process) part.current.swap(part.trial);
    if (part.new_process || part.new_distances) part.partials.EverythingChanges();
    part.rate = target_.PartRate(state.values, i);
    part.value = part.trial_value;
    part.new_process = part.new_distances = false;
  }
}

void PartLikelihoods::RollBack() {
  for (Part& part : parts_) {
    part.trial_value = part.value;
    part.new_process = part.new_distances = false;
  }
}

bool PartLikelihoods::CanDrawRates() const { return std::ranges::any_of(parts_, &Part::can_draw); }

double PartLikelihoods::DrawRates(const Tree& tree, Random& random) {
  for (int i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    if (!part.can_draw) continue;
    if (!part.drawn)
      part.drawn = std::make_unique<DrawnRates>(target_.sites(i), part.partials, pool_);
    part.drawn->Draw(tree, part.current->process(), part.rate, random);
    part.given_rates = true;
  }
  return AtNode(tree, tree.root);
}

double PartLikelihoods::ForgetRates(const State& state) {
  for (Part& part : parts_) part.new_distances = std::exchange(part.given_rates, false);
  return Afresh(state);
}

Derivatives PartLikelihoods::AlongEdge(const Tree& tree, const DirectedPartials::Motion& motion) {
  Derivatives sum;
  for (Part& part : parts_)
    sum += part.Partials().AlongEdge(tree, part.Current(), part.rate, motion);
  return sum;
}

Derivatives PartLikelihoods::AroundNode(const Tree& tree, int node,
                                        const std::array<DirectedPartials::Motion, 3>& motions) {
  Derivatives sum;
  for (Part& part : parts_)
    sum += part.Partials().AroundNode(tree, part.Current(), part.rate, node, motions);
  return sum;
}

int64_t PartLikelihoods::work() const {
  int64_t sum = process_work_;
  for (const Part& part : parts_)
    sum += part.partials.work() + part.whole.work() + (part.drawn ? part.drawn->work() : 0);
  return sum;
}

}  // namespace coppice
