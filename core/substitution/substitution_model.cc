#include "core/substitution/substitution_model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "absl/strings/str_join.h"
#include "core/base/status.h"
#include "core/math/special.h"
#include "core/substitution/families.h"
#include "core/substitution/model_checks.h"

namespace coppice {
namespace {

using Frequencies = ModelSpec::Frequencies;

constexpr std::array<std::string_view, 6> kDnaPairs = {"AC", "AG", "AT", "CG", "CT", "GT"};
// Keeps Q irreducible when the data lack a state.
constexpr double kLeastFrequency = 1e-10;

std::vector<double> Normalised(std::span<const double> values, double floor = 0) {
  std::vector<double> result(values.begin(), values.end());
  for (double& value : result) value = std::max(value, floor);
  const double sum = std::accumulate(result.begin(), result.end(), 0.0);
  for (double& value : result) value /= sum;
  return result;
}

bool AllEqual(std::span<const double> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

// Whether the free exchange rates are one or two ratios, and not a simplex.
bool HasKappas(const Family& family) { return family.classes.starts_with("0100"); }

SubstitutionModel::Parameter FlatSimplex(std::string name, std::vector<std::string> labels,
                                         std::vector<double> start) {
  std::string prior =
      Concat("dirichlet(", absl::StrJoin(std::vector<int>(labels.size(), 1), ","), ")");
  return {std::move(name), std::move(labels), std::move(start), std::move(prior)};
}

std::vector<SubstitutionModel::Parameter> ExchangeParameters(const Family& family) {
  const int count = family.num_rates();
  if (HasKappas(family)) {
    const std::string prior = "lognormal(1,1.25)";
    if (count == 1) return {{"kappa", {}, {2}, prior}};
    return {{"kappa1", {}, {2}, prior}, {"kappa2", {}, {2}, prior}};
  }
  // A component per class of pairs, with that of GT last.
  std::vector<std::string> labels(count + 1);
  for (size_t pair = 0; pair < kDnaPairs.size(); ++pair) {
    std::string& label = labels[(family.classes[pair] - '0' + count) % (count + 1)];
    label += Concat(label.empty() ? "" : "_", kDnaPairs[pair]);
  }
  return {FlatSimplex("rates", labels, std::vector<double>(count + 1, 1.0 / (count + 1)))};
}

// `last` is the rate of GT's class.
void SetDnaExchanges(const Family& family, std::span<const double> rates, double last,
                     std::span<double> exchanges) {
  for (int i = 0, pair = 0; i < 4; ++i) {
    for (int j = i + 1; j < 4; ++j) {
      const int kind = family.classes[pair++] - '0';
      exchanges[i * 4 + j] = exchanges[j * 4 + i] = kind == 0 ? last : rates[kind - 1];
    }
  }
}

std::vector<double> FixedExchanges(const ModelSpec& spec) {
  const int n = spec.num_states;
  std::vector<double> exchanges(static_cast<size_t>(n) * n, 1);
  if (!spec.values.empty()) SetDnaExchanges(*spec.family, spec.values, 1, exchanges);
  for (int i = 0, next = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j) {
      double& rate = exchanges[i * n + j];
      if (spec.family->matrix != nullptr) rate = spec.family->matrix->exchanges[next++];
      if (spec.ordered && j + 1 < i) rate = 0;
      exchanges[j * n + i] = rate;
    }
  }
  return exchanges;
}

void SetDiagonal(Process& process) {
  for (int i = 0, n = process.num_states; i < n; ++i) {
    double leaving = 0;
    for (int j = 0; j < n; ++j) leaving += i == j ? 0 : process.q[i * n + j];
    process.q[i * n + i] = -leaving;
  }
}

// q[i][j] is proportional to exchanges[i][j] frequencies[j], with one expected change per unit of
// length. The diagonal of `exchanges` is 1.
void SetReversible(Process& process, std::span<const double> exchanges,
                   std::span<const double> frequencies) {
  const int n = process.num_states;
  double changes = 0;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j)
      changes += 2 * frequencies[i] * exchanges[i * n + j] * frequencies[j];
  }
  const double scale = 1 / changes;
  process.q.resize(exchanges.size());
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j)
      process.q[i * n + j] = exchanges[i * n + j] * frequencies[j] * scale;
  }
  SetDiagonal(process);
  if (!AllEqual(exchanges)) return Decompose(process, frequencies);
  // Every change forgets the old state, so there is one eigenvalue, with the projector I - 1 pi'.
  process.eigenvalues = {-scale * exchanges[0]};
  process.projectors.resize(exchanges.size());
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) process.projectors[i * n + j] = (i == j ? 1 : 0) - frequencies[j];
  }
}

bool InDetailedBalance(const Process& process, std::span<const double> weights) {
  for (int i = 0, n = process.num_states; i < n; ++i) {
    for (int j = 0; j < i; ++j) {
      const double there = weights[i] * process.q[i * n + j];
      const double back = weights[j] * process.q[j * n + i];
      if (std::abs(there - back) > 1e-10 * (there + back)) return false;
    }
  }
  return true;
}

