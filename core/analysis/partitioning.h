#ifndef CORE_ANALYSIS_PARTITIONING_H_
#define CORE_ANALYSIS_PARTITIONING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/dataset.h"

namespace coppice {

// Dataset::parts: those that the options or the file ask for, further split by type of data.
absl::StatusOr<std::vector<SitePart>> ResolvePartition(const Inputs& inputs, const Dataset& data,
                                                       const Hooks& hooks);

}  // namespace coppice

#endif  // CORE_ANALYSIS_PARTITIONING_H_
