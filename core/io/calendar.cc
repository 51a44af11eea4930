#include "core/io/calendar.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/time/civil_time.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

constexpr std::string_view kMonths[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};

// From 1, or 0 if the word is not a month.
int MonthNamed(std::string_view word) {
  for (int month = 0; month < 12 && word.size() >= 3; ++month) {
    if (kMonths[month].starts_with(word)) return month + 1;
  }
  return 0;
}

bool IsUnknown(std::string_view field) { return field == "xx" || field == "??" || field == "00"; }

// The year, month and day in the order written and in lower case, without any time of day. Empty if
// the text is not made of those.
std::vector<std::string> Fields(std::string_view text) {
  if (const size_t colon = text.find(':'); colon != kNotFound) {
    text = text.substr(0, text.find_last_of("T ", colon));
  }
  std::vector<std::string> fields;
  const std::string spaced =
      absl::StrReplaceAll(Lower(text), {{"-", " "}, {"/", " "}, {".", " "}, {",", " "}});
  for (std::string_view rest = spaced; !Trim(rest).empty();) {
    std::string_view field = TakeWord(rest);
    for (const char* suffix : {"st", "nd", "rd", "th"}) {
      if (absl::ascii_isdigit(field[0]) && field.ends_with(suffix)) field.remove_suffix(2);
    }
    const bool valid =
        MonthNamed(field) > 0 || IsUnknown(field) || (field.size() <= 4 && WholeNumber(field));
    if (!valid || fields.size() == 3) return {};
    fields.emplace_back(field);
  }
  if (fields.size() < 2) fields.clear();
  return fields;
}

int Number(std::string_view field) { return static_cast<int>(WholeNumber(field).value_or(0)); }
bool IsYear(std::string_view field) { return field.size() == 4 && WholeNumber(field); }

// The start of a day, plus a fraction of it, in years.
double Years(absl::CivilDay day, double fraction) {
  const absl::CivilDay first(day.year()), next(day.year() + 1);
  return static_cast<double>(day.year()) +
         (static_cast<double>(day - first) + fraction) / static_cast<double>(next - first);
}

absl::StatusOr<DateValue> CalendarDate(std::string_view text, std::vector<std::string> fields,
                                       DayOrder order) {
  if (!IsYear(fields[0])) {
    if (!IsYear(fields.back())) {
      return BadInput(Quoted(text), " has no year of four digits, and two-digit years are never ",
                      "guessed. Write dates as 2014-03-09.");
    }
    if (fields.size() == 3 && MonthNamed(fields[0]) == 0) {
      if (DayOrderOf(text) != DayOrder::kUnknown) order = DayOrderOf(text);
      if (MonthNamed(fields[1]) > 0 || fields[0] == fields[1]) order = DayOrder::kDayFirst;
      if (order == DayOrder::kUnknown) {
        return BadInput(Quoted(text), " is ambiguous: the day or the month could come first. ",
                        "Write dates as 2014-03-09.");
      }
      if (order == DayOrder::kDayFirst) std::swap(fields[0], fields[1]);
    }
    std::rotate(fields.begin(), fields.end() - 1, fields.end());
  }
  fields.resize(3, "xx");
  const int year = Number(fields[0]), day = Number(fields[2]);
  const int month = std::max(MonthNamed(fields[1]), Number(fields[1]));
  if (IsUnknown(fields[1]) && IsUnknown(fields[2]))
    return DateValue{{year + 0.0, year + 1.0}, true};
  const absl::CivilDay date(year, month, IsUnknown(fields[2]) ? 1 : day);
  if (date.year() != year || date.month() != month) {
    return BadInput(Quoted(text), " is not a day or a month of the calendar. Write a date as ",
                    "2014-03-09, and a range of years as 2001:2003.");
  }
  if (!IsUnknown(fields[2])) return DateValue{{Years(date, 0.5), Years(date, 0.5)}, true};
  return DateValue{{Years(date, 0), Years(absl::CivilDay(year, month + 1), 0)}, true};
}

// With a decimal comma, as spreadsheets in much of the world write.
std::optional<double> CommaNumber(std::string_view text) {
  return RealNumber(absl::StrReplaceAll(ToAbsl(text), {{",", "."}}));
}

