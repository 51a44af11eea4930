#include "core/analysis/summarize.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

absl::StatusOr<Exit> RunSummarize(const Invocation& call) {
  ASSIGN_OR_RETURN(const std::string tree, Summarize(call.operands, call.options, call.hooks));
  Print(tree);
  return Exit::kDone;
}

}  // namespace

extern const Command kSummarizeCommand = {
    .name = "summarize",
    .summary = "Summarise a run folder, or tree files from any program",
    .example = "coppice summarize primates.run1.t primates.run2.t --tree mcc",
    .operands = Command::Operands::kMany,
    .operand_name = "DIR|TREEFILE",
    .options = SummarizeOptions,
    .run = RunSummarize,
};

}  // namespace coppice
