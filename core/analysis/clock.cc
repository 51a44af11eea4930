#include "core/analysis/clock.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/io/table.h"
#include "core/math/elementary.h"

namespace coppice {
namespace {

using Kind = TreePrior::Kind;

// Without dates or calibrations, the time scale in expected changes per site.
constexpr double kTypicalDepth = 0.1;
constexpr int kSkylineGroups = 5;

std::string Lognormal(double median, double sdlog) {
  return Concat("lognormal(", NumberText(Log(median), 6), ",", NumberText(sdlog), ")");
}

// Half the share of sites at which neighbouring rows differ: roughly the depth of the tree.
double Depth(const Model& model) {
  double differing = 1, compared = 2;
  for (const Part& part : model.parts) {
    const Patterns& patterns = part.patterns;
    for (int i = 0; i < patterns.size(); ++i) {
      const std::span<const uint8_t> column = patterns.Column(i);
      for (size_t taxon = 1; taxon < column.size(); ++taxon) {
        if (std::max(column[taxon - 1], column[taxon]) >= patterns.num_states) continue;
        compared += patterns.weights[i];
        if (column[taxon - 1] != column[taxon]) differing += patterns.weights[i];
      }
    }
  }
  return differing / compared / 2;
}

Parameter Number(std::string name, double start, int time_power) {
  return {std::move(name), {}, {start}, std::nullopt, true, time_power};
}

absl::Status AddTreeParameters(const Options& options, double scale, double height,
                               ParameterSettings& settings, Analysis& analysis) {
  Model& model = analysis.model;
  const auto add = [&](Parameter parameter, const std::string& fallback,
                       const std::string& general = "") -> absl::Status {
    const std::string setting = settings.Take(parameter.name, general).value_or(fallback);
    ASSIGN_OR_RETURN(parameter, WithSetting(std::move(parameter), setting));
    model.tree_parameters.push_back(analysis.Add(std::move(parameter)));
    return absl::OkStatus();
  };
  const std::string size_prior = Lognormal(scale, 2.5);
  // A Yule tree of n tips is about log(n) / birth_rate high.
  const double doublings = Log(model.num_taxa + 1);
  const std::string birth_prior = Lognormal(doublings / scale, 2);
  switch (model.tree_prior.kind) {
    case Kind::kCoalescent:
      return add(Number("pop_size", height / 2, 1), size_prior);
    case Kind::kGrowth: {
      RETURN_IF_ERROR(add(Number("pop_size", height / 2, 1), size_prior));
      Parameter growth = Number("growth_rate", 0, -1);
      growth.positive = false;
      return add(growth, Concat("normal(0,", NumberText(5 / scale, 6), ")"));
    }
    case Kind::kSkyline: {
      const int mergers = model.num_taxa - 1;
      const int groups = options.Given("skyline-groups")
                             ? options.Count("skyline-groups")
                             : std::clamp(mergers / 3, 1, kSkylineGroups);
      if (groups > mergers) {
        return BadInput("--skyline-groups is ", groups, ", but the tree has only ",
                        Counted(mergers, "merger"), " to share among them.");
      }
      for (int group = 1; group <= groups; ++group) {
        RETURN_IF_ERROR(
            add(Number(Concat("pop_size.", group), height / 2, 1), size_prior, "pop_size"));
      }
      return absl::OkStatus();
    }
    case Kind::kYule:
      return add(Number("birth_rate", doublings / height, -1), birth_prior);
    case Kind::kBirthDeath: {
      RETURN_IF_ERROR(add(Number("diversification", doublings / height, -1), birth_prior));
      RETURN_IF_ERROR(add(Number("turnover", 0.5, 0), "uniform(0,1)"));
      RETURN_IF_ERROR(add(Number("sampling_fraction", 1, 0), "1"));
      const Parameter& fraction = model.parameters.back();
      if (!fraction.prior && fraction.value[0] <= 1) return absl::OkStatus();
      return BadInput(
          "--param sampling_fraction must be a number above 0 and at most 1: a tree "
          "cannot tell it apart from the birth and death rates.");
    }
    default:
      return absl::OkStatus();
  }
}

std::string_view PriorPhrase(Kind kind) {
  switch (kind) {
    case Kind::kKingman:
      return "Kingman's coalescent";
    case Kind::kCoalescent:
      return "the coalescent with a constant population size";
    case Kind::kGrowth:
      return "the coalescent with exponential growth";
    case Kind::kSkyline:
      return "the coalescent with an independent population size for each group of mergers";
    case Kind::kYule:
      return "the Yule process";
    default:
      return "the birth-death process";
  }
}

}  // namespace

absl::Status AddClock(const Options& options, const TipTimes& times, ParameterSettings& settings,
                      const Hooks& hooks, Analysis& analysis) {
  Model& model = analysis.model;
  const bool dated = model.tree_prior.dated(), identified = times.scale > 0;
  const double depth = dated ? Depth(model) : 0;
  std::optional<std::string> setting = settings.Take("rate");
  if (!setting && identified) {
    // Tips seldom span the tree, and viruses and bacteria differ a thousandfold.
    setting = times.node_calibrated ? Lognormal(0.1 / times.scale, 2.5)
                                    : Lognormal(0.01 / times.scale, 3);
  }
  double rate = 1;
  if (setting) {
    const double start = identified ? depth / (times.scale * (times.node_calibrated ? 1 : 2)) : 0;
    ASSIGN_OR_RETURN(Parameter parameter, WithSetting(Number("rate", start, -1), *setting));
    rate = parameter.value[0];
    if (parameter.prior && !identified) {
      hooks.notice(
          "No date or calibration identifies the rate, so the unit of time rests on the priors.");
    }
    analysis.rate_from_dates = parameter.prior && identified && !times.node_calibrated;
    model.rate = analysis.Add(std::move(parameter));
  }
  if (!dated) return absl::OkStatus();

  const bool relaxed = options.Text("clock") == "lognormal";
  analysis.Record("clock", options.Text("clock"));
  std::string& methods = analysis.description.methods;
  methods += Concat("The tree prior was ", PriorPhrase(model.tree_prior.kind), ", with ",
                    relaxed ? "an uncorrelated lognormal" : "a strict", " clock. ");
  if (!setting) {
    analysis.Record(
        "fixed.rate", "1",
        "no date or calibration identifies it, so times are in expected substitutions per site");
    methods += "The rate was fixed at 1, so that times are in expected substitutions per site. ";
  }
  if (relaxed) {
    ASSIGN_OR_RETURN(Parameter sd, WithSetting(Number("rate_sd", 0.2, 0),
                                               settings.Take("rate_sd").value_or("exp(3)")));
    model.rate_sd = analysis.Add(std::move(sd));
    analysis.Cite(
        "Drummond AJ, Ho SYW, Phillips MJ, Rambaut A (2006). Relaxed phylogenetics and dating with "
        "confidence. PLoS Biol 4:e88.");
  }
  const double scale = identified ? times.scale : kTypicalDepth / rate;
  return AddTreeParameters(options, scale, std::max(times.scale, depth / rate), settings, analysis);
}

std::optional<std::string> MissingDateSignal(const Analysis& analysis, const Draws& draws) {
  const Model& model = analysis.model;
  const size_t column = std::ranges::find(draws.columns, "rate") - draws.columns.begin();
  if (!analysis.rate_from_dates || column == draws.columns.size()) return std::nullopt;
  const std::optional<Distribution>& prior = model.parameters[model.rate].prior;
  std::vector<double> rates;
  for (const RunDraws& run : draws.runs) {
    for (int draw = 0; draw < run.size(); ++draw) rates.push_back(run.Row(draw)[column]);
  }
  if (rates.empty() || !prior) return std::nullopt;
  std::ranges::sort(rates);
  const double low = rates[rates.size() / 40], high = rates[rates.size() - 1 - rates.size() / 40];
  const double prior_low = QuantileAbove(*prior, 0, 0.025),
               prior_high = QuantileAbove(*prior, 0, 0.975);
  // Sequences alone narrow a vague prior somewhat, through the tree prior's own scale. So signal
  // means an interval that is both clearly narrower than the prior's and within a factor of 15.
  if (Log(high / low) < std::min(Log(15), 0.8 * Log(prior_high / prior_low))) return std::nullopt;
  return Concat(
      "The dates carry little or no signal about the rate, so the ages come mostly from the "
      "prior: the rate's 95% interval is ",
      NumberText(low, 2), " to ", NumberText(high, 2), ", and its prior's is ",
      NumberText(prior_low, 2), " to ", NumberText(prior_high, 2),
      ". Trust the ages only as far as you trust that prior.");
}

}  // namespace coppice
