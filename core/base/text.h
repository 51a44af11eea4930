#ifndef CORE_BASE_TEXT_H_
#define CORE_BASE_TEXT_H_

#include <string>
#include <string_view>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

// In Debian's Abseil, absl::string_view is not std::string_view. These convert between the two.
namespace coppice {

inline absl::string_view ToAbsl(std::string_view text) { return {text.data(), text.size()}; }
inline std::string_view ToStd(absl::string_view text) { return {text.data(), text.size()}; }

// absl::StrCat, which also takes std::string_view.
template <typename... Pieces>
std::string Concat(const Pieces&... pieces) {
  const auto convert = []<typename T>(const T& piece) -> decltype(auto) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return ToAbsl(piece);
    } else {
      return piece;
    }
  };
  return absl::StrCat(convert(pieces)...);
}

}  // namespace coppice

#endif  // CORE_BASE_TEXT_H_
