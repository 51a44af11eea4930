#ifndef CORE_ANALYSIS_VERSION_H_
#define CORE_ANALYSIS_VERSION_H_

#include <string_view>

namespace coppice {

inline constexpr std::string_view kVersion = "0.1.0";

}  // namespace coppice

#endif  // CORE_ANALYSIS_VERSION_H_