absl::StatusOr<DateValue> OneDate(std::string_view text, DayOrder order) {
  if (const std::optional<double> number = CommaNumber(text)) {
    const size_t comma = text.find(',');
    if (comma != kNotFound && comma <= 3 && text.size() == comma + 4 && text[0] != '0') {
      return BadInput(Quoted(text), " is ambiguous: the comma could mark thousands or decimals. ",
                      "Write the number without it.");
    }
    return DateValue{{*number, *number}, false};
  }
  if (Contains(text, ',') && Contains(text, '.') &&
      text.find_first_not_of("0123456789,.") == kNotFound) {
    return BadInput(Quoted(text), " has a mark for thousands. Write the number without it.");
  }
  std::vector<std::string> fields = Fields(text);
  if (!fields.empty()) return CalendarDate(text, std::move(fields), order);
  return BadInput(Quoted(text),
                  " is not a date. Write 2014.19, 2014-03-09, 2014-03, 2014-XX-XX or ",
                  "a range such as 2001:2003.");
}

// The two ends of "a:b", "[a,b]" or LSD's "b(a,b)"; otherwise the text alone.
std::vector<std::string_view> Ends(std::string_view text) {
  if (text.starts_with("b(")) text.remove_prefix(1);
  if (text.size() > 2 && Contains("[(", text[0]) && Contains("])", text.back())) {
    text = text.substr(1, text.size() - 2);
    return SplitOutside(text, Contains(text, ':') ? ':' : ',');
  }
  const size_t colon = text.find(':');
  const size_t before_hour = text.find_last_of("T ", colon);
  const bool has_time = colon != kNotFound && before_hour != kNotFound && colon - before_hour > 1 &&
                        colon - before_hour <= 3 && Fields(text).size() == 3;
  return has_time ? std::vector{text} : SplitOutside(text, ':');
}

}  // namespace

DayOrder DayOrderOf(std::string_view text) {
  const std::vector<std::string> fields = Fields(text);
  if (fields.size() != 3 || IsYear(fields[0]) ||
      MonthNamed(fields[0]) + MonthNamed(fields[1]) > 0) {
    return DayOrder::kUnknown;
  }
  if (Number(fields[0]) > 12) return DayOrder::kDayFirst;
  return Number(fields[1]) > 12 ? DayOrder::kMonthFirst : DayOrder::kUnknown;
}

absl::StatusOr<DateValue> ParseDateValue(std::string_view text, DayOrder order) {
  // A minus sign or an en dash is a hyphen.
  const std::string plain =
      absl::StrReplaceAll(ToAbsl(Trim(text)), {{"\xE2\x88\x92", "-"}, {"\xE2\x80\x93", "-"}});
  const std::vector<std::string_view> ends = Ends(plain);
  if (ends.size() != 2) return OneDate(plain, order);
  ASSIGN_OR_RETURN(const DateValue low, OneDate(ends[0], order));
  ASSIGN_OR_RETURN(const DateValue high, OneDate(ends[1], order));
  if (high.range.high < low.range.low)
    return BadInput("the range ", Quoted(text), " runs backwards.");
  return DateValue{{low.range.low, high.range.high}, low.calendar || high.calendar};
}

bool LooksLikeDate(std::string_view text) {
  return CommaNumber(text) || !Fields(text).empty() ||
         ParseDateValue(text, DayOrder::kDayFirst).ok();
}

absl::StatusOr<DateRange> ParseDate(std::string_view text) {
  ASSIGN_OR_RETURN(const DateValue value, ParseDateValue(text, DayOrder::kUnknown));
  return value.range;
}

std::string IsoDate(double year) {
  if (!(std::abs(year) < 1e15)) return Concat(year);
  const auto whole = static_cast<int64_t>(std::floor(year));
  const absl::CivilDay first(whole);
  const auto days = static_cast<double>(absl::CivilDay(whole + 1) - first);
  // The start of a day must not round down into the day before.
  const absl::CivilDay day = first + static_cast<int64_t>((year - std::floor(year)) * days + 1e-6);
  return Concat(day.year(), "-", absl::Dec(day.month(), absl::kZeroPad2), "-",
                absl::Dec(day.day(), absl::kZeroPad2));
}

}  // namespace coppice
