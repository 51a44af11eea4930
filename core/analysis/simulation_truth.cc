#include "core/analysis/simulation_truth.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/alignment/message.h"
#include "core/analysis/parameters.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/tree_reader.h"
#include "core/priors/draw_tree.h"

namespace coppice {
namespace {

constexpr double kMaxPatternCells = 2e8;

// Empty if it was not given.
absl::StatusOr<std::vector<double>> Values(ParameterSettings& settings, const std::string& name) {
  const std::optional<std::string> text = settings.Take(name);
  if (!text) return std::vector<double>();
  if (auto numbers = ParseNumbers(*text)) return *std::move(numbers);
  return BadInput("--param ", name, " needs a value here, as nothing is sampled, not ",
                  Quoted(*text), ".");
}

absl::StatusOr<std::optional<double>> Positive(ParameterSettings& settings,
                                               const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<double> values, Values(settings, name));
  if (values.empty()) return std::nullopt;
  if (values.size() > 1 || values[0] <= 0)
    return BadInput("--param ", name, " must be one number above 0.");
  return values[0];
}

absl::StatusOr<ModelSpec> ReadModel(const Spec& spec, std::string_view fallback) {
  if (spec.rate_matrices.empty()) {
    return ModelSpec::Parse(spec.options.Given("model") ? spec.options.Text("model") : fallback);
  }
  const Spec::RateMatrix& matrix = spec.rate_matrices[0];
  const auto states = static_cast<int>(std::sqrt(static_cast<double>(matrix.q.size())));
  return ModelSpec::FromMatrix(states, matrix.q, matrix.root);
}

absl::Status ResolveModel(const ModelSpec& model, ParameterSettings& settings, Truth& truth) {
  ASSIGN_OR_RETURN(truth.alphabet, model.OwnAlphabet());
  ASSIGN_OR_RETURN(truth.substitution, SubstitutionModel::Bind(model, truth.alphabet));
  const std::vector<SubstitutionModel::Parameter> free = truth.substitution.free_parameters();
  for (const SubstitutionModel::Parameter& parameter : free) {
    ASSIGN_OR_RETURN(std::vector<double> values, Values(settings, parameter.name));
    if (values.empty() && parameter.name == "freqs") values = parameter.start;  // They are equal.
    if (!values.empty()) RETURN_IF_ERROR(truth.substitution.Fix(parameter.name, values));
  }
  ASSIGN_OR_RETURN(truth.rate, Positive(settings, "rate"));
  return absl::OkStatus();
}

absl::Status ResolvePrior(std::string_view branch, ParameterSettings& settings, Truth& truth) {
  TreePrior& prior = truth.prior;
  if (!prior.dated()) {
    if (const std::string text = settings.Take("branch").value_or(std::string(branch));
        !text.empty()) {
      ASSIGN_OR_RETURN(prior.branch, BranchPrior::Parse(text));
    }
  }
  for (const std::string& name : prior.ParameterNames()) {
    ASSIGN_OR_RETURN(std::vector<double> values, Values(settings, name));
    if (values.empty() && (name == "growth_rate" || name == "turnover")) {
      return BadInput("The prior ", prior.name(), " needs a value for ", name, ", as in --param ",
                      name, "=0.5.");
    }
    if (values.empty()) values = {1};  // It sets the unit of time, or samples every tip.
    if (values.size() > 1 && prior.kind != TreePrior::Kind::kSkyline) {
      return BadInput("The parameter ", name, " takes one number under the prior ", prior.name(),
                      ".");
    }
    truth.tree_values.insert(truth.tree_values.end(), values.begin(), values.end());
  }
  return CheckDraw(prior, 2, truth.tree_values);
}

}  // namespace

absl::StatusOr<std::vector<Truth>> Truth::Resolve(const Spec& spec,
                                                  std::span<const std::string> priors,
                                                  const Defaults& defaults) {
  ASSIGN_OR_RETURN(ParameterSettings settings,
                   ParameterSettings::Parse(spec.options.List("param")));
  Truth shared;
  ASSIGN_OR_RETURN(const ModelSpec model, ReadModel(spec, defaults.model));
  RETURN_IF_ERROR(ResolveModel(model, settings, shared));
  if (spec.options.Text("clock") == "lognormal") {
    ASSIGN_OR_RETURN(shared.rate_sd, Positive(settings, "rate_sd"));
    if (!shared.rate_sd) return BadInput("The lognormal clock needs --param rate_sd=VALUE.");
  }
  std::vector<Truth> truths(priors.size(), shared);
  for (size_t i = 0; i < priors.size(); ++i) {
    ASSIGN_OR_RETURN(truths[i].prior.kind, TreePrior::ParseKind(priors[i]));
    truths[i].prior.equal_classes = spec.options.Text("polytomy-weights") == "classes";
    RETURN_IF_ERROR(ResolvePrior(defaults.branch, settings, truths[i]));
  }
  RETURN_IF_ERROR(settings.CheckAllTaken());
  ASSIGN_OR_RETURN(const Process process, shared.substitution.FixedProcess());
  for (Truth& truth : truths) truth.process = process;
  return truths;
}

