#ifndef TESTS_IO_EXPECT_H_
#define TESTS_IO_EXPECT_H_

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "gtest/gtest.h"

namespace coppice {

// Ends the test with the message if there is no value.
template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(std::string(result.status().message()));
  return *std::move(result);
}

inline testing::AssertionResult Refused(const absl::Status& status, std::string_view words) {
  const std::string message(status.message());
  if (absl::IsInvalidArgument(status) && message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "wanted: " << words << "\ngot: " << message;
}

template <typename T>
testing::AssertionResult Refused(const absl::StatusOr<T>& result, std::string_view words) {
  return Refused(result.status(), words);
}

}  // namespace coppice

#endif  // TESTS_IO_EXPECT_H_
