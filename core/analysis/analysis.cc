#include "core/analysis/analysis.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/analysis/clades.h"
#include "core/analysis/clock.h"
#include "core/analysis/parameters.h"
#include "core/analysis/report.h"
#include "core/analysis/site_models.h"
#include "core/analysis/start_tree.h"
#include "core/analysis/strays.h"
#include "core/analysis/tip_times.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/table.h"

namespace coppice {
namespace {

using Kind = TreePrior::Kind;

void RecordData(const Dataset& data, Analysis& analysis) {
  double weight = 0;
  for (const SitePart& part : data.parts) weight += data.Weight(part.sites);
  const std::string sites = ExactText(weight);
  analysis.Record("data_type", data.TypeName(), data.format);
  analysis.Record("taxa", Concat(data.taxa().size()));
  analysis.Record("sites", sites);
  std::vector<Description::Row>& rows = analysis.description.rows;
  rows.push_back({"input_checksum", data.checksum});
  if (!data.deleted.empty()) rows.push_back({"deleted", Listed(data.deleted, data.deleted.size())});
  if (!data.excluded.empty()) rows.push_back({"excluded", SitesText(data.excluded)});
  if (!data.ordered.empty()) rows.push_back({"ordered", SitesText(data.ordered)});
  analysis.description.methods =
      Concat("The data were ", data.taxa().size(), " taxa by ", sites,
             weight == 1 ? " site of " : " sites of ", data.TypeName(),
             data.excluded.empty()
                 ? ""
                 : Concat(", after ", Counted(std::ssize(data.excluded), "site was", "sites were"),
                          " excluded"),
             ". ");
}

absl::StatusOr<Kind> ChooseTreePrior(const Options& options, const TipTimes& times,
                                     const Model& model) {
  const bool wants_clock = times.asked || options.Given("calibrate") || options.Given("clock");
  if (!options.Given("prior")) {
    if (times.given || !model.tip_ages.empty()) return Kind::kCoalescent;
    return wants_clock ? Kind::kBirthDeath : Kind::kUniform;
  }
  ASSIGN_OR_RETURN(const Kind kind, TreePrior::ParseKind(options.Text("prior")));
  if (wants_clock && kind < Kind::kKingman) {
    return BadInput("--prior ", options.Text("prior"),
                    " has no clock, so it takes no dates, --calibrate or --clock. Use coalescent, "
                    "growth, skyline, yule or birth-death.");
  }
  if (kind >= Kind::kYule && !model.tip_ages.empty()) {
    return BadInput(
        "--prior ", options.Text("prior"),
        " needs tips of the same age. For tips of different ages use coalescent, growth "
        "or skyline; --dates none ignores the dates in a file.");
  }
  return kind;
}

absl::Status AddBranchPrior(const Options& options, ParameterSettings& settings,
                            Analysis& analysis) {
  TreePrior& prior = analysis.model.tree_prior;
  if (const auto setting = settings.Take("branch")) {
    const auto branch = BranchPrior::Parse(*setting);
    if (!branch.ok()) return At("--param branch=" + *setting, branch.status());
    prior.branch = *branch;
  }
  analysis.Record(
      "prior.branch", prior.branch.ToString(),
      Concat(prior.branch.independent() ? "each: " : "compound Dirichlet; tree length: ",
             PriorRange(prior.branch.distribution(), 0)));
  std::string topologies =
      prior.rooted() ? "rooted binary topologies" : "unrooted binary topologies";
  if (prior.kind == Kind::kPolytomy) {
    prior.equal_classes = options.Text("polytomy-weights") == "classes";
    analysis.Record("polytomy_weights", options.Text("polytomy-weights"));
    if (analysis.model.num_taxa < 4) return BadInput("--prior polytomy needs at least 4 taxa.");
    analysis.description.inner_nodes_prior = InnerNodePrior(prior, analysis.model.num_taxa);
    topologies = prior.equal_classes ? "the number of inner nodes, and on the topologies with each"
                                     : "unrooted topologies, multifurcating ones included";
  }
  analysis.description.methods +=
      Concat("The prior was uniform on ", topologies, ", with ",
             prior.branch.independent() ? "independent branch lengths from "
                                        : "the compound Dirichlet prior on branch lengths, ",
             prior.branch.ToString(), ". ");
  if (!prior.branch.independent()) {
    analysis.Cite(
        "Rannala B, Zhu T, Yang Z (2012). Tail paradox, partial identifiability, and influential "
        "priors in Bayesian branch length inference. Mol Biol Evol 29:325-335.");
  }
  return absl::OkStatus();
}

void RecordParameters(Analysis& analysis) {
  std::vector<std::string> priors, fixed;
  for (const Parameter& parameter : analysis.model.parameters) {
    if (parameter.prior) {
      analysis.Record("prior." + parameter.name, parameter.prior->ToString(),
                      Concat(parameter.name == "part_rates" ? "on rate x share of sites; " : "",
                             PriorRange(parameter)));
      priors.push_back(Concat(parameter.name, " ~ ", parameter.prior->ToString()));
    } else {
      const bool relative = !parameter.labels.empty();  // Of parts, whose value is shares.
      std::vector<std::string> values;
      values.reserve(parameter.value.size());
      for (size_t i = 0; i < parameter.value.size(); ++i) {
        values.push_back(
            NumberText(parameter.value[i] / (relative ? analysis.model.group_shares[i] : 1), 12));
      }
      const std::string text = Listed(values, values.size());
      analysis.Record("fixed." + parameter.name, text);
      fixed.push_back(Concat(parameter.name, " = ", text));
    }
  }
  std::string& methods = analysis.description.methods;
  if (!priors.empty()) methods += Concat("The priors were ", Listed(priors, priors.size()), ". ");
  if (!fixed.empty()) methods += Concat("We fixed ", Listed(fixed, fixed.size()), ". ");
}

absl::Status CheckOptionsApply(const Options& options, const Model& model) {
  const TreePrior& prior = model.tree_prior;
  if (options.Given("polytomy-weights") && prior.kind != Kind::kPolytomy) {
    return BadInput("--polytomy-weights needs --prior polytomy.");
  }
  if (options.Given("skyline-groups") && prior.kind != Kind::kSkyline) {
    return BadInput("--skyline-groups needs --prior skyline.");
  }
  for (const Part& part : model.parts) {
    if (part.substitution.reversible() || prior.rooted()) continue;
    return BadInput("The model ", part.substitution.ToString(),
                    " is not reversible from its root distribution, so it needs a rooted tree. Use "
                    "--prior rooted-uniform, or a prior with a clock.");
  }
  return absl::OkStatus();
}

// The least limit on this process's control group and those above it, as containers and Slurm set.
double GroupMemoryLimit() {
  double least = kInfinity;
  const std::string groups = ReadFile("/proc/self/cgroup").value_or("");
  for (const absl::string_view line : absl::StrSplit(groups, '\n')) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const char* const file = fields[1].empty() ? "/memory.max" : "/memory.limit_in_bytes";
    for (std::string group = fields[2];; group.resize(group.rfind('/'))) {
      double limit = 0;
      const auto text = ReadFile(Concat("/sys/fs/cgroup/", fields[1], group, file));
      if (text.ok() && absl::SimpleAtod(*text, &limit)) least = std::min(least, limit);
      if (!group.starts_with('/')) break;
    }
  }
  return least;
}

}  // namespace

