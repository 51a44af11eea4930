#include "core/analysis/study.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

absl::StatusOr<Exit> RunStudy(const Invocation& invocation) {
  Spec spec;
  spec.options = invocation.options;
  ASSIGN_OR_RETURN(const Study study, Study::Plan(spec));
  ASSIGN_OR_RETURN(const auto rows, study.Run(study.ShardCells(), invocation.hooks));
  if (!spec.options.Given("out")) Print(study.Csv(rows));
  return Exit::kDone;
}

}  // namespace

extern const Command kStudyCommand = {
    .name = "study",
    .summary = "Find the support of the true tree over a grid of simulated data sets",
    .example =
        "coppice study --prior uniform --taxa 4,7 --sites 10,100 --rates 0.1 --seed 1 --out "
        "study.csv",
    .options = StudyOptions,
    .run = RunStudy,
};

}  // namespace coppice
