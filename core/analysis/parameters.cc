#include "core/analysis/parameters.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "core/alignment/message.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/table.h"
#include "core/math/elementary.h"

namespace coppice {
namespace {

bool IsShare(std::string_view name) { return name.ends_with("pinv") || name == "turnover"; }

double Floor(const Parameter& parameter) { return parameter.positive ? 0 : -kInfinity; }

std::string SpreadText(absl::FunctionRef<double(double)> quantile) {
  // Enough digits to tell the ends of a narrow interval apart.
  const double low = quantile(0.025), high = quantile(0.975);
  const int digits = high - low < 0.05 * std::abs(high) ? 6 : 3;
  const auto text = [&](double x) {
    return digits == 3 && std::abs(x) >= 100 && std::abs(x) < 1e6 ? ExactText(std::round(x))
                                                                  : NumberText(x, digits);
  };
  return Concat("median ", text(quantile(0.5)), ", 95% interval ", text(low), " to ", text(high));
}

absl::Status CheckValue(const Parameter& parameter) {
  if (parameter.value.size() != 1) return BadInput("It is one number, not several.");
  const double value = parameter.value[0];
  if (IsShare(parameter.name)) {
    return value >= 0 && value < 1 ? absl::OkStatus() : BadInput("It must be from 0 to below 1.");
  }
  if (value <= Floor(parameter)) return BadInput("It must be above 0.");
  if (std::abs(value) > 1e100 || (parameter.positive && value < 1e-100)) {
    return BadInput("Its size must be from 1e-100 to 1e100.");
  }
  return absl::OkStatus();
}

absl::Status SetSimplexPrior(Distribution prior, Parameter& parameter) {
  const size_t size = parameter.labels.size();
  if (!prior.on_simplex() || prior.arguments().size() != size) {
    return BadInput("It has ", size, " components (", Listed(parameter.labels),
                    "), so its prior is dirichlet(", ExactText(std::vector<double>(size, 1)),
                    ") or the like.");
  }
  parameter.prior = std::move(prior);
  return absl::OkStatus();
}

absl::Status SetNumberPrior(Distribution prior, Parameter& parameter) {
  if (prior.on_simplex()) return BadInput("It is one number, so its prior is not a Dirichlet.");
  if (IsShare(parameter.name) && (prior.lower() < 0 || prior.upper() > 1)) {
    return BadInput("It lies between 0 and 1, so use beta(a,b) or uniform(a,b) within them.");
  }
  if (parameter.positive && prior.lower() < 0 && prior.Cdf(0) > 0.999) {
    return BadInput("It is above 0, where this prior has next to no mass.");
  }
  const double floor = Floor(parameter);
  const double place = parameter.value.empty() ? 0 : prior.Cdf(parameter.value[0]);
  if (!(place > 0.01 && place < 0.99)) parameter.value = {QuantileAbove(prior, floor, 0.5)};
  if (!CheckValue(parameter).ok()) {
    return BadInput("The median of this prior is ", NumberText(parameter.value[0], 3),
                    ", which cannot be computed with. Choose a less extreme prior.");
  }
  parameter.prior = std::move(prior);
  return absl::OkStatus();
}

absl::Status Apply(std::string_view setting, Parameter& parameter) {
  if (auto numbers = ParseNumbers(setting)) {
    parameter.value = *std::move(numbers);
    return CheckValue(parameter);
  }
  ASSIGN_OR_RETURN(Distribution prior, Distribution::Parse(setting));
  return parameter.labels.empty() ? SetNumberPrior(std::move(prior), parameter)
                                  : SetSimplexPrior(std::move(prior), parameter);
}

}  // namespace

absl::StatusOr<ParameterSettings> ParameterSettings::Parse(std::span<const std::string> settings) {
  ParameterSettings parsed;
  for (const std::string& text : settings) {
    Assignment setting = SplitAssignment(text);
    if (setting.name.empty() || setting.value.empty()) {
      return BadInput("--param needs NAME=VALUE, such as kappa=2 or 'branch=exp(10)', not ",
                      Quoted(text), ".");
    }
    for (const Assignment& earlier : parsed.settings_) {
      if (!absl::EqualsIgnoreCase(earlier.name, setting.name)) continue;
      return BadInput("--param ", setting.name, " is given twice, as ", earlier.value, " and ",
                      setting.value, ". Keep one, and put a value with braces in quotes.");
    }
    parsed.settings_.push_back(std::move(setting));
  }
  parsed.taken_.resize(settings.size());
  return parsed;
}

std::optional<std::string> ParameterSettings::Take(const std::string& name,
                                                   const std::string& general) {
  if (std::ranges::count(known_, name) == 0) known_.push_back(name);
  std::optional<std::string> value;
  for (size_t i = 0; i < settings_.size(); ++i) {
    const bool own = absl::EqualsIgnoreCase(settings_[i].name, name);
    if (!own && !absl::EqualsIgnoreCase(settings_[i].name, general)) continue;
    taken_[i] = true;
    if (own || !value) value = settings_[i].value;
  }
  return value;
}

absl::Status ParameterSettings::CheckAllTaken() const {
  for (size_t i = 0; i < settings_.size(); ++i) {
    if (taken_[i]) continue;
    return BadInput("--param ", Quoted(settings_[i].name),
                    ": this analysis has no such parameter to set. It has ", Listed(known_, 30),
                    ".");
  }
  return absl::OkStatus();
}

std::optional<std::vector<double>> ParseNumbers(std::string_view text) {
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  std::vector<double> numbers;
  for (const std::string& item : CommaSeparated(text)) {
    const std::optional<double> number = FiniteNumber(item);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.empty()) return std::nullopt;
  return numbers;
}

absl::StatusOr<Parameter> WithSetting(Parameter parameter, std::string_view setting) {
  RETURN_IF_ERROR(At(Concat("--param ", parameter.name, "=", setting), Apply(setting, parameter)));
  return parameter;
}

double QuantileAbove(const Distribution& prior, double floor, double probability) {
  const double below = prior.lower() < floor ? prior.Cdf(floor) : 0;
  return prior.Quantile(below + (1 - below) * probability);
}

std::string PriorRange(const Distribution& prior, double floor) {
  const bool cut = prior.lower() < floor && prior.Cdf(floor) > 1e-6;
  return Concat(cut ? Concat("cut off at ", NumberText(floor), "; ") : "",
                SpreadText([&](double p) { return QuantileAbove(prior, floor, p); }));
}

std::string PriorRange(const Parameter& parameter) {
  if (!parameter.prior) return "";
  const Distribution& prior = *parameter.prior;
  if (parameter.labels.empty()) return PriorRange(prior, Floor(parameter));
  const auto component = [&](int i) {
    return SpreadText([&](double p) { return prior.Quantile(p, i); });
  };
  const std::vector<double>& weights = prior.arguments();
  if (std::ranges::adjacent_find(weights, std::not_equal_to()) == weights.end()) {
    return "each: " + component(0);
  }
  std::string text;
  for (int i = 0; i < std::ssize(weights); ++i) {
    text += Concat(i == 0 ? "" : "; ", parameter.labels[i], ": ", component(i));
  }
  return text;
}

}  // namespace coppice