void Analysis::Record(std::string name, std::string value, std::string_view remark) {
  description.text += DescriptionLine(name, value, remark);
  description.rows.push_back({std::move(name), std::move(value)});
}

void Analysis::Cite(std::string reference) {
  std::vector<std::string>& citations = description.citations;
  if (std::ranges::count(citations, reference) == 0) citations.push_back(std::move(reference));
}

int Analysis::Add(Parameter parameter) {
  model.parameters.push_back(std::move(parameter));
  return static_cast<int>(model.parameters.size()) - 1;
}

absl::StatusOr<Analysis> ResolveAnalysis(const Inputs& inputs, const Dataset& data,
                                         ParameterSettings& settings, const Hooks& hooks) {
  const Options& options = inputs.spec.options;
  Analysis analysis;
  Model& model = analysis.model;
  Description& description = analysis.description;
  model.num_taxa = data.alignment.num_taxa();
  model.taxa = description.taxa = data.taxa();
  RecordData(data, analysis);
  for (const std::string& notice : StrayNotices(data)) hooks.notice(notice);
  RETURN_IF_ERROR(AddSiteModels(inputs.spec, data, settings, hooks, analysis));

  ASSIGN_OR_RETURN(const std::vector<NamedSet> clades, NamedClades(inputs.spec, data));
  ASSIGN_OR_RETURN(const TipTimes times, AddTimes(inputs, data, clades, hooks, analysis));
  ASSIGN_OR_RETURN(model.tree_prior.kind, ChooseTreePrior(options, times, model));
  RETURN_IF_ERROR(CheckOptionsApply(options, model));
  description.rooted = model.tree_prior.rooted();
  description.dated = model.tree_prior.dated();
  analysis.Record("tree_prior", std::string(model.tree_prior.name()));
  if (!description.dated) RETURN_IF_ERROR(AddBranchPrior(options, settings, analysis));
  RETURN_IF_ERROR(AddClock(options, times, settings, hooks, analysis));
  RecordParameters(analysis);

  ASSIGN_OR_RETURN(const std::vector<NamedSet> constraints,
                   AddConstraints(inputs, data, clades, hooks, analysis));
  RETURN_IF_ERROR(AddStartTree(inputs, data, constraints, hooks, analysis));
  if (options.Flag("prior-only")) {
    model.parts.clear();
    analysis.Record("prior_only", "true", "the sequences are ignored");
    description.methods += "The sequences were ignored, so as to sample from the prior. ";
  }
  return analysis;
}

absl::StatusOr<Analysis> ResolveAnalysis(const Inputs& inputs, const Hooks& hooks) {
  ASSIGN_OR_RETURN(const Dataset data, ResolveDataset(inputs, hooks));
  ASSIGN_OR_RETURN(ParameterSettings settings,
                   ParameterSettings::Parse(inputs.spec.options.List("param")));
  ASSIGN_OR_RETURN(Analysis analysis, ResolveAnalysis(inputs, data, settings, hooks));
  RETURN_IF_ERROR(settings.CheckAllTaken());
  return analysis;
}

absl::Status CheckMemory(double bytes) {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space = {};
  if (getrlimit(RLIMIT_AS, &address_space) == 0) {
    limit = std::min(limit, static_cast<double>(address_space.rlim_cur));
  }
  limit = std::min(limit, GroupMemoryLimit());
  if (bytes <= limit) return absl::OkStatus();
  return BadInput("This analysis needs about ", NumberText(bytes / 1e9, 3),
                  " GB of memory, and there are ", NumberText(limit / 1e9, 3),
                  " GB. Use fewer taxa, sites or rate categories, a lower --ess or fewer --runs.");
}

}  // namespace coppice
