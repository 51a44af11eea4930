#ifndef CORE_IO_SCAN_H_
#define CORE_IO_SCAN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

// Small pieces that the readers share.
namespace coppice {

inline constexpr size_t kNotFound = std::string_view::npos;
inline constexpr std::string_view kBlanks = " \t\n\r\v\f";

inline bool IsBlank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNotFound;
}
inline bool Contains(std::string_view text, char letter) { return text.find(letter) != kNotFound; }

// Without blanks, no-break spaces and byte order marks at either end.
std::string_view Trim(std::string_view text);
std::string Lower(std::string_view text);
bool StartsWithWord(std::string_view text, std::string_view lower_case_prefix);
// Removes the first word from `text`, and returns it.
std::string_view TakeWord(std::string_view& text);
// Splits at each separator that is outside quotes, braces and parentheses, and trims the pieces.
std::vector<std::string_view> SplitOutside(std::string_view text, char separator);

// All of `text` as digits, or as a finite number.
std::optional<int64_t> WholeNumber(std::string_view text);
std::optional<double> RealNumber(std::string_view text);

struct Line {
  std::string_view text;
  int number = 0;
};

// Hands out the lines that are not blank.
class LineReader {
 public:
  explicit LineReader(std::string_view text, int first_number = 1)
      : rest_(text), number_(first_number) {}

  bool Next(Line& line);

 private:
  std::string_view rest_;
  int number_;
};

// The next line that does not start with "#" or ";", trimmed. Empty if there is none.
Line SkipComments(LineReader& lines);

// Appends a piece of a sequence without its blanks, and returns its number of sites.
int64_t AppendCells(std::string_view text, std::string& cells);

// A failure with its place put in front.
absl::Status At(std::string_view source, int64_t line, const absl::Status& status);

}  // namespace coppice

#endif  // CORE_IO_SCAN_H_
