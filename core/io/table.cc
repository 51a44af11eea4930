#include "core/io/table.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

// kPowers[4 + e] is 10^e.
constexpr double kPowers[] = {1e-4, 1e-3, 1e-2, 1e-1, 1,   1e1, 1e2,  1e3,
                              1e4,  1e5,  1e6,  1e7,  1e8, 1e9, 1e10, 1e11};

// The eight decimal digits of a number, a byte each, with the first in the lowest byte.
uint64_t EightDigits(uint64_t number) {
  const uint64_t fours = number / 10000 | (number % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
  return tens | (twos - 10 * tens) << 8;
}

void Store(uint64_t digits, char* out) {
  static_assert(std::endian::native == std::endian::little);
  digits |= 0x3030303030303030;
  std::memcpy(out, &digits, sizeof(digits));
}

char* WriteAnyNumber(double value, int digits, char* out) {
  if (!std::isfinite(value)) {
    const std::string_view word = std::isnan(value) ? "NaN" : value > 0 ? "Inf" : "-Inf";
    return std::ranges::copy(word, out).out;
  }
  char* end = out + kMaxNumberBytes;
  if (digits >= 17) return std::to_chars(out, end, value).ptr;
  return std::to_chars(out, end, value, std::chars_format::general, digits).ptr;
}

bool IsFormula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of('\'')));
  return !text.empty() && Contains("=+-@\t\r", text[0]) && !RealNumber(text);
}

// Removes a cell from `text`, but not the separator or line end after it. False if it is unclosed.
bool TakeCell(std::string_view& text, char separator, std::string& cell) {
  const char ends[] = {separator, '\n'};
  const size_t first = text.find_first_not_of(' ');
  if (first != kNotFound && text[first] == '"') {
    text.remove_prefix(first);
    while (text.starts_with('"')) {
      const size_t close = text.find('"', 1);
      if (close == kNotFound) return false;
      cell += text.substr(1, close - 1);
      text.remove_prefix(close + 1);
      if (text.starts_with('"')) cell += '"';
    }
  }
  const std::string_view plain = text.substr(0, text.find_first_of(ends, 0, 2));
  text.remove_prefix(plain.size());
  cell += Trim(plain);
  if (cell.starts_with('\'') && IsFormula(cell)) cell.erase(0, 1);
  return true;
}

}  // namespace

char* WriteNumber(double value, int digits, char* out) {
  // Most numbers are written without an exponent and fit in eight digits: those take a short cut.
  const double size = std::abs(value);
  if (digits > 8 || !(size >= kPowers[0] && size < kPowers[4 + digits])) {
    return WriteAnyNumber(value, digits, out);
  }
  // 1233 / 4096 is just under log10(2).
  int exponent = (static_cast<int>(std::bit_cast<uint64_t>(size) >> 52) - 1023) * 1233 >> 12;
  exponent += size >= kPowers[5 + exponent] ? 1 : 0;
  const double scaled = size * kPowers[3 + digits - exponent];
  const auto rounded = static_cast<int64_t>(scaled + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  const auto whole = static_cast<double>(rounded);
  if (whole >= kPowers[4 + digits] || whole - scaled > 0.499999) {
    return WriteAnyNumber(value, digits, out);  // A carry, or too near a tie to tell.
  }
  const uint64_t figures = EightDigits(rounded) >> 8 * (8 - digits);
  const int count = 8 - std::countl_zero(figures) / 8;
  *out = '-';
  out += value < 0 ? 1 : 0;
  if (exponent < 0) {
    Store(0, out);
    out[1] = '.';
    Store(figures, out + 1 - exponent);
    return out + 1 - exponent + count;
  }
  Store(figures, out);
  if (count <= exponent + 1) return out + exponent + 1;
  out[exponent + 1] = '.';
  Store(figures >> 8 * (exponent + 1), out + exponent + 2);
  return out + count + 1;
}

void AppendNumber(double value, int digits, std::string& out) {
  char text[kMaxNumberBytes];
  out.append(text, WriteNumber(value, digits, text) - text);
}

std::string NumberText(double value, int digits) {
  std::string text;
  AppendNumber(value, digits, text);
  return text;
}

void AppendCell(std::string_view text, char separator, std::string& out) {
  const bool formula = IsFormula(text);
  // R's read.table takes an apostrophe for a quote, and "#" for a comment, unless they are quoted.
  const bool quoted = formula || Contains(text, separator) || Trim(text) != text ||
                      text.find_first_of("\"'#\n\r") != kNotFound;
  if (!quoted) {
    out += text;
    return;
  }
  out += formula ? "\"'" : "\"";
  for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
  out += '"';
}

absl::StatusOr<std::vector<TableRow>> ParseTable(std::string_view text, char separator,
                                                 std::string_view source) {
  std::vector<TableRow> rows;
  for (int line = 1; !text.empty(); ++line) {
    TableRow row{{}, line};
    bool has_text = false;
    for (bool more = true; more;) {
      std::string& cell = row.cells.emplace_back();
      if (!TakeCell(text, separator, cell)) {
        return BadInput(Place(source, line), "a double quote is never closed.");
      }
      line += static_cast<int>(std::ranges::count(cell, '\n'));
      has_text |= !cell.empty();
      more = text.starts_with(separator);
      if (!text.empty()) text.remove_prefix(1);
    }
    if (has_text) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace coppice
