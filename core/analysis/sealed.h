#ifndef CORE_ANALYSIS_SEALED_H_
#define CORE_ANALYSIS_SEALED_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// Saved state ends in the format, the version of coppice and a checksum. Another version would not
// go on with the same chain, and the archive reader trusts its bytes, so both are checked first.
namespace coppice {

inline constexpr int kRunFormat = 1;

std::string Sealed(std::string bytes);
// The bytes within. `what` names them in a message.
absl::StatusOr<std::string_view> Unsealed(std::string_view sealed, std::string_view what);
// The checksum of sealed bytes, by which others can name them.
std::string_view SealOf(std::string_view sealed);

}  // namespace coppice

#endif  // CORE_ANALYSIS_SEALED_H_
