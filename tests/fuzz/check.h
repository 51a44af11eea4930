#ifndef TESTS_FUZZ_CHECK_H_
#define TESTS_FUZZ_CHECK_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "absl/status/status.h"

namespace coppice {

inline void Check(bool holds) {
  if (!holds) std::abort();
}

// Whether input was accepted. A refusal must be one that the user can act on.
inline bool Accepted(const absl::Status& status) {
  Check(status.ok() || (absl::IsInvalidArgument(status) && !status.message().empty()));
  return status.ok();
}

void Fuzz(std::string_view text);

}  // namespace coppice

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is a program of one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  coppice::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

#endif  // TESTS_FUZZ_CHECK_H_
