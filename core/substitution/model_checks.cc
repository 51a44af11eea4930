#include "core/substitution/model_checks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/status.h"
#include "core/substitution/families.h"

namespace coppice {
namespace {

// Numbers as people round them: 0.333 three times, or a row of Q to four figures.
constexpr double kSimplexSlack = 0.011, kRowSlack = 1e-3;
constexpr double kSmallest = 1e-12, kLargest = 1e12;

absl::Status CheckSimplex(std::string_view name, std::span<const double> values, int size,
                          bool zeros) {
  if (size > 0 && std::ssize(values) != size) {
    return BadInput(name, " has ", values.size(), " values, but the model has ", size,
                    " states. Give one for each.");
  }
  for (const double value : values) {
    if (!(zeros ? value >= 0 : value >= kSmallest)) {
      return BadInput(name, " has the value ", value, ". Each must be ",
                      zeros ? "0 or more." : "above 0.");
    }
  }
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (!(std::abs(sum - 1) < kSimplexSlack)) {
    return BadInput("The values of ", name, " sum to ", sum, ". They must sum to 1.");
  }
  return absl::OkStatus();
}

// The first state that state 0 cannot reach or, backwards, that cannot reach it. -1 if none.
int FirstCutOff(int n, std::span<const double> q, bool backwards) {
  std::vector<int> reached = {0};
  std::vector<bool> seen(n);
  seen[0] = true;
  for (size_t at = 0; at < reached.size(); ++at) {
    for (int j = 0, i = reached[at]; j < n; ++j) {
      if (seen[j] || !(q[backwards ? j * n + i : i * n + j] > 0)) continue;
      seen[j] = true;
      reached.push_back(j);
    }
  }
  const auto missed = std::find(seen.begin(), seen.end(), false);
  return missed == seen.end() ? -1 : static_cast<int>(missed - seen.begin());
}

absl::Status CheckIrreducible(int n, std::span<const double> q) {
  for (const bool backwards : {false, true}) {
    if (const int state = FirstCutOff(n, q, backwards); state >= 0) {
      return BadInput("Q is not irreducible: the state of row ", backwards ? 1 : state + 1,
                      " cannot be reached from that of row ", backwards ? state + 1 : 1,
                      ". Every state must be reachable from every other.");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckMatrix(int n, std::span<const double> q) {
  for (int i = 0; i < n; ++i) {
    double leaving = 0;
    for (int j = 0; j < n; ++j) {
      const double rate = q[i * n + j];
      if (rate != 0 && !(std::abs(rate) >= 1e-100 && std::abs(rate) <= kLargest)) {
        return BadInput("Q has ", rate, " in row ", i + 1, ", column ", j + 1,
                        ". A rate must be 0, or a number from 1e-100 to 1e12.");
      }
      if (i != j && rate < 0) {
        return BadInput("Q has the negative rate ", rate, " in row ", i + 1, ", column ", j + 1,
                        ". Only the diagonal may be negative.");
      }
      if (i != j) leaving += rate;
    }
    if (std::abs(leaving + q[i * n + i]) > kRowSlack * leaving) {
      return BadInput("Row ", i + 1, " of Q sums to ", leaving + q[i * n + i],
                      ", but each row must sum to 0. Its diagonal would be ", 0 - leaving, ".");
    }
  }
  return CheckIrreducible(n, q);
}

absl::Status CheckRates(const Family& family, std::span<const double> rates) {
  if (std::ssize(rates) != family.num_rates()) {
    return BadInput(family.name, " takes ", family.num_rates(),
                    family.num_rates() == 1 ? " value" : " values", " in braces, not ",
                    rates.size(), ".");
  }
  for (const double rate : rates) {
    if (!(rate >= kSmallest && rate <= kLargest)) {
      return BadInput(family.name, " has the rate ", rate,
                      ". Its rates must be positive, from 1e-12 to 1e12.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckValues(const ModelSpec& spec) {
  if (spec.family->general()) {
    RETURN_IF_ERROR(CheckMatrix(spec.num_states, spec.values));
  } else if (!spec.values.empty()) {
    RETURN_IF_ERROR(CheckRates(*spec.family, spec.values));
  }
  if (!spec.root.empty()) RETURN_IF_ERROR(CheckSimplex("+ROOT", spec.root, spec.num_states, true));
  if (spec.frequencies == ModelSpec::Frequencies::kGiven) {
    RETURN_IF_ERROR(CheckSimplex("+F", spec.given_frequencies, spec.num_states, false));
  }
  if (spec.alpha && !(*spec.alpha > 0 && *spec.alpha <= kLargest)) {
    return BadInput("The gamma shape alpha is ", *spec.alpha, ". It must be above 0, up to 1e12.");
  }
  if (spec.pinv && !(*spec.pinv >= 0 && *spec.pinv < 1)) {
    return BadInput("The proportion of invariant sites pinv is ", *spec.pinv,
                    ". It must be at least 0 and below 1.");
  }
  return absl::OkStatus();
}

}  // namespace coppice
