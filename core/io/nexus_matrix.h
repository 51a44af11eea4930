#ifndef CORE_IO_NEXUS_MATRIX_H_
#define CORE_IO_NEXUS_MATRIX_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/io/alignment_file.h"
#include "core/io/nexus_syntax.h"

namespace coppice {

// The alignment in a NEXUS file. Several matrices are joined end to end.
absl::StatusOr<Alignment> NexusAlignment(std::span<const Command> commands, std::string_view source,
                                         const ReadOptions& options,
                                         std::vector<std::string>& notices);

}  // namespace coppice

#endif  // CORE_IO_NEXUS_MATRIX_H_