bool TreatsStatesAlike(const Process& process) {
  for (int i = 0, n = process.num_states; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      if (i != j && process.q[i * n + j] != process.q[1]) return false;
    }
  }
  const auto [least, most] = std::ranges::minmax(process.root);
  return most - least < 1e-14;
}

void SetCategories(Process& process, double alpha, double pinv) {
  process.invariant = pinv;
  DiscreteGammaMeans(alpha, process.category_rates);
  for (double& rate : process.category_rates) rate /= 1 - pinv;
}

}  // namespace

// Eight rounds of expectation and maximisation from equal frequencies, in which gaps take part.
std::vector<double> CountFrequencies(const Patterns& patterns) {
  const int n = patterns.num_states;
  std::vector<double> cells(patterns.code_sets.size()), frequencies(n, 1.0 / n);
  for (int pattern = 0; pattern < patterns.size(); ++pattern) {
    for (const uint8_t code : patterns.Column(pattern)) cells[code] += patterns.weights[pattern];
  }
  if (!(std::accumulate(cells.begin(), cells.end(), 0.0) > 0)) return frequencies;
  for (int round = 0; round < 8; ++round) {
    std::vector<double> counts(n);
    for (size_t code = 0; code < cells.size(); ++code) {
      const StateSet set = patterns.code_sets[code] & AllStates(n);
      double total = 0;
      for (StateSet s = set; s != 0; s &= s - 1) total += frequencies[std::countr_zero(s)];
      for (StateSet s = set; s != 0 && cells[code] > 0; s &= s - 1) {
        counts[std::countr_zero(s)] += cells[code] * frequencies[std::countr_zero(s)] / total;
      }
    }
    frequencies = Normalised(counts);
  }
  return Normalised(frequencies, kLeastFrequency);
}

absl::StatusOr<SubstitutionModel> SubstitutionModel::Bind(const ModelSpec& spec,
                                                          const Alphabet& alphabet,
                                                          const Patterns* data, bool ordered) {
  ASSIGN_OR_RETURN(int n, spec.NumStates(alphabet));
  if (data != nullptr && spec.groups_by_states()) n = data->num_states;
  if (n < 2 || (data != nullptr && data->num_states != n)) {
    return BadInput("The model ", spec.ToString(), " does not fit characters with ",
                    data != nullptr ? data->num_states : n, " states.");
  }
  const bool mk = spec.family->num_states == 0 && !spec.family->general();
  if (ordered && !mk && n > 2) {
    return BadInput("Ordered characters need the model MK, not ", spec.family->name, ".");
  }
  SubstitutionModel model;
  model.spec_ = spec;
  model.spec_.num_states = n;
  model.spec_.ordered = (spec.ordered || ordered) && n > 2;
  model.symbols_ = alphabet.symbols;
  if (alphabet.num_states() < n) model.symbols_ = model.spec_.OwnAlphabet()->symbols;
  model.counted_ = data != nullptr ? CountFrequencies(*data) : std::vector<double>(n, 1.0 / n);
  model.Prepare();
  return model;
}

absl::StatusOr<SubstitutionModel> SubstitutionModel::Parse(std::string_view text) {
  ASSIGN_OR_RETURN(const ModelSpec spec, ModelSpec::Parse(text));
  ASSIGN_OR_RETURN(const Alphabet alphabet, spec.OwnAlphabet());
  return Bind(spec, alphabet);
}

void SubstitutionModel::Prepare() {
  const Family& family = *spec_.family;
  const int n = spec_.num_states;
  free_exchanges_ = family.num_rates() > 0 && spec_.values.empty();
  free_frequencies_ = spec_.frequencies == Frequencies::kSampled ||
                      (spec_.frequencies == Frequencies::kOfFamily && family.free_frequencies);
  free_parameters_.clear();
  if (free_exchanges_) {
    free_parameters_ = ExchangeParameters(family);
    for (size_t i = lone_kappa_.size(); i-- > 0;) {
      if (lone_kappa_[i] > 0)
        free_parameters_.erase(free_parameters_.begin() + static_cast<int>(i));
    }
  }
  if (free_frequencies_) {
    std::vector<std::string> labels(n);
    for (int i = 0; i < n; ++i) labels[i] = symbols_.substr(i, 1);
    free_parameters_.push_back(FlatSimplex("freqs", labels, Normalised(counted_, 0.05 / n)));
  }
  if (spec_.gamma_categories > 0 && !spec_.alpha) {
    free_parameters_.push_back({"alpha", {}, {1}, "exp(1)"});
  }
  if (spec_.invariant && !spec_.pinv)
    free_parameters_.push_back({"pinv", {}, {0.1}, "uniform(0,1)"});

  base_ = Process();
  base_.num_states = n;
  base_.ascertainment = spec_.ascertainment;
  base_.category_rates.resize(std::max(spec_.gamma_categories, 1));
  SetCategories(base_, spec_.alpha.value_or(1), spec_.pinv.value_or(0));
  if (family.general()) {
    base_.q = spec_.values;
    SetDiagonal(base_);
    frequencies_ = StationaryDistribution(n, base_.q);
    if (InDetailedBalance(base_, frequencies_)) Decompose(base_, frequencies_);
  } else {
    frequencies_.assign(n, 1.0 / n);
    if (spec_.frequencies == Frequencies::kCounted) frequencies_ = counted_;
    if (spec_.frequencies == Frequencies::kGiven)
      frequencies_ = Normalised(spec_.given_frequencies);
    if (spec_.frequencies == Frequencies::kOfFamily && family.matrix != nullptr) {
      frequencies_ = Normalised(family.matrix->frequencies);
    }
    exchanges_ = FixedExchanges(spec_);
    SetReversible(base_, exchanges_, frequencies_);
  }
  base_.root = spec_.root.empty() ? frequencies_ : Normalised(spec_.root);
  base_.reversible =
      InDetailedBalance(base_, base_.root) && (spec_.root.empty() || !free_frequencies_);
  symmetric_ = !free_exchanges_ && !free_frequencies_ && TreatsStatesAlike(base_);
}

