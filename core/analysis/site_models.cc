#include "core/analysis/site_models.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "absl/strings/match.h"
#include "core/alignment/alphabet.h"
#include "core/alignment/message.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/substitution/model_spec.h"

namespace coppice {
namespace {

// A model from the options, for the part of that name or, without one, for every part it fits.
struct Request {
  std::string part;
  ModelSpec model;
};

absl::StatusOr<std::vector<Request>> Requests(const Spec& spec) {
  std::vector<Request> requests;
  for (const std::string& text : spec.options.List("model")) {
    const Assignment assignment = SplitAssignment(text);
    const auto model = ModelSpec::Parse(assignment.value);
    if (!model.ok()) return At("--model", model.status());
    requests.push_back({assignment.name, *model});
  }
  for (const Spec::RateMatrix& matrix : spec.rate_matrices) {
    const auto states = static_cast<int>(std::sqrt(static_cast<double>(matrix.q.size())));
    const auto model = ModelSpec::FromMatrix(states, matrix.q, matrix.root);
    if (!model.ok()) return At("--model", model.status());
    requests.push_back({matrix.part, *model});
  }
  return requests;
}

absl::Status CheckApplies(const Request& request, const Dataset& data) {
  absl::Status status;
  std::vector<std::string> names;
  for (const SitePart& part : data.parts) {
    names.push_back(Quoted(part.name));
    if (!request.part.empty() && !absl::EqualsIgnoreCase(request.part, part.name)) continue;
    status = request.model.NumStates(data.AlphabetOf(part)).status();
    if (status.ok()) return status;
  }
  if (!status.ok()) return At("--model", status);
  return BadInput("--model: there is no part ", Quoted(request.part), ", only ", Listed(names),
                  ". --partitions makes parts.");
}

// In order: the part's own --model, a general one, the partition file's, and the default.
absl::StatusOr<ModelSpec> ChooseModel(std::span<const Request> requests, const SitePart& part,
                                      const Alphabet& alphabet) {
  for (const std::string& name : {part.name, std::string()}) {
    const ModelSpec* chosen = nullptr;
    for (const Request& request : requests) {
      if (!absl::EqualsIgnoreCase(request.part, name)) continue;
      if (!request.model.NumStates(alphabet).ok()) continue;
      if (chosen != nullptr) {
        return BadInput("--model gives both ", chosen->ToString(), " and ",
                        request.model.ToString(), " for ", Quoted(part.name),
                        ". Keep one, write PART=MODEL, or compare them by their evidence.");
      }
      chosen = &request.model;
    }
    if (chosen != nullptr) return *chosen;
  }
  if (part.model.empty()) return ModelSpec::Default(alphabet.type);
  auto model = ModelSpec::Parse(part.model);
  const absl::Status status = model.ok() ? model->NumStates(alphabet).status() : model.status();
  if (status.ok()) return model;
  return BadInput("The model of the part ", Quoted(part.name), ": ", status.message(),
                  " --model overrides it.");
}

class Builder {
 public:
  Builder(const Dataset& data, ParameterSettings& settings, const Hooks& hooks, Analysis& analysis)
      : data_(data), settings_(settings), hooks_(hooks), analysis_(analysis) {}

  absl::Status AddPart(const SitePart& part, const ModelSpec& spec);
  absl::Status AddRelativeRates();
  const std::vector<std::string>& phrases() const { return phrases_; }

 private:
  // Sites by their number of states, and whether they are ordered.
  using Groups = std::map<std::pair<int, bool>, std::vector<int>>;

  absl::StatusOr<Groups> GroupSites(const SitePart& part, const ModelSpec& spec);
  absl::Status BindParameters(const std::string& prefix, bool several_groups, size_t first,
                              Part& part);

