#include "core/analysis/wording.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/alignment/message.h"
#include "core/base/text.h"
#include "core/io/sites.h"

namespace coppice {
namespace {

std::string Trimmed(std::string_view text) {
  return std::string(absl::StripAsciiWhitespace(ToAbsl(text)));
}

}  // namespace

std::string Counted(int64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return Concat("1 ", one);
  return many.empty() ? Concat(count, " ", one, "s") : Concat(count, " ", many);
}

std::string Listed(std::span<const std::string> items, size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(items.size(), most); ++i) {
    text += Concat(i == 0 ? "" : i + 1 == items.size() ? " and " : ", ", items[i]);
  }
  return items.size() > most ? Concat(text, " and ", items.size() - most, " more") : text;
}

std::string ListedTaxa(std::span<const int> members, std::span<const std::string> taxa) {
  std::vector<std::string> names;
  for (const int taxon : members) names.push_back(Quoted(taxa[taxon]));
  return Listed(names);
}

std::string ListedSites(std::span<const int> sites) {
  constexpr size_t kMostBytes = 400;
  const std::string text = SitesText(sites);
  return text.size() <= kMostBytes ? text : text.substr(0, text.rfind(' ', kMostBytes)) + " ...";
}

std::string DescriptionLine(std::string_view name, std::string_view value,
                            std::string_view remark) {
  constexpr size_t kColumn = 24, kLongest = 400;
  return Concat(name, std::string(kColumn - std::min(name.size(), kColumn - 1), ' '),
                value.size() > kLongest
                    ? Concat(value.substr(0, value.find_last_of(" ,", kLongest)), " ...")
                    : Concat(value),
                remark.empty() ? "" : Concat("  [", remark, "]"), "\n");
}

absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok() || place.empty()) return status;
  return {status.code(), Concat(place, ": ", status.message())};
}

std::vector<std::string> CommaSeparated(std::string_view text) {
  std::vector<std::string> items;
  for (const absl::string_view item : absl::StrSplit(ToAbsl(text), ',', absl::SkipWhitespace())) {
    items.push_back(Trimmed(ToStd(item)));
  }
  return items;
}

Assignment SplitAssignment(std::string_view text) {
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    if (text[i] == ')' || text[i] == '}') ++depth;
    if (text[i] == '(' || text[i] == '{') --depth;
    if (text[i] == '=' && depth <= 0)
      return {Trimmed(text.substr(0, i)), Trimmed(text.substr(i + 1))};
  }
  return {"", Trimmed(text)};
}

}  // namespace coppice
