#ifndef CORE_ANALYSIS_OPTIONS_H_
#define CORE_ANALYSIS_OPTIONS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/base/numbers.h"

namespace coppice {

// A row of a service's table of options, from which both fronts take names, help and defaults.
struct Option {
  enum class Type : uint8_t {
    kFlag,      // "true" or "false".
    kCount,     // A whole number from 1.
    kSeed,      // A whole number from 0 to 2^64 - 1.
    kNumber,    // Finite.
    kPositive,  // Finite and above 0.
    kChoice,    // One of the words of `value_name`, which are separated by "|".
    kText,
    kList,  // Text that may be given many times.
  };

  std::string_view name;  // "start-tree", which is start_tree in R.
  Type type = Type::kText;
  std::string_view value_name = {};
  std::string_view help = {};
  std::string_view default_value = {};  // Empty if there is none, or if it depends on the data.
  char letter = 0;
  std::string_view group = "Options";
};

using OptionTable = std::span<const Option>;

// The values of a table's options, checked against their types. A name that is not in the table
// reads as an option that was not given.
class Options {
 public:
  Options() = default;
  // `table` must outlive every call of Set.
  explicit Options(OptionTable table);

  // Replaces a value or adds to a list. `_` in a name stands for `-`.
  absl::Status Set(std::string_view name, std::string_view value);
  absl::Status Set(std::string_view name, double value);
  // Back to having no value.
  void Clear(std::string_view name);

  bool Given(std::string_view name) const;
  // The value or the default; else empty, zero or false.
  const std::string& Text(std::string_view name) const;
  const std::vector<std::string>& List(std::string_view name) const;
  double Number(std::string_view name) const;
  int Count(std::string_view name) const { return static_cast<int>(Number(name)); }
  bool Flag(std::string_view name) const { return Text(name) == "true"; }

  // --seed, or a new one from the system at each call.
  uint64_t Seed() const;
  // --threads, or the cores that are available.
  int Threads() const;

  void Fields(auto& archive) { archive(entries_); }

 private:
  struct Entry {
    void Fields(auto& archive) { archive(name, values, given); }
    std::string name;
    std::vector<std::string> values;
    bool given = false;
  };
  const Entry& Find(std::string_view name) const;

  OptionTable table_;
  std::vector<Entry> entries_;
};

// Rows that several tables share.
inline constexpr Option kSeedOption = {
    "seed", Option::Type::kSeed, "N", "Seed that fixes every result (default: drawn and recorded)"};
inline constexpr Option kThreadsOption = {
    "threads", Option::Type::kCount, "N", "Threads; they change no result (default: all cores)", "",
    'T'};
inline constexpr Option kForceOption = {"force", Option::Type::kFlag, "",
                                        "Replace earlier results of the same name"};

OptionTable RunOptions();
OptionTable ResumeOptions();
OptionTable EvidenceOptions();
OptionTable LoglikOptions();
OptionTable CheckOptions();

}  // namespace coppice

#endif  // CORE_ANALYSIS_OPTIONS_H_
