#ifndef TESTS_STUDY_HELPERS_H_
#define TESTS_STUDY_HELPERS_H_

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "core/analysis/spec.h"

namespace coppice {

using Settings = std::vector<std::pair<std::string, std::string>>;

// A name in `changes` replaces all its values in `settings`.
inline Spec MakeSpec(OptionTable table, Settings settings, const Settings& changes = {}) {
  for (const auto& change : changes) {
    std::erase_if(settings, [&](const auto& setting) { return setting.first == change.first; });
  }
  settings.insert(settings.end(), changes.begin(), changes.end());
  Spec spec(table);
  for (const auto& [name, value] : settings) {
    if (!value.empty()) {
      EXPECT_TRUE(spec.options.Set(name, value).ok()) << name;
    }
  }
  return spec;
}

inline std::string TempPath(const std::string& name) { return testing::TempDir() + name; }

inline void ExpectRefusal(const absl::Status& status, const std::string& words) {
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << words << ": " << status;
  EXPECT_NE(std::string(status.message()).find(words), std::string::npos) << status;
}

}  // namespace coppice

#endif  // TESTS_STUDY_HELPERS_H_
