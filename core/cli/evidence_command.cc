#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "core/analysis/comparison.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

std::string Estimate(double value, double error) {
  // An error is rounded up, so that it never reads as zero.
  return absl::StrFormat("%.4f\t%.4f", value, std::ceil(error * 1e4) / 1e4);
}

absl::StatusOr<Exit> EvidenceCommand(const Invocation& invocation) {
  const Spec spec = AlignmentSpec(invocation);
  if (spec.options.Flag("dry-run")) {
    ASSIGN_OR_RETURN(const std::string text, DescribeModels(spec, invocation.hooks));
    Print(text);
    return Exit::kDone;
  }
  ASSIGN_OR_RETURN(const std::vector<ModelEvidence> rows, CompareModels(spec, invocation.hooks));
  Exit exit = Exit::kDone;
  for (const ModelEvidence& row : rows) {
    invocation.hooks.notice(
        Concat(row.model, ": estimated by ", row.evidence.method,
               row.evidence.converged ? "." : ". Not converged: do not trust it."));
    if (!row.evidence.converged) exit = Exit::kUnconverged;
  }
  if (rows.size() > 1) {
    Print("model\tlog_evidence\tse\tlog_bayes_factor\tlog_bayes_factor_se\tprobability\n");
    for (const ModelEvidence& row : rows) {
      Print(Concat(row.model, "\t",
                   Estimate(row.evidence.log_marginal_likelihood, row.evidence.standard_error),
                   "\t", Estimate(row.log_bayes_factor, row.log_bayes_factor_error), "\t",
                   absl::StrFormat("%.3g", row.probability), "\n"));
    }
    Print("\n");
  }
  const Evidence& best =
      std::ranges::max_element(rows, {}, &ModelEvidence::log_bayes_factor)->evidence;
  Print(Estimate(best.log_marginal_likelihood, best.standard_error) + "\n");
  return exit;
}

}  // namespace

extern const Command kEvidenceCommand = {
    .name = "evidence",
    .summary = "Estimate the log marginal likelihood, or compare several models by it",
    .example = "coppice evidence woodmouse.fasta --model JC --model HKY+G4",
    .operands = Command::Operands::kOne,
    .operand_name = "ALIGNMENT",
    .options = EvidenceOptions,
    .run = EvidenceCommand,
};

}  // namespace coppice
