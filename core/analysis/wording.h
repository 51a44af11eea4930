#ifndef CORE_ANALYSIS_WORDING_H_
#define CORE_ANALYSIS_WORDING_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

// Pieces of the services' messages, and of the options that they read.
namespace coppice {

// "1 site", "2 sites".
std::string Counted(int64_t count, std::string_view one, std::string_view many = {});
// "a, b and c", or "a, b, c and 12 more".
std::string Listed(std::span<const std::string> items, size_t most = 12);
// The same for some of the taxa, in quotes.
std::string ListedTaxa(std::span<const int> members, std::span<const std::string> taxa);
// Ranges of sites, cut short if there are many.
std::string ListedSites(std::span<const int> sites);

// A name, a value that is cut short if long, and a remark, in columns.
std::string DescriptionLine(std::string_view name, std::string_view value,
                            std::string_view remark = {});

// The status with `place` and a colon before its message.
absl::Status At(std::string_view place, const absl::Status& status);

// The text between commas, trimmed, without empty items.
std::vector<std::string> CommaSeparated(std::string_view text);

// NAME=VALUE, split at the last "=" outside brackets. The name is empty if there is no "=".
struct Assignment {
  std::string name, value;
};
Assignment SplitAssignment(std::string_view text);

}  // namespace coppice

#endif  // CORE_ANALYSIS_WORDING_H_
