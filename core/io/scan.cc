#include "core/io/scan.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/alignment/build.h"
#include "core/alignment/message.h"
#include "core/base/numbers.h"
#include "core/base/status.h"

namespace coppice {
namespace {

// A no-break space, a zero-width space and a byte order mark.
constexpr std::string_view kInvisible[] = {"\xC2\xA0", "\xE2\x80\x8B", "\xEF\xBB\xBF"};

size_t LeadingBlank(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<uint8_t>(text[0]) < 0x80) return IsBlank(text[0]) ? 1 : 0;
  for (const std::string_view blank : kInvisible) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

size_t TrailingBlank(std::string_view text) {
  for (const std::string_view blank : kInvisible) {
    if (text.ends_with(blank)) return blank.size();
  }
  return !text.empty() && IsBlank(text.back()) ? 1 : 0;
}

}  // namespace

std::string_view Trim(std::string_view text) {
  while (const size_t blank = LeadingBlank(text)) text.remove_prefix(blank);
  while (const size_t blank = TrailingBlank(text)) text.remove_suffix(blank);
  return text;
}

std::string Lower(std::string_view text) { return absl::AsciiStrToLower(ToAbsl(text)); }

bool StartsWithWord(std::string_view text, std::string_view lower_case_prefix) {
  return absl::StartsWithIgnoreCase(ToAbsl(text), ToAbsl(lower_case_prefix));
}

std::string_view TakeWord(std::string_view& text) {
  while (const size_t blank = LeadingBlank(text)) text.remove_prefix(blank);
  size_t end = 0;
  while (end < text.size() && !IsBlank(text[end])) ++end;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

std::vector<std::string_view> SplitOutside(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\'' && (at == 0 || !absl::ascii_isalnum(text[at - 1]))) {
      if (const size_t end = text.find('\'', at + 1); end != kNotFound) at = end;
    } else if (letter == '{' || letter == '(') {
      ++depth;
    } else if (letter == '}' || letter == ')') {
      --depth;
    } else if (letter == separator && depth <= 0) {
      pieces.push_back(Trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  pieces.push_back(Trim(text.substr(start)));
  return pieces;
}

std::optional<int64_t> WholeNumber(std::string_view text) {
  return text.starts_with('-') ? std::nullopt : Parsed<int64_t>(text);
}

std::optional<double> RealNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<double> value = Parsed<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

bool LineReader::Next(Line& line) {
  while (!rest_.empty()) {
    line = {rest_.substr(0, rest_.find('\n')), number_++};
    rest_.remove_prefix(std::min(rest_.size(), line.text.size() + 1));
    if (!Trim(line.text).empty()) return true;
  }
  return false;
}

Line SkipComments(LineReader& lines) {
  for (Line line; lines.Next(line);) {
    line.text = Trim(line.text);
    if (line.text[0] != '#' && line.text[0] != ';') return line;
  }
  return {};
}

int64_t AppendCells(std::string_view text, std::string& cells) {
  const size_t start = cells.size();
  if (!AnyByte(text, [](int8_t byte) { return byte <= ' '; })) {
    cells += text;
  } else {
    cells.resize(start + text.size());
    char* end = &cells[start];
    for (size_t at = 0; at < text.size();) {
      const size_t blank = static_cast<int8_t>(text[at]) > ' ' ? 0 : LeadingBlank(text.substr(at));
      if (blank == 0) *end++ = text[at];
      at += std::max<size_t>(blank, 1);
    }
    cells.resize(end - cells.data());
  }
  return CountCells(std::string_view(cells).substr(start));
}

absl::Status At(std::string_view source, int64_t line, const absl::Status& status) {
  return status.ok() ? status : BadInput(Place(source, line), status.message());
}

}  // namespace coppice
