#include <algorithm>

#include "core/analysis/analysis.h"
#include "core/analysis/run.h"
#include "core/analysis/site_models.h"
#include "core/base/status.h"
#include "core/math/elementary.h"
#include "core/mcmc/sampler.h"
#include "core/summary/summary_tree.h"
#include "core/summary/tree_summary.h"
#include "core/summary/views.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

constexpr double kEss = 50;

// The fit's data and substitution models, on one topology with free lengths.
absl::StatusOr<Model> WithoutClock(const Fit& fit, const Tree& dated) {
  ASSIGN_OR_RETURN(const Inputs inputs, LoadInputs(fit.inputs, "The fit"));
  ASSIGN_OR_RETURN(const Dataset data, ResolveDataset(inputs, Hooks()));
  ASSIGN_OR_RETURN(ParameterSettings settings,
                   ParameterSettings::Parse(inputs.spec.options.List("param")));
  Analysis analysis;
  RETURN_IF_ERROR(AddSiteModels(inputs.spec, data, settings, Hooks(), analysis));
  Model& model = analysis.model;
  model.num_taxa = dated.num_tips;
  model.fixed_topology = true;
  Tree tree = dated;
  std::ranges::fill(tree.length, kNaN);
  if (std::ranges::all_of(model.parts,
                          [](const Part& part) { return part.substitution.reversible(); })) {
    tree = Unrooted(tree);
  } else {
    model.tree_prior.kind = TreePrior::Kind::kRootedUniform;
    tree.age.clear();
    tree.rate.clear();
  }
  model.start_tree = std::move(tree);
  return std::move(model);
}

}  // namespace

absl::StatusOr<std::vector<double>> RootToTipDistances(const Fit& fit, const Hooks& hooks) {
  if (!fit.description.dated) return BadInput("Distances from the root need a fit with a clock.");
  const Tree dated = SummarizeTrees(SampleOf(fit.draws)).mcc;
  ASSIGN_OR_RETURN(const Model model, WithoutClock(fit, dated));
  ASSIGN_OR_RETURN(Sampler sampler, Sampler::Start(model, {.seed = fit.seed, .ess = kEss}, 1));
  while (!sampler.finished()) {
    if (hooks.interrupted()) return absl::CancelledError("Interrupted.");
    sampler.Step();
  }
  Tree tree = Describe(SampleOf(sampler.draws()), {&dated, 1})[0].tree;
  // Without a clock only the sum of the root's two edges is known. The dated tree shares it out.
  const int left = dated.first_child[dated.root], right = dated.Sibling(left);
  const double scale =
      (tree.length[left] + tree.length[right]) / (dated.length[left] + dated.length[right]);
  for (const int node : {left, right}) tree.length[node] = scale * dated.length[node];
  return RootToTip(tree);
}

}  // namespace coppice
