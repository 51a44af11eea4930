#include "core/analysis/options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/base/thread_pool.h"

namespace coppice {
namespace {

constexpr int kMaxThreads = 1024;

// The value as it is stored, if it has the option's type.
absl::StatusOr<std::string> Checked(const Option& option, std::string_view value) {
  const auto needs = [&](std::string_view what) {
    return BadInput("--", option.name, " needs ", what, ", not \"", value, "\".");
  };
  std::string word = absl::AsciiStrToLower(absl::StripAsciiWhitespace(ToAbsl(value)));
  const double number = Parsed<double>(word).value_or(std::numeric_limits<double>::quiet_NaN());
  switch (option.type) {
    case Option::Type::kFlag:
      if (word != "true" && word != "false") return needs("true or false");
      return word;
    case Option::Type::kCount:
      if (!(number >= 1 && number <= 2e9) || number != std::floor(number)) {
        return needs("a whole number from 1 to 2000000000");
      }
      return word;
    case Option::Type::kSeed:
      if (!Parsed<uint64_t>(word)) return needs("a whole number from 0 to 2^64 - 1");
      return word;
    case Option::Type::kNumber:
      if (!std::isfinite(number)) return needs("a number");
      return word;
    case Option::Type::kPositive:
      if (!std::isfinite(number) || number <= 0) return needs("a number above 0");
      return word;
    case Option::Type::kChoice:
      for (const absl::string_view choice : absl::StrSplit(ToAbsl(option.value_name), '|')) {
        if (choice == word) return word;
      }
      return needs("one of " + absl::StrReplaceAll(ToAbsl(option.value_name), {{"|", ", "}}));
    case Option::Type::kText:
    case Option::Type::kList:
      if (word.empty()) return needs("a value");
      break;
  }
  return std::string(value);
}

}  // namespace

Options::Options(OptionTable table) : table_(table) {
  for (const Option& option : table) {
    Entry& entry = entries_.emplace_back();
    entry.name = option.name;
    if (!option.default_value.empty()) entry.values.emplace_back(option.default_value);
  }
}

absl::Status Options::Set(std::string_view name, std::string_view value) {
  const std::string dashed = absl::StrReplaceAll(ToAbsl(name), {{"_", "-"}});
  const auto option = std::ranges::find(table_, dashed, &Option::name);
  if (option == table_.end()) return BadInput("There is no option --", dashed, " here.");
  ASSIGN_OR_RETURN(std::string checked, Checked(*option, value));
  Entry& entry = entries_[option - table_.begin()];
  if (option->type != Option::Type::kList || !entry.given) entry.values.clear();
  entry.values.push_back(std::move(checked));
  entry.given = true;
  return absl::OkStatus();
}

absl::Status Options::Set(std::string_view name, double value) {
  return Set(name, ExactText(value));
}

void Options::Clear(std::string_view name) {
  for (Entry& entry : entries_) {
    if (entry.name == name) entry = {.name = entry.name, .values = {}};
  }
}

const Options::Entry& Options::Find(std::string_view name) const {
  static const Entry absent;
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  return entry == entries_.end() ? absent : *entry;
}

bool Options::Given(std::string_view name) const { return Find(name).given; }

const std::vector<std::string>& Options::List(std::string_view name) const {
  return Find(name).values;
}

const std::string& Options::Text(std::string_view name) const {
  static const std::string none;
  const std::vector<std::string>& values = List(name);
  return values.empty() ? none : values.back();
}

double Options::Number(std::string_view name) const {
  return Parsed<double>(Text(name)).value_or(0);
}

uint64_t Options::Seed() const {
  if (const auto seed = Parsed<uint64_t>(Text("seed"))) return *seed;
  return std::random_device()() >> 1;  // Small enough for an integer in R.
}

int Options::Threads() const {
  return Given("threads") ? std::min(Count("threads"), kMaxThreads) : AvailableThreads();
}

}  // namespace coppice
