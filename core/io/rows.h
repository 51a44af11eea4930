#ifndef CORE_IO_ROWS_H_
#define CORE_IO_ROWS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/build.h"

// The named sequences of the formats that hold nothing else.
namespace coppice {

absl::StatusOr<std::vector<TextRow>> FastaRows(std::string_view text, std::string_view source);
absl::StatusOr<std::vector<TextRow>> ClustalRows(std::string_view text, std::string_view source);

// Every way in which the text can be PHYLIP with the sizes in its first line: sequential or
// interleaved, with names that end at a space, at two spaces or after ten letters. At least one.
absl::StatusOr<std::vector<std::vector<TextRow>>> PhylipReadings(std::string_view text,
                                                                 std::string_view source);

}  // namespace coppice

#endif  // CORE_IO_ROWS_H_
