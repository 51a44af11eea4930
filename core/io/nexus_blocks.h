#ifndef CORE_IO_NEXUS_BLOCKS_H_
#define CORE_IO_NEXUS_BLOCKS_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/io/alignment_file.h"
#include "core/io/nexus_syntax.h"

namespace coppice {

// Obeys the commands that describe the data, in order, and lists the others. A faulty definition
// is only listed; using it, or any other fault in what is obeyed, is an error. Without `taxa`, as
// in a file of partitions, commands about taxa are passed over.
absl::StatusOr<Blocks> NexusBlocks(std::span<const Command> commands, std::string_view source,
                                   std::span<const std::string> taxa, int num_sites);

// Our option for a command that is not obeyed, or the word that we lack one.
std::string AdviceFor(const Command& command);

// Whether a word before a part's name is a model, as RAxML and IQ-TREE write them.
bool IsModelName(std::string_view word);

}  // namespace coppice

#endif  // CORE_IO_NEXUS_BLOCKS_H_
