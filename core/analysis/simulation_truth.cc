#include "core/analysis/simulation_truth.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/alignment/message.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/tree_reader.h"
#include "core/priors/draw_tree.h"

namespace coppice {
namespace {

constexpr double kMaxPatternCells = 2e8;

absl::StatusOr<std::vector<double>> Numbers(const std::string& text, std::string_view name) {
  std::vector<double> values;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(", \t{}"), absl::SkipEmpty())) {
    const std::optional<double> value = FiniteNumber(ToStd(word));
    if (!value) return BadInput(name, " needs numbers here, not ", Quoted(text), ".");
    values.push_back(*value);
  }
  if (values.empty()) return BadInput(name, " needs a number.");
  return values;
}

// The values of --param, and the names that were asked for.
class Settings {
 public:
  absl::Status Read(const Options& options) {
    for (const std::string& setting : options.List("param")) {
      const size_t equals = setting.find('=');
      if (equals == std::string::npos) {
        return BadInput("--param needs NAME=VALUE, as in rate=0.05, not ", Quoted(setting), ".");
      }
      const std::string name(absl::StripAsciiWhitespace(setting.substr(0, equals)));
      if (!texts_.emplace(name, setting.substr(equals + 1)).second) {
        return BadInput("The parameter ", Quoted(name), " is given twice. Keep one.");
      }
    }
    return absl::OkStatus();
  }

  const std::string* Text(const std::string& name) {
    known_.insert(name);
    const auto found = texts_.find(name);
    return found == texts_.end() ? nullptr : &found->second;
  }

  // Empty if it was not given.
  absl::StatusOr<std::vector<double>> Values(const std::string& name) {
    const std::string* text = Text(name);
    if (text == nullptr) return std::vector<double>();
    if (Distribution::Parse(*text).ok()) {
      return BadInput("Simulation needs a value for ", name, ", not the prior ", Quoted(*text), ".");
    }
    return Numbers(*text, "The parameter " + name);
  }

  absl::StatusOr<std::optional<double>> Positive(const std::string& name) {
    ASSIGN_OR_RETURN(const std::vector<double> values, Values(name));
    if (values.empty()) return std::nullopt;
    if (values.size() > 1 || values[0] <= 0) {
      return BadInput("The parameter ", name, " must be one number above 0.");
    }
    return values[0];
  }

  absl::Status CheckAllUsed() const {
    for (const auto& [name, text] : texts_) {
      if (known_.contains(name)) continue;
      return BadInput("There is no parameter ", Quoted(name), " to set here. The parameters are ",
                      absl::StrJoin(known_, ", "), ".");
    }
    return absl::OkStatus();
  }

 private:
  std::map<std::string, std::string> texts_;
  std::set<std::string> known_;
};

absl::StatusOr<ModelSpec> ReadModel(const Spec& spec, std::string_view fallback) {
  if (spec.rate_matrices.empty()) {
    return ModelSpec::Parse(spec.options.Given("model") ? spec.options.Text("model") : fallback);
  }
  const Spec::RateMatrix& matrix = spec.rate_matrices[0];
  const auto states = static_cast<int>(std::sqrt(static_cast<double>(matrix.q.size())));
  return ModelSpec::FromMatrix(states, matrix.q, matrix.root);
}

absl::Status ResolveModel(const ModelSpec& model, Settings& settings, Truth& truth) {
  ASSIGN_OR_RETURN(truth.alphabet, model.OwnAlphabet());
  ASSIGN_OR_RETURN(truth.substitution, SubstitutionModel::Bind(model, truth.alphabet));
  const std::vector<SubstitutionModel::Parameter> free = truth.substitution.free_parameters();
  for (const SubstitutionModel::Parameter& parameter : free) {
    ASSIGN_OR_RETURN(std::vector<double> values, settings.Values(parameter.name));
    if (values.empty() && parameter.name == "freqs") values = parameter.start;  // They are equal.
    if (!values.empty()) RETURN_IF_ERROR(truth.substitution.Fix(parameter.name, values));
  }
  ASSIGN_OR_RETURN(truth.rate, settings.Positive("rate"));
  return absl::OkStatus();
}

absl::Status ResolvePrior(std::string_view branch, Settings& settings, Truth& truth) {
  TreePrior& prior = truth.prior;
  if (!prior.dated()) {
    if (const std::string* text = settings.Text("branch"); text != nullptr) branch = *text;
    if (!branch.empty()) {
      ASSIGN_OR_RETURN(prior.branch, BranchPrior::Parse(branch));
    }
  }
  for (const std::string& name : prior.ParameterNames()) {
    ASSIGN_OR_RETURN(std::vector<double> values, settings.Values(name));
    if (values.empty() && (name == "growth_rate" || name == "turnover")) {
      return BadInput("The prior ", prior.name(), " needs a value for ", name, ", as in --param ",
                      name, "=0.5.");
    }
    if (values.empty()) values = {1};  // It sets the unit of time, or samples every tip.
    if (values.size() > 1 && prior.kind != TreePrior::Kind::kSkyline) {
      return BadInput("The parameter ", name, " takes one number under the prior ", prior.name(), ".");
    }
    truth.tree_values.insert(truth.tree_values.end(), values.begin(), values.end());
  }
  return CheckDraw(prior, 2, truth.tree_values);
}

}  // namespace

absl::StatusOr<std::vector<Truth>> Truth::Resolve(const Spec& spec,
                                                  std::span<const std::string> priors,
                                                  const Defaults& defaults) {
  Settings settings;
  RETURN_IF_ERROR(settings.Read(spec.options));
  Truth shared;
  ASSIGN_OR_RETURN(const ModelSpec model, ReadModel(spec, defaults.model));
  RETURN_IF_ERROR(ResolveModel(model, settings, shared));
  if (spec.options.Text("clock") == "lognormal") {
    ASSIGN_OR_RETURN(shared.rate_sd, settings.Positive("rate_sd"));
    if (!shared.rate_sd) return BadInput("The lognormal clock needs --param rate_sd=VALUE.");
  }
  std::vector<Truth> truths(priors.size(), shared);
  for (size_t i = 0; i < priors.size(); ++i) {
    ASSIGN_OR_RETURN(truths[i].prior.kind, TreePrior::ParseKind(priors[i]));
    truths[i].prior.equal_classes = spec.options.Text("polytomy-weights") == "classes";
    RETURN_IF_ERROR(ResolvePrior(defaults.branch, settings, truths[i]));
  }
  RETURN_IF_ERROR(settings.CheckAllUsed());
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
  return BadInput(tips, " taxa with ", ExactText(sites), " sites may not fit in memory. Taxa times ",
                  "distinct sites must stay within ", kMaxPatternCells, ".");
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

absl::StatusOr<Spec::LabelledTree> GivenTree(const Spec& spec) {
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
  return Numbers(absl::StrJoin(options.List(name), ","), Concat("--", name));
}

}  // namespace coppice
