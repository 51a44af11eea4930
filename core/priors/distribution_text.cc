// Reads and writes distributions.

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/math/elementary.h"
#include "core/priors/distribution.h"

namespace coppice {
namespace {

using Kind = Distribution::Kind;
using Arguments = std::vector<std::pair<std::string, double>>;  // A name may be empty.

constexpr size_t kMaxEchoed = 80;

struct Form {
  std::string_view name, alias;
  std::array<std::string_view, 2> arguments;
  std::string_view usage;
};

// In the order of Kind.
constexpr std::array<Form, 7> kForms = {{
    {"exp", "exponential", {"rate", ""}, "exp(rate) or exp(mean=M)"},
    {"gamma", "gamma", {"shape", "rate"}, "gamma(shape,rate), or scale= or mean= for the rate"},
    {"lognormal",
     "lnorm",
     {"meanlog", "sdlog"},
     "lognormal(meanlog,sdlog), or mean= or median= for meanlog"},
    {"normal", "norm", {"mean", "sd"}, "normal(mean,sd)"},
    {"uniform", "unif", {"a", "b"}, "uniform(a,b)"},
    {"beta", "beta", {"a", "b"}, "beta(a,b)"},
    {"dirichlet", "dir", {"", ""}, "dirichlet(a,b,...) with a weight for each component"},
}};

// Another name for the argument in a place. `convert` also gets the other argument.
struct Synonym {
  Kind kind;
  std::string_view name;
  size_t place;
  double (*convert)(double value, double other);
};

constexpr auto kSame = [](double value, double) { return value; };
constexpr auto kInverse = [](double value, double) { return 1 / value; };
constexpr std::array<Synonym, 15> kSynonyms = {{
    {Kind::kExp, "mean", 0, kInverse},
    {Kind::kExp, "scale", 0, kInverse},
    {Kind::kGamma, "scale", 1, kInverse},
    {Kind::kGamma, "mean", 1, [](double mean, double shape) { return shape / mean; }},
    {Kind::kLognormal, "mean", 0, [](double mean, double sd) { return Log(mean) - sd * sd / 2; }},
    {Kind::kLognormal, "median", 0, [](double median, double) { return Log(median); }},
    {Kind::kUniform, "min", 0, kSame},
    {Kind::kUniform, "max", 1, kSame},
    {Kind::kUniform, "lower", 0, kSame},
    {Kind::kUniform, "upper", 1, kSame},
    {Kind::kBeta, "alpha", 0, kSame},
    {Kind::kBeta, "beta", 1, kSame},
    {Kind::kBeta, "shape1", 0, kSame},
    {Kind::kBeta, "shape2", 1, kSame},
    {Kind::kNormal, "sigma", 1, kSame},
}};

absl::StatusOr<Arguments> ReadArguments(std::string_view text) {
  Arguments arguments;
  for (const absl::string_view piece : absl::StrSplit(ToAbsl(text), ',')) {
    const size_t equals = piece.find('=');
    const bool named = equals != absl::string_view::npos;
    const absl::string_view word = named ? piece.substr(equals + 1) : piece;
    const std::optional<double> value = FiniteNumber(ToStd(word));
    if (!value) {
      return BadInput("\"", word.substr(0, kMaxEchoed), "\" is not a finite number.");
    }
    arguments.emplace_back(absl::StripAsciiWhitespace(piece.substr(0, named ? equals : 0)), *value);
  }
  return arguments;
}

// Named arguments take their places, and the others fill what is left.
absl::StatusOr<std::vector<double>> Arrange(Kind kind, const Arguments& arguments) {
  const Form& form = kForms[static_cast<size_t>(kind)];
  const size_t count = kind == Kind::kExp ? 1 : kind == Kind::kDirichlet ? arguments.size() : 2;
  if (arguments.size() != count || (kind == Kind::kDirichlet && count < 2)) {
    return BadInput("It has the wrong number of arguments.");
  }
  std::vector<double> values(count, kNaN);
  std::vector<const Synonym*> synonyms;
  for (const auto& [name, value] : arguments) {
    if (name.empty()) continue;
    size_t place = std::ranges::find(form.arguments, name) - form.arguments.begin();
    bool known = place < form.arguments.size();
    for (const Synonym& synonym : kSynonyms) {
      if (synonym.kind != kind || synonym.name != name) continue;
      place = synonym.place;
      known = true;
      synonyms.push_back(&synonym);
    }
    if (!known) return BadInput("It has no argument called ", name.substr(0, kMaxEchoed), ".");
    if (!std::isnan(values[place]))
      return BadInput("Its ", form.arguments[place], " is given twice.");
    values[place] = value;
  }
  size_t free = 0;
  for (const auto& [name, value] : arguments) {
    if (!name.empty()) continue;
    while (!std::isnan(values[free])) ++free;
    values[free] = value;
  }
  for (const Synonym* synonym : synonyms) {
    double& value = values[synonym->place];
    value = synonym->convert(value, values[count - 1 - synonym->place]);
    if (!std::isfinite(value)) return BadInput("Its ", synonym->name, " must be above 0.");
  }
  return values;
}

absl::Status CheckArguments(Kind kind, std::span<const double> values) {
  const Form& form = kForms[static_cast<size_t>(kind)];
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string_view name = kind == Kind::kDirichlet ? "weights" : form.arguments[i];
    const bool location =
        kind == Kind::kUniform || (i == 0 && (kind == Kind::kNormal || kind == Kind::kLognormal));
    if (!location && values[i] <= 0) return BadInput("Its ", name, " must be above 0.");
    if (std::abs(values[i]) > 1e100 || (!location && values[i] < 1e-100)) {
      return BadInput("Its ", name, " must be of a size from 1e-100 to 1e100.");
    }
  }
  if (kind == Kind::kUniform && values[0] >= values[1]) {
    return BadInput("Its lower end must be below its upper end.");
  }
  if (kind == Kind::kLognormal && std::abs(values[0]) > 230) {
    return BadInput("Its meanlog is the log of its median, and must be from -230 to 230.");
  }
  return absl::OkStatus();
}

absl::StatusOr<Distribution> Read(std::string_view original) {
  const std::string text = absl::AsciiStrToLower(absl::StripAsciiWhitespace(ToAbsl(original)));
  const size_t open = text.find('('), close = text.find(')');
  const size_t plus = text.rfind('+', open);
  const size_t start = plus == std::string::npos ? 0 : plus + 1;
  const std::string name(absl::StripAsciiWhitespace(text.substr(start, open - start)));
  const auto form = std::ranges::find_if(
      kForms, [&](const Form& form) { return form.name == name || form.alias == name; });
  if (form == kForms.end()) {
    return BadInput("It is not a distribution. Use exp(rate), gamma(shape,rate), ",
                    "lognormal(meanlog,sdlog), normal(mean,sd), uniform(a,b), beta(a,b) or ",
                    "dirichlet(...).");
  }
  const auto kind = static_cast<Kind>(form - kForms.begin());
  const auto build = [&]() -> absl::StatusOr<Distribution> {
    if (close == std::string::npos || close < open) {
      return BadInput("Its arguments must be in round brackets.");
    }
    // The offset may stand on either side.
    const std::string after(absl::StripAsciiWhitespace(text.substr(close + 1)));
    std::optional<double> offset = start == 0 ? 0 : FiniteNumber(text.substr(0, plus));
    if (!after.empty()) {
      offset = start == 0 && after[0] == '+' ? FiniteNumber(after.substr(1)) : std::nullopt;
    }
    if (!offset || std::abs(*offset) > 1e100) {
      return BadInput("Only a number may be added to it, as in 302+exp(mean=94).");
    }
    if (*offset != 0 && kind == Kind::kDirichlet) return BadInput("A simplex takes no offset.");
    ASSIGN_OR_RETURN(const Arguments arguments,
                     ReadArguments(text.substr(open + 1, close - open - 1)));
    ASSIGN_OR_RETURN(std::vector<double> values, Arrange(kind, arguments));
    RETURN_IF_ERROR(CheckArguments(kind, values));
    return Distribution(kind, std::move(values), *offset);
  };
  absl::StatusOr<Distribution> result = build();
  if (!result.ok()) return BadInput(result.status().message(), " Write ", form->usage, ".");
  return result;
}

}  // namespace

absl::StatusOr<Distribution> Distribution::Parse(std::string_view text) {
  absl::StatusOr<Distribution> result = Read(text);
  if (result.ok()) return result;
  return BadInput("\"", text.substr(0, kMaxEchoed), "\": ", result.status().message());
}

std::string Distribution::ToString() const {
  std::string arguments = ExactText(arguments_);
  if (const double mean = 1 / arguments_[0]; kind_ == Kind::kExp) {
    // Whichever of the rate and the mean is the round number.
    const double rounded = FiniteNumber(absl::StrCat(mean)).value_or(0);
    const std::string by_mean = "mean=" + ExactText(rounded);
    if (1 / rounded == arguments_[0] && by_mean.size() < arguments.size()) arguments = by_mean;
  }
  return Concat(offset_ == 0 ? "" : ExactText(offset_) + "+",
                kForms[static_cast<size_t>(kind_)].name, "(", arguments, ")");
}

}  // namespace coppice
