#ifndef CORE_IO_TABLE_H_
#define CORE_IO_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Numbers and cells of TSV and CSV files. Nothing here depends on the locale.
namespace coppice {

// Appends `value` to that many significant digits, without trailing zeros: 0.0123, 1.5e-07, 12,
// NaN, Inf, -Inf. With 17, the shortest text that reads back exactly.
void AppendNumber(double value, int digits, std::string& out);
std::string NumberText(double value, int digits = 7);
// The same into kMaxNumberBytes of memory, all of which it may change. Returns the end of the text.
inline constexpr int kMaxNumberBytes = 32;
char* WriteNumber(double value, int digits, char* out);

// Appends the user's text as one cell, in double quotes if it needs them. Text that a spreadsheet
// would run as a formula gets a leading apostrophe.
void AppendCell(std::string_view text, char separator, std::string& out);

struct TableRow {
  std::vector<std::string> cells;
  int line = 0;
};

// Undoes AppendCell, and trims cells that are not quoted. Leaves out rows without any text.
absl::StatusOr<std::vector<TableRow>> ParseTable(std::string_view text, char separator,
                                                 std::string_view source);

}  // namespace coppice

#endif  // CORE_IO_TABLE_H_
