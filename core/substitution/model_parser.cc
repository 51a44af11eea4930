// Reads model strings.

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/substitution/families.h"
#include "core/substitution/model_checks.h"
#include "core/substitution/model_spec.h"

namespace coppice {
namespace {

constexpr int kMaxCategories = 32;
constexpr size_t kMaxEchoed = 80;
constexpr std::string_view kQuoteIt = " Put the model in single quotes.";

// What stands between two plus signs.
struct Term {
  std::string name;                       // In capitals.
  std::vector<std::vector<double>> rows;  // In its braces.
};

// Splits at the plus signs outside braces.
std::vector<std::string> SplitTerms(std::string_view text) {
  std::vector<std::string> terms(1);
  bool open = false;
  for (const char letter : text) {
    open = letter == '{' || (open && letter != '}');
    if (letter == '+' && !open) {
      terms.emplace_back();
    } else {
      terms.back() += letter;
    }
  }
  return terms;
}

absl::StatusOr<Term> ReadTerm(const std::string& padded) {
  const std::string text(absl::StripAsciiWhitespace(padded));
  const size_t open = text.find('{'), close = text.find('}');
  Term term;
  term.name = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(text.substr(0, open)));
  if (term.name.empty()) return BadInput("A name is missing before or after a plus sign or brace.");
  if (open == std::string::npos) return term;
  if (close == std::string::npos) {
    return BadInput("The brace after ", term.name,
                    " is never closed. A shell ends a command at an unquoted semicolon.", kQuoteIt);
  }
  if (close + 1 != text.size()) {
    return BadInput("A plus sign is missing after the braces of ", term.name, ".");
  }
  const std::string inside = text.substr(open + 1, close - open - 1);
  for (const absl::string_view row : absl::StrSplit(inside, ';', absl::SkipWhitespace())) {
    term.rows.emplace_back();
    for (const absl::string_view word : absl::StrSplit(row, absl::ByAnyChar(",/"))) {
      const std::optional<double> value = FiniteNumber(ToStd(word));
      if (!value) {
        return BadInput("\"", word.substr(0, kMaxEchoed), "\" in the braces of ", term.name,
                        " is not a number. Give numbers with commas between.");
      }
      term.rows.back().push_back(*value);
    }
  }
  if (term.rows.empty()) {
    return BadInput("The braces of ", term.name, " are empty. Leave them out to sample.");
  }
  if (term.rows.size() > 1 && term.name != "Q") {
    return BadInput("Only Q has rows. Use commas in the braces of ", term.name, ".");
  }
  return term;
}

// If `term` is what a shell leaves of `NAME{a,b}`, such as NAME followed by a, the length of NAME.
size_t GluedNameSize(std::string_view term, bool first) {
  for (size_t size = 1; size < std::min<size_t>(term.size(), 8); ++size) {
    const std::string name = absl::AsciiStrToUpper(ToAbsl(term.substr(0, size)));
    const Family* family = FindFamily(name);
    const bool takes_list =
        first ? family != nullptr && family->num_rates() > 1 : name == "F" || name == "ROOT";
    if (takes_list && FiniteNumber(term.substr(size))) return size;
  }
  return 0;
}

absl::Status Expanded() {
  return BadInput("It looks as if the shell has expanded its braces.", kQuoteIt);
}

absl::Status ReadMatrix(const Term& term, ModelSpec& spec) {
  if (term.rows.size() < 2 || term.rows.size() > kMaxStates) {
    return BadInput("Q needs from 2 to ", kMaxStates,
                    " rows in braces, with semicolons between, as in 'Q{-1,1;2,-2}'.");
  }
  spec.num_states = static_cast<int>(term.rows.size());
  for (int i = 0; i < spec.num_states; ++i) {
    if (term.rows[i].size() != term.rows.size()) {
      return BadInput("Q must be square, but it has ", term.rows.size(), " rows and row ", i + 1,
                      " has ", term.rows[i].size(), " values.");
    }
    spec.values.insert(spec.values.end(), term.rows[i].begin(), term.rows[i].end());
  }
  return absl::OkStatus();
}

absl::Status ReadFamily(const Term& term, ModelSpec& spec) {
  spec.ordered = term.name == "ORDERED";
  spec.family = FindFamily(spec.ordered ? "MK" : std::string_view(term.name));
  if (spec.family == nullptr) {
    if (GluedNameSize(term.name, true) > 0) return Expanded();
    std::vector<std::string> names;
    for (const Family& family : Families()) names.emplace_back(family.name);
    return BadInput("There is no model called ", term.name.substr(0, kMaxEchoed),
                    ". The models are ", absl::StrJoin(names, ", "), " and ORDERED.");
  }
  if (spec.family->general()) return ReadMatrix(term, spec);
  spec.num_states = spec.family->num_states;
  if (term.rows.empty()) return absl::OkStatus();
  spec.values = term.rows[0];
  if (spec.num_states == 0) {
    const double states = spec.values[0];
    if (spec.values.size() != 1 || states < 2 || states > kMaxStates ||
        states != std::floor(states)) {
      return BadInput("MK takes its number of states, from 2 to ", kMaxStates, ", as in 'MK{3}'.");
    }
    spec.num_states = static_cast<int>(states);
    spec.values.clear();
  } else if (spec.family->num_rates() == 5 && spec.values.size() == 6 && spec.values[5] > 0) {
    // Other programs print all six rates.
    for (int i = 0; i < 5; ++i) spec.values[i] /= spec.values[5];
    spec.values.pop_back();
  }
  return absl::OkStatus();
}

absl::Status ReadFrequencies(const Term& term, ModelSpec& spec) {
  using enum ModelSpec::Frequencies;
  if (spec.frequencies != kOfFamily) return BadInput("The frequencies are given twice.");
  if (spec.family->general()) {
    return BadInput("Q sets its own frequencies. Use +ROOT{...} for those at the root.");
  }
  // IQ-TREE silently ignores frequencies here, so neither reading would be safe.
  for (const Family& twin : Families()) {
    const Family& own = *spec.family;
    if (term.name != "FQ" && !own.free_frequencies && twin.free_frequencies &&
        twin.type == own.type && twin.num_states == own.num_states && twin.classes == own.classes) {
      return BadInput(own.name, " has equal frequencies. With others it is called ", twin.name,
                      ".");
    }
  }
  if (term.rows.empty()) {
    if (term.name == "FU") return BadInput("+FU needs its frequencies in braces.");
    spec.frequencies = term.name == "FQ" ? kEqual : term.name == "FO" ? kSampled : kCounted;
    return absl::OkStatus();
  }
  if (term.name != "F" && term.name != "FU") {
    return BadInput("+", term.name, " takes no values. Fix the frequencies with +F{...}.");
  }
  spec.frequencies = kGiven;
  spec.given_frequencies = term.rows[0];
  return absl::OkStatus();
}

absl::Status ReadOne(const Term& term, std::optional<double>& value) {
  if (term.rows.empty()) return absl::OkStatus();
  if (term.rows[0].size() != 1) return BadInput("+", term.name, " takes one value in braces.");
  value = term.rows[0][0];
  return absl::OkStatus();
}

absl::Status ReadModifier(const Term& term, ModelSpec& spec) {
  const std::string& name = term.name;
  const auto twice = [&] { return BadInput("+", name, " is given twice."); };
  if (name == "F" || name == "FO" || name == "FQ" || name == "FU") {
    return ReadFrequencies(term, spec);
  }
  if (name == "I") {
    if (std::exchange(spec.invariant, true)) return twice();
    return ReadOne(term, spec.pinv);
  }
  if (name == "ASC") {
    if (std::exchange(spec.ascertainment, true)) return twice();
    return term.rows.empty() ? absl::OkStatus() : BadInput("+ASC takes no values.");
  }
  if (name == "ROOT") {
    if (!spec.root.empty()) return twice();
    if (term.rows.empty()) return BadInput("+ROOT needs a probability for each state in braces.");
    spec.root = term.rows[0];
    return absl::OkStatus();
  }
  if (int count = 4; name[0] == 'G' && (name == "G" || absl::SimpleAtoi(name.substr(1), &count))) {
    if (std::exchange(spec.gamma_categories, count) > 0) return twice();
    if (count < 2 || count > kMaxCategories) {
      return BadInput("+G takes from 2 to ", kMaxCategories, " rate categories, not ", count, ".");
    }
    return ReadOne(term, spec.alpha);
  }
  if (GluedNameSize(name, false) > 0) return Expanded();
  return BadInput("There is no modifier +", name.substr(0, kMaxEchoed),
                  ". The modifiers are +F, +FO, +FQ, +G, +I, +ASC and +ROOT.");
}

absl::StatusOr<ModelSpec> Read(std::string_view text) {
  const std::vector<std::string> words =
      absl::StrSplit(ToAbsl(text), absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
  if (words.empty()) return BadInput("It is empty. Give a model such as GTR+G4.");
  if (UnexpandedModel(words)) return Expanded();
  ModelSpec spec;
  for (const std::string& piece : SplitTerms(text)) {
    ASSIGN_OR_RETURN(const Term term, ReadTerm(piece));
    RETURN_IF_ERROR(spec.family == nullptr ? ReadFamily(term, spec) : ReadModifier(term, spec));
  }
  if (spec.ascertainment && spec.invariant) {
    return BadInput("+ASC says that no constant site could be seen, and +I that some sites cannot ",
                    "vary. Drop one of them.");
  }
  if (spec.groups_by_states() && !(spec.root.empty() && spec.given_frequencies.empty())) {
    return BadInput("With values for its states, MK needs their number, as in 'MK{3}'.");
  }
  RETURN_IF_ERROR(CheckValues(spec));
  return spec;
}

}  // namespace

absl::StatusOr<ModelSpec> ModelSpec::Parse(std::string_view text) {
  absl::StatusOr<ModelSpec> spec = Read(text);
  if (spec.ok()) return spec;
  return BadInput("Model \"", text.substr(0, kMaxEchoed), text.size() > kMaxEchoed ? "..." : "",
                  "\": ", spec.status().message());
}

absl::StatusOr<ModelSpec> ModelSpec::FromMatrix(int num_states, std::span<const double> q,
                                                std::span<const double> root) {
  if (num_states < 2 || num_states > kMaxStates ||
      std::ssize(q) != int64_t{num_states} * num_states) {
    return BadInput("Q must be a square matrix with from 2 to ", kMaxStates, " rows.");
  }
  ModelSpec spec;
  spec.family = FindFamily("Q");
  spec.num_states = num_states;
  spec.values.assign(q.begin(), q.end());
  spec.root.assign(root.begin(), root.end());
  RETURN_IF_ERROR(CheckValues(spec));
  return spec;
}

// The words are the product of the lists, in which the last list varies fastest.
std::optional<std::string> UnexpandedModel(std::span<const std::string> words) {
  if (words.size() < 2) return std::nullopt;
  std::vector<std::string> terms = SplitTerms(words[0]);
  std::vector<size_t> glued(terms.size());
  for (size_t t = 0; t < terms.size(); ++t) glued[t] = GluedNameSize(terms[t], t == 0);
  std::vector<std::vector<std::string>> product;
  for (const std::string& word : words) {
    std::vector<std::string> own = SplitTerms(word);
    bool alike = own.size() == terms.size();
    for (size_t t = 0; alike && t < terms.size(); ++t) {
      alike = glued[t] > 0 ? GluedNameSize(own[t], t == 0) == glued[t] : own[t] == terms[t];
    }
    if (!alike) break;
    product.push_back(std::move(own));
  }
  if (product.size() < 2) return std::nullopt;
  // GTR2 is a model of its own, unless the other words show that the 2 was in a list.
  const auto same_family = [&](const auto& word) { return word[0] == terms[0]; };
  if (FindFamily(terms[0]) != nullptr && std::ranges::all_of(product, same_family)) glued[0] = 0;
  if (std::ranges::max(glued) == 0) return std::nullopt;
  size_t stride = product.size();
  for (size_t t = 0; t < terms.size(); ++t) {
    if (glued[t] == 0) continue;
    const std::string name = terms[t].substr(0, glued[t]);
    size_t count = stride;
    if (t == 0 && std::ranges::count(glued, size_t{0}) + 1 < std::ssize(glued)) {
      count = std::min<size_t>(stride, FindFamily(name)->num_rates());
    }
    stride /= count;
    terms[t] = name;
    for (size_t i = 0; i < count; ++i) {
      terms[t] += (i == 0 ? "{" : ",") + product[i * stride][t].substr(glued[t]);
    }
    terms[t] += "}";
  }
  return absl::StrJoin(terms, "+");
}

}  // namespace coppice
