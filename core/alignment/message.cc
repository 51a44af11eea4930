#include "core/alignment/message.h"

#include "core/base/text.h"

namespace coppice {

int Utf8Length(std::string_view text) {
  if (text.empty()) return 0;
  const auto byte = [&](int at) { return static_cast<unsigned char>(text[at]); };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < static_cast<size_t>(length)) return 0;
  // The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF.
  const int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  for (int at = 2; at < length; ++at) {
    if ((byte(at) & 0xC0) != 0x80) return 0;
  }
  return length;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 100;
  std::string quoted = "\"";
  while (!text.empty() && quoted.size() <= kLongest) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const int length = Utf8Length(text);
    if (length == 0 || byte < 0x20 || byte == 0x7F) {
      quoted += Concat("\\x", absl::Hex(byte, absl::kZeroPad2));
      text.remove_prefix(1);
    } else {
      quoted += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return quoted + (text.empty() ? "\"" : "...\"");
}

std::string Place(std::string_view source, int64_t line) {
  if (line == 0) return source.empty() ? "" : Concat(source, ": ");
  return Concat(source, source.empty() ? "line " : ", line ", line, ": ");
}

}  // namespace coppice