absl::Status SubstitutionModel::Fix(std::string_view name, std::span<const double> values) {
  const auto parameter = std::ranges::find(free_parameters_, name, &Parameter::name);
  if (parameter == free_parameters_.end()) {
    std::vector<std::string> names;
    names.reserve(free_parameters_.size());
    for (const Parameter& free : free_parameters_) names.push_back(free.name);
    return BadInput("The model ", ToString(), " has no free parameter ", name, ". It has ",
                    names.empty() ? "none" : absl::StrJoin(names, ", "), ".");
  }
  const size_t size = parameter->start.size();
  // As in braces, the last of the rates may be left at 1.
  if (values.size() != size && !(name == "rates" && values.size() + 1 == size)) {
    return BadInput(name, " takes ", size, size == 1 ? " value" : " values", ", not ",
                    values.size(), ".");
  }
  ModelSpec spec = spec_;
  std::array<double, 2> lone_kappa = {0, 0};
  if (name == "alpha") {
    spec.alpha = values[0];
  } else if (name == "pinv") {
    spec.pinv = values[0];
  } else if (name == "freqs") {
    spec.frequencies = Frequencies::kGiven;
    spec.given_frequencies.assign(values.begin(), values.end());
  } else if (name == "kappa1" || name == "kappa2") {
    const size_t own = name == "kappa1" ? 0 : 1;
    const double other = lone_kappa_[1 - own];
    spec.values.assign(2, other > 0 ? other : 1);
    spec.values[own] = values[0];
    if (other == 0) lone_kappa[own] = values[0];
  } else {
    spec.values.assign(values.begin(), values.begin() + spec.family->num_rates());
    if (name == "rates" && values.size() == size) {
      for (double& rate : spec.values) rate /= values.back();
    }
  }
  RETURN_IF_ERROR(CheckValues(spec));
  if (name.starts_with("kappa")) lone_kappa_ = lone_kappa;
  if (std::ranges::max(lone_kappa_) > 0) spec.values.clear();
  spec_ = std::move(spec);
  Prepare();
  return absl::OkStatus();
}

Process SubstitutionModel::Build(std::span<const double> values) const {
  const auto take = [&values](size_t count) {
    return std::exchange(values, values.subspan(count)).first(count);
  };
  Process process = base_;
  if (free_exchanges_ || free_frequencies_) {
    std::array<double, 16> dna{};
    if (const Family& family = *spec_.family; free_exchanges_) {
      dna.fill(1);
      if (HasKappas(family)) {
        std::array<double, 2> kappas = lone_kappa_;
        for (int i = 0; i < family.num_rates(); ++i)
          kappas[i] = kappas[i] > 0 ? kappas[i] : take(1)[0];
        SetDnaExchanges(family, kappas, 1, dna);
      } else {
        const std::span<const double> rates = take(family.num_rates() + 1);
        SetDnaExchanges(family, rates, rates.back(), dna);
      }
    }
    const std::span<const double> frequencies =
        free_frequencies_ ? take(num_states()) : frequencies_;
    SetReversible(process, free_exchanges_ ? std::span<const double>(dna) : exchanges_,
                  frequencies);
    if (spec_.root.empty()) std::ranges::copy(frequencies, process.root.begin());
  }
  if (!values.empty()) {
    const double alpha =
        spec_.gamma_categories > 0 && !spec_.alpha ? take(1)[0] : spec_.alpha.value_or(1);
    SetCategories(process, alpha, values.empty() ? base_.invariant : values[0]);
  }
  return process;
}

absl::StatusOr<Process> SubstitutionModel::FixedProcess() const {
  std::vector<std::string> missing;
  for (const Parameter& parameter : free_parameters_) {
    if (parameter.name != "freqs") missing.push_back(parameter.name);
  }
  if (!missing.empty()) {
    return BadInput("The model ", ToString(), " has no value for ", absl::StrJoin(missing, " or "),
                    ", and nothing is sampled here. Give values in braces, as in 'HKY{2}+G4{0.5}',",
                    " or as parameters.");
  }
  return Build(free_frequencies_ ? std::span(counted_) : std::span<const double>());
}

}  // namespace coppice
