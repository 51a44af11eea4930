#include <regex>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/calendar.h"
#include "core/io/dates.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

// std::regex recurses on the pattern and on the text.
constexpr size_t kMaxRegexBytes = 200;

// What follows the last separator, or the last three fields of "x/2014/03/09". Empty if no date.
std::string_view FinalDate(std::string_view name) {
  const std::string_view field = name.substr(name.find_last_of("_|@ \t") + 1);
  for (const size_t length : {10, 7}) {
    const std::string_view end = field.substr(field.size() - std::min(length, field.size()));
    const bool apart =
        end.size() == field.size() || Contains("/-.", field[field.size() - end.size() - 1]);
    if (apart && end.size() == length && end[4] == (length == 10 ? end[7] : '-') &&
        !RealNumber(end) && ParseDate(end).ok()) {
      return end;
    }
  }
  if (field.size() < name.size() && LooksLikeDate(field)) return field;
  const std::string_view last = field.substr(field.rfind('/') + 1);
  return last.size() < name.size() && LooksLikeDate(last) ? last : "";
}

// The same, but "x_2014_03_09" gives its day.
std::string DateInName(std::string_view name) {
  if (name.size() > 11 && !absl::ascii_isdigit(name[name.size() - 11])) {
    std::string day(name.substr(name.size() - 10));
    if (std::exchange(day[4], '-') == '_' && std::exchange(day[7], '-') == '_' &&
        ParseDate(day).ok())
      return day;
  }
  return std::string(FinalDate(name));
}

}  // namespace

absl::StatusOr<DateTable> DatesFromNames(std::span<const std::string> taxa,
                                         std::string_view regex) {
  DateTable table{std::string(kNamesSource), false, {}};
  if (regex.empty()) {
    for (const std::string& name : taxa) {
      table.entries.push_back({name, DateInName(name), 0});
      if (!table.entries.back().text.empty()) continue;
      return BadInput("The name ", Quoted(name),
                      " does not end in a date, as \"Lima7_2014-03-09\" ",
                      "does. Say where the date is with --date-regex, or give a file to --dates.");
    }
    return table;
  }
  if (regex.size() > kMaxRegexBytes) {
    return BadInput("--date-regex is over the limit of ", kMaxRegexBytes, " bytes.");
  }
  try {
    const std::regex pattern(regex.begin(), regex.end());
    for (const std::string& name : taxa) {
      std::smatch match;
      if (!std::regex_search(name, match, pattern)) {
        return BadInput("The name ", Quoted(name), " does not match --date-regex ", Quoted(regex),
                        ".");
      }
      table.entries.push_back({name, match.str(match.size() > 1 ? 1 : 0), 0});
    }
  } catch (const std::regex_error& error) {
    return BadInput("--date-regex ", Quoted(regex), " is not a regular expression: ", error.what());
  }
  return table;
}

}  // namespace coppice
