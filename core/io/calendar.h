#ifndef CORE_IO_CALENDAR_H_
#define CORE_IO_CALENDAR_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/io/dates.h"

// The ways in which people write one date.
namespace coppice {

// How to read 01/02/2014.
enum class DayOrder : uint8_t { kUnknown, kDayFirst, kMonthFirst };

// The order that a date such as 25/02/2014 shows.
DayOrder DayOrderOf(std::string_view text);

struct DateValue {
  DateRange range;
  bool calendar = false;  // False for numbers, which may be in any unit.
};

// As ParseDate, which also reads 9 Mar 2014, March 2014 and a decimal comma.
absl::StatusOr<DateValue> ParseDateValue(std::string_view text, DayOrder order);

// Whether the text is meant as a date or a number, though it may be an ambiguous or impossible one.
bool LooksLikeDate(std::string_view text);

}  // namespace coppice

#endif  // CORE_IO_CALENDAR_H_
