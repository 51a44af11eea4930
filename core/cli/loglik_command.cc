#include "absl/strings/str_format.h"
#include "core/analysis/loglik.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

absl::StatusOr<Exit> LoglikCommand(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const std::vector<double> values,
                   Loglik(AlignmentSpec(invocation), invocation.hooks));
  for (const double value : values) Print(absl::StrFormat("%.8f\n", value));
  return Exit::kDone;
}

}  // namespace

extern const Command kLoglikCommand = {
    .name = "loglik",
    .summary = "Print the log-likelihood of each tree in a file",
    .example = "coppice loglik woodmouse.fasta --tree trees.nwk --model 'HKY{4}+G4{0.5}'",
    .operands = Command::Operands::kOne,
    .operand_name = "ALIGNMENT",
    .options = LoglikOptions,
    .run = LoglikCommand,
};

}  // namespace coppice
