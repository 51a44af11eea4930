#ifndef CORE_CLI_PARSE_H_
#define CORE_CLI_PARSE_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/cli/command.h"

namespace coppice {

// Parses the words after a subcommand's name. Gives nothing if they asked for help, now printed.
absl::StatusOr<std::optional<Invocation>> ParseCommand(const Command& command,
                                                       std::span<char* const> words);

}  // namespace coppice

#endif  // CORE_CLI_PARSE_H_
