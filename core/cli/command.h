#ifndef CORE_CLI_COMMAND_H_
#define CORE_CLI_COMMAND_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/options.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"

namespace coppice {

enum class Exit : uint8_t { kDone = 0, kFailure = 1, kBadInput = 2, kUnconverged = 3 };

// A parsed command line, and hooks that write to standard error and catch Ctrl-C.
struct Invocation {
  std::vector<std::string> operands;
  Options options;
  Hooks hooks;
};

// A subcommand. Each is one file, which defines one of these and is listed in main.cc.
struct Command {
  enum class Operands : uint8_t { kNone, kOne, kMany };

  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Operands operands = Operands::kNone;
  std::string_view operand_name;
  OptionTable (*options)() = nullptr;
  // An error's message is printed, and its code gives the exit status.
  absl::StatusOr<Exit> (*run)(const Invocation&) = nullptr;
};

// The spec of a command whose operand is an alignment.
inline Spec AlignmentSpec(const Invocation& invocation) {
  Spec spec;
  spec.options = invocation.options;
  spec.genes.emplace_back().path = invocation.operands[0];
  return spec;
}

// Writes results to standard output. A failure to write is reported at exit.
void Print(std::string_view text);

}  // namespace coppice

#endif  // CORE_CLI_COMMAND_H_