std::string Truth::PriorText() const {
  std::string text(prior.name());
  if (prior.kind == TreePrior::Kind::kPolytomy) {
    text += prior.equal_classes ? " polytomy-weights=classes" : " polytomy-weights=topologies";
  }
  if (!prior.dated()) text += " branch=" + prior.branch.ToString();
  const std::vector<std::string> names = prior.ParameterNames();
  for (size_t i = 0; i < tree_values.size(); ++i) {
    text += (i < names.size() ? " " + names[i] + "=" : ",") + ExactText(tree_values[i]);
  }
  return text;
}

absl::StatusOr<NestedTrees> Truth::Grow(int tips, uint64_t seed, int replicate) const {
  Random random(seed, Concat("nested trees ", prior.name()), {static_cast<uint64_t>(replicate)});
  return NestedTrees::Grow(prior, tips, random, tree_values);
}

absl::Status Truth::CheckRooting() const {
  if (process.reversible || prior.rooted()) return absl::OkStatus();
  return BadInput("The model ", substitution.ToString(), " is not reversible from its root ",
                  "distribution, so it needs a root, which the prior ", prior.name(),
                  " lacks. Use --prior rooted-uniform or kingman.");
}

absl::Status Truth::CheckSize(int tips, double sites) const {
  const double patterns = std::min(sites, Pow(process.num_states, tips));
  if (patterns * tips <= kMaxPatternCells) return absl::OkStatus();
  return BadInput(tips, " taxa with ", ExactText(sites),
                  " sites may not fit in memory. Taxa times ", "distinct sites must stay within ",
                  kMaxPatternCells, ".");
}

Model Truth::Posterior(const Patterns& patterns, double at_rate) const {
  Model model;
  model.num_taxa = patterns.num_taxa;
  model.parts.push_back({.patterns = substitution.symmetric() ? FoldSymmetric(patterns) : patterns,
                         .substitution = substitution});
  model.group_shares = {1};
  model.rate = 0;
  model.parameters.push_back({.name = "rate", .value = {at_rate}, .time_power = -1});
  model.tree_prior = prior;
  const std::vector<std::string> names = prior.ParameterNames();
  for (size_t i = 0; i < tree_values.size(); ++i) {
    model.tree_parameters.push_back(static_cast<int>(model.parameters.size()));
    model.parameters.push_back({.name = names[std::min(i, names.size() - 1)],
                                .value = {tree_values[i]},
                                .positive = tree_values[i] > 0});
  }
  return model;
}

uint64_t SamplerSeed(const Options& options, uint64_t seed) {
  uint64_t given = 0;
  return absl::SimpleAtoi(options.Text("sampler-seed"), &given) ? given : seed;
}

std::vector<std::string> NumberedTaxa(int count) {
  std::vector<std::string> taxa(count);
  for (int i = 0; i < count; ++i) taxa[i] = Concat("t", i + 1);
  return taxa;
}

absl::StatusOr<Spec::LabelledTree> TreeToSimulateOn(const Spec& spec) {
  if (spec.trees.size() > 1) return BadInput("--tree takes one tree, not ", spec.trees.size(), ".");
  if (!spec.trees.empty()) return spec.trees[0];
  if (!spec.options.Given("tree")) return Spec::LabelledTree();
  const std::string& path = spec.options.Text("tree");
  ASSIGN_OR_RETURN(TreeFile file, ReadTrees(path));
  if (file.trees.size() > 1) {
    return BadInput(Place(path), "there are ", file.trees.size(), " trees. Give a file of one.");
  }
  return Spec::LabelledTree{std::move(file.taxa), std::move(file.trees[0].tree)};
}

absl::StatusOr<std::vector<double>> NumberList(const Options& options, std::string_view name) {
  if (options.List(name).empty()) return std::vector<double>();
  const std::string text = absl::StrJoin(options.List(name), ",");
  if (auto numbers = ParseNumbers(text)) return *std::move(numbers);
  return BadInput("--", name, " needs numbers with commas between, not ", Quoted(text), ".");
}

}  // namespace coppice
