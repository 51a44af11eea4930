#include "core/analysis/check.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

absl::StatusOr<Exit> CheckCommand(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const std::string report,
                   CheckData(AlignmentSpec(invocation), invocation.hooks));
  Print(report);
  return Exit::kDone;
}

}  // namespace

extern const Command kCheckCommand = {
    .name = "check",
    .summary = "Say what an alignment holds, and what is odd about it",
    .example = "coppice check woodmouse.fasta",
    .operands = Command::Operands::kOne,
    .operand_name = "ALIGNMENT",
    .options = CheckOptions,
    .run = CheckCommand,
};

}  // namespace coppice
