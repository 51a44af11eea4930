#ifndef CORE_BASE_NUMBERS_H_
#define CORE_BASE_NUMBERS_H_

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/numbers.h"
#include "core/base/text.h"

// Numbers as text, in any locale.
namespace coppice {

// The shortest text that reads back as the same bits. A whole number has no exponent.
inline std::string ExactText(double value) {
  std::array<char, 32> buffer{};
  const bool whole = std::abs(value) < 1e19 && value == std::floor(value);
  const std::to_chars_result result =
      whole ? std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed)
            : std::to_chars(buffer.begin(), buffer.end(), value);
  return {buffer.data(), result.ptr};
}

// With commas between.
inline std::string ExactText(std::span<const double> values) {
  std::string text;
  for (const double value : values) text += (text.empty() ? "" : ",") + ExactText(value);
  return text;
}

// The number that is all of the text.
template <typename Number>
std::optional<Number> Parsed(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// The finite number that is all of the text but for spaces around it.
inline std::optional<double> FiniteNumber(std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod(ToAbsl(text), &value) || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace coppice

#endif  // CORE_BASE_NUMBERS_H_
