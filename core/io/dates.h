#ifndef CORE_IO_DATES_H_
#define CORE_IO_DATES_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Tip dates: a DateTable is what some source says, and ResolveDates makes numbers of it.
namespace coppice {

struct DateTable {
  struct Entry {
    std::string label, text;
    int line = 0;
  };

  std::string source;  // For messages.
  bool ages = false;   // Whether values are times before the present, not points in time.
  std::vector<Entry> entries;
  // Rows that were taken for titles or comments. One counts if it names a taxon that has no entry.
  std::vector<Entry> skipped = {};
};

// A point if the two are equal.
struct DateRange {
  bool operator==(const DateRange&) const = default;
  double low = 0, high = 0;
};

// A CSV or TSV as a spreadsheet saves it, with or without a header, or a name and a date on each
// line. Of several columns, the header picks the name and the date.
absl::StatusOr<DateTable> ParseDateTable(std::string_view text, std::string_view source,
                                         bool ages = false);

// The first group of an ECMAScript `regex`, or all of its match. Without one, the date that ends
// each name, after "_", "|", "/", "@" or a space.
absl::StatusOr<DateTable> DatesFromNames(std::span<const std::string> taxa,
                                         std::string_view regex = {});

// A number is a point. 2014-03-09 is the middle of that day, in years. 2014-03, 2014-XX-XX,
// 2001:2003.5 and [2001,2003.5] are ranges. The message does not name a place.
absl::StatusOr<DateRange> ParseDate(std::string_view text);

struct DateOptions {
  // Added to each number. Without it, dates from names that all have two digits are refused.
  std::optional<double> offset;
  // Deleted taxa, whose entries are passed over.
  std::span<const std::string> dropped;
};

// A date, or an age if `table.ages`, for each taxon. An entry that is ambiguous, missing, in
// conflict with another or matches no taxon is named in the error.
absl::StatusOr<std::vector<DateRange>> ResolveDates(const DateTable& table,
                                                    std::span<const std::string> taxa,
                                                    const DateOptions& options = {});

// The day that holds a decimal year, as 2014-03-09.
std::string IsoDate(double year);

// The source of DatesFromNames' tables.
inline constexpr std::string_view kNamesSource = "the names";

}  // namespace coppice

#endif  // CORE_IO_DATES_H_