  const Dataset& data_;
  ParameterSettings& settings_;
  const Hooks& hooks_;
  Analysis& analysis_;
  std::optional<SiteStates> states_;
  std::vector<double> weights_;  // Of each rate group.
  std::vector<std::string> phrases_;
};

absl::StatusOr<Builder::Groups> Builder::GroupSites(const SitePart& part, const ModelSpec& spec) {
  const Alphabet& alphabet = data_.AlphabetOf(part);
  ASSIGN_OR_RETURN(const int model_states, spec.NumStates(alphabet));
  const bool morphology = alphabet.type == DataType::kMorphology;
  if (!morphology && !spec.ascertainment) return Groups{{{model_states, false}, part.sites}};
  if (!states_) states_.emplace(data_.alignment);
  Groups groups;
  std::vector<int> constant;
  for (const int site : part.sites) {
    const int needed = std::max(2, static_cast<int>(std::bit_width(states_->seen[site])));
    const int states = spec.groups_by_states() ? needed : model_states;
    if (needed > states) {
      return BadInput("Site ", site + 1, " has the state ", alphabet.symbols.substr(needed - 1, 1),
                      ", but ", spec.ToString(), " has only ", states, " states. Use MK, or MK{",
                      needed, "}.");
    }
    if (spec.ascertainment && states_->shared[site] != 0) {
      constant.push_back(site);
    } else {
      groups[{states, states > 2 && std::ranges::binary_search(data_.ordered, site)}].push_back(
          site);
    }
  }
  if (groups.empty()) {
    return BadInput("Every site of ", Quoted(part.name), " is constant, which ", spec.ToString(),
                    " rules out. Give a --model without +ASC.");
  }
  if (!constant.empty()) {
    hooks_.notice(Concat("+ASC sets aside ", Counted(std::ssize(constant), "constant character"),
                         ": ", ListedSites(constant)));
    analysis_.description.rows.push_back({"set_aside." + part.name, SitesText(constant)});
  }
  return groups;
}

// The groups of a part share their numbers, such as alpha, which are those from `first` on.
absl::Status Builder::BindParameters(const std::string& prefix, bool several_groups, size_t first,
                                     Part& part) {
  const std::vector<SubstitutionModel::Parameter> free = part.substitution.free_parameters();
  for (const SubstitutionModel::Parameter& wanted : free) {
    std::string name = prefix + wanted.name;
    if (several_groups && !wanted.labels.empty()) name += Concat(part.patterns.num_states);
    const std::string setting = settings_.Take(name, wanted.name).value_or(wanted.default_prior);
    if (const auto numbers = ParseNumbers(setting)) {
      RETURN_IF_ERROR(
          At(Concat("--param ", name, "=", setting), part.substitution.Fix(wanted.name, *numbers)));
      continue;
    }
    const std::vector<Parameter>& all = analysis_.model.parameters;
    const auto shared = std::ranges::find(all.begin() + static_cast<ptrdiff_t>(first), all.end(),
                                          name, &Parameter::name);
    part.parameters.push_back(static_cast<int>(shared - all.begin()));
    if (shared != all.end()) continue;
    ASSIGN_OR_RETURN(Parameter parameter,
                     WithSetting({name, wanted.labels, wanted.start, std::nullopt}, setting));
    analysis_.Add(std::move(parameter));
  }
  return absl::OkStatus();
}

absl::Status Builder::AddPart(const SitePart& sites, const ModelSpec& spec) {
  ASSIGN_OR_RETURN(const Groups groups, GroupSites(sites, spec));
  const bool partitioned = data_.parts.size() > 1;
  const size_t first = analysis_.model.parameters.size();
  std::vector<std::string> sizes;
  double weight = 0;
  int patterns = 0;
  for (const auto& [key, members] : groups) {
    const auto [states, ordered] = key;
    Part part;
    part.name = sites.name;
    part.rate_group = static_cast<int>(weights_.size());
    part.patterns = CountPatterns(data_.alignment, members, states);
    ASSIGN_OR_RETURN(part.substitution, SubstitutionModel::Bind(spec, data_.AlphabetOf(sites),
                                                                &part.patterns, ordered));
    RETURN_IF_ERROR(
        BindParameters(partitioned ? sites.name + "." : "", groups.size() > 1, first, part));
    sizes.push_back(Concat(members.size(), " with ", states, ordered ? " ordered" : "", " states"));
    weight += data_.Weight(members);
    patterns += part.patterns.size();
    analysis_.model.parts.push_back(std::move(part));
  }
  if (weight <= 0) return BadInput("Every site of ", Quoted(sites.name), " has a weight of 0.");
  weights_.push_back(weight);

  ModelSpec bound = analysis_.model.parts.back().substitution.spec();
  bound.num_states = spec.num_states;
  bound.ordered = spec.ordered;
  const std::string name = bound.ToString();
  const std::string size = Concat(ExactText(weight), weight == 1 ? " site" : " sites");
  const bool grouped = spec.groups_by_states() || groups.rbegin()->first.second;
  analysis_.Record(partitioned ? "model." + sites.name : "model", name,
                   Concat(size, ", ", Counted(patterns, "pattern"), grouped ? "; " : "",
                          grouped ? Listed(sizes) : ""));
  if (partitioned)
    analysis_.description.rows.push_back({"sites." + sites.name, SitesText(sites.sites)});
  phrases_.push_back(Concat(name, partitioned ? " for " + sites.name : "", " (",
                            grouped ? "characters: " + Listed(sizes) : size, ")"));
  for (std::string& citation : spec.Citations()) analysis_.Cite(std::move(citation));
  return absl::OkStatus();
}

absl::Status Builder::AddRelativeRates() {
  Model& model = analysis_.model;
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (const double weight : weights_) model.group_shares.push_back(weight / total);
  const size_t size = weights_.size();
  if (size == 1) return absl::OkStatus();
  Parameter shares{"part_rates", {}, model.group_shares, std::nullopt};
  for (const SitePart& part : data_.parts) shares.labels.push_back(part.name);
  const std::string setting =
      settings_.Take(shares.name)
          .value_or(Concat("dirichlet(", ExactText(std::vector<double>(size, 1)), ")"));
  if (auto rates = ParseNumbers(setting)) {
    if (rates->size() == 1) rates->assign(size, double{rates->front()});
    if (rates->size() != size || std::ranges::min(*rates) < 1e-100 ||
        std::ranges::max(*rates) > 1e100) {
      return BadInput("--param part_rates needs a rate above 0 for each of ", Listed(shares.labels),
                      ", or 1 for equal rates.");
    }
    const double mean = std::inner_product(rates->begin(), rates->end(), shares.value.begin(), 0.0);
    for (size_t i = 0; i < size; ++i) shares.value[i] *= (*rates)[i] / mean;
  } else {
    ASSIGN_OR_RETURN(shares, WithSetting(shares, setting));
  }
  model.part_rates = analysis_.Add(std::move(shares));
  return absl::OkStatus();
}

}  // namespace

absl::Status AddSiteModels(const Spec& spec, const Dataset& data, ParameterSettings& settings,
                           const Hooks& hooks, Analysis& analysis) {
  for (const int site : data.ordered) {
    const DataType type = data.alignment.alphabets[data.alignment.site_alphabet[site]].type;
    if (type == DataType::kMorphology) continue;
    return BadInput("Site ", site + 1, " is ", DataTypeName(type),
                    ", and only morphological characters can be --ordered.");
  }
  ASSIGN_OR_RETURN(const std::vector<Request> requests, Requests(spec));
  for (const Request& request : requests) RETURN_IF_ERROR(CheckApplies(request, data));
  Builder builder(data, settings, hooks, analysis);
  for (const SitePart& part : data.parts) {
    ASSIGN_OR_RETURN(const ModelSpec model, ChooseModel(requests, part, data.AlphabetOf(part)));
    RETURN_IF_ERROR(builder.AddPart(part, model));
  }
  const std::string models = Listed(builder.phrases(), data.parts.size());
  analysis.description.methods +=
      data.parts.size() == 1
          ? Concat("The substitution model was ", models, ". ")
          : Concat("The sites were in ", data.parts.size(),
                   " parts that shared the tree, each with its own relative rate and substitution "
                   "model: ",
                   models, ". ");
  return builder.AddRelativeRates();
}

}  // namespace coppice
