#include "core/analysis/simulation.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

absl::StatusOr<Exit> RunSimulate(const Invocation& invocation) {
  Spec spec;
  spec.options = invocation.options;
  RETURN_IF_ERROR(SimulateToFolder(spec, invocation.hooks));
  invocation.hooks.notice(Concat("Wrote alignment.fasta and its true tree, tree.nwk, in ",
                                 spec.options.Text("out"), "."));
  return Exit::kDone;
}

}  // namespace

extern const Command kSimulateCommand = {
    .name = "simulate",
    .summary = "Simulate sites on a tree that is given or drawn from a prior",
    .example =
        "coppice simulate --prior kingman --taxa 16 --sites 1000 --model JC2 --param rate=0.05 "
        "--out sim",
    .options = SimulateOptions,
    .run = RunSimulate,
};

}  // namespace coppice
