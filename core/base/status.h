#ifndef CORE_BASE_STATUS_H_
#define CORE_BASE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/text.h"

namespace coppice {

// A fault in what the user gave us. The message names the place, the cause and the cure.
template <typename... Pieces>
absl::Status BadInput(const Pieces&... pieces) {
  return absl::InvalidArgumentError(Concat(pieces...));
}

}  // namespace coppice

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define COPPICE_JOIN_TOKENS(a, b) a##b
#define COPPICE_JOIN(a, b) COPPICE_JOIN_TOKENS(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSIGN_OR_RETURN(target, expression)                                                  \
  auto COPPICE_JOIN(result_, __LINE__) = (expression);                                        \
  if (!COPPICE_JOIN(result_, __LINE__).ok()) return COPPICE_JOIN(result_, __LINE__).status(); \
  target = *std::move(COPPICE_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

#endif  // CORE_BASE_STATUS_H_
