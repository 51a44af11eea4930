#include "tests/support/scenario.h"

#include <cctype>

#include "core/math/elementary.h"
#include "core/priors/draw_tree.h"
#include "core/simulate/site_simulator.h"
#include "core/tree/reshape.h"

namespace coppice {
namespace {

int AddParameter(Model& model, const std::string& name, const std::string& text,
                 const std::vector<std::string>& labels = {}) {
  Parameter parameter{.name = name, .labels = labels};
  if (std::isdigit(text[0]) != 0) {
    parameter.value = {std::stod(text)};
  } else {
    const Distribution prior = Distribution::Parse(text).value();
    parameter.value = labels.empty()
                          ? std::vector{prior.Quantile(0.5)}
                          : std::vector(labels.size(), 1.0 / static_cast<double>(labels.size()));
    parameter.positive = prior.lower() >= 0;
    parameter.prior = prior;
  }
  model.parameters.push_back(parameter);
  return static_cast<int>(model.parameters.size()) - 1;
}

}  // namespace

Model ModelOf(const Scenario& scenario) {
  Model model{.num_taxa = scenario.taxa};
  model.tree_prior.kind = TreePrior::ParseKind(scenario.prior).value();
  model.tree_prior.branch = BranchPrior::Parse(scenario.branch).value();
  model.rate = AddParameter(model, "rate", scenario.rate);
  if (!scenario.rate_sd.empty()) model.rate_sd = AddParameter(model, "rate_sd", scenario.rate_sd);
  for (const std::string& text : scenario.tree_parameters) {
    model.tree_parameters.push_back(
        AddParameter(model, "tree" + std::to_string(model.tree_parameters.size()), text));
  }
  if (!model.tree_parameters.empty()) {
    model.parameters[model.tree_parameters[0]].time_power =
        model.tree_prior.kind >= TreePrior::Kind::kYule ? -1 : 1;
  }
  for (int tip = 0; scenario.dated_tips && tip < scenario.taxa; ++tip)
    model.tip_ages.push_back(tip % 5 * 0.25);
  std::vector<std::string> names;
  for (const std::string& text : scenario.models) {
    Part part{.name = "part" + std::to_string(names.size()),
              .substitution = SubstitutionModel::Parse(text).value(),
              .rate_group = static_cast<int>(names.size())};
    for (const SubstitutionModel::Parameter& free : part.substitution.free_parameters()) {
      part.parameters.push_back(
          AddParameter(model, part.name + "." + free.name, free.default_prior, free.labels));
    }
    part.patterns = PatternCounter(scenario.taxa, part.substitution.num_states()).patterns();
    names.push_back(part.name);
    model.parts.push_back(part);
  }
  if (names.size() == 2) {
    model.part_rates = AddParameter(model, "part_rates", "dirichlet(2,2)", names);
    model.group_shares = {0.5, 0.5};
  }
  return model;
}

State Simulate(const Scenario& scenario, Model& model, Random& random) {
  const Target target(model);
  State truth;
  for (const Parameter& parameter : model.parameters) {
    for (const double value : parameter.prior ? parameter.prior->Sample(random) : parameter.value)
      truth.values.push_back(value);
  }
  std::vector<double> tree_values;
  target.Gather(truth.values, model.tree_parameters, tree_values);
  truth.tree = Binary(
      DrawTree(model.tree_prior, model.num_taxa, random, tree_values, model.tip_ages).value());
  for (int node = 0; target.relaxed() && node < truth.tree.num_nodes(); ++node) {
    const double sd = truth.values[target.offset(model.rate_sd)];
    truth.tree.rate.push_back(Exp(sd * random.Normal() - sd * sd / 2));
  }
  for (int part = 0; part < model.parts.size(); ++part) {
    const Process process = target.BuildProcess(truth.values, part);
    PatternCounter counter(model.num_taxa, process.num_states);
    SiteSimulator::Create(truth.tree, process, target.PartRate(truth.values, part), random.Bits())
        .value()
        .Count(scenario.sites, counter);
    model.parts[part].patterns = counter.patterns();
  }
  return truth;
}

}  // namespace coppice
