#include "core/analysis/study.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

absl::StatusOr<Exit> RunMerge(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const std::string text, MergeShards(invocation.operands, invocation.options));
  if (!invocation.options.Given("out")) Print(text);
  return Exit::kDone;
}

}  // namespace

extern const Command kMergeCommand = {
    .name = "merge",
    .summary = "Join the shards of a study into the file of the whole",
    .example = "coppice merge shard-*.csv --out study.csv",
    .operands = Command::Operands::kMany,
    .operand_name = "FILE",
    .options = MergeOptions,
    .run = RunMerge,
};

}  // namespace coppice
