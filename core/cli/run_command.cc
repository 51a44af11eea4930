#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/analysis/run.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/cli/command.h"

namespace coppice {
namespace {

// The folder as a word for a shell.
std::string ShellWord(const std::string& text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || std::strchr("_./+-", c) != nullptr;
  };
  std::string word = text.starts_with('-') ? "./" + text : text;
  if (std::ranges::all_of(word, plain)) return word;
  return Concat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
}

absl::StatusOr<Exit> Conclude(const absl::StatusOr<Fit>& fit, const std::string& folder) {
  const std::string resume = "coppice resume " + ShellWord(folder);
  if (absl::IsCancelled(fit.status())) {
    return absl::CancelledError(Concat("Interrupted, and saved. To go on: ", resume));
  }
  RETURN_IF_ERROR(fit.status());
  Print(Concat(fit->verdict.message, "\nResults are in ", folder,
               ": start with consensus.tre and parameters.tsv.\n"));
  if (fit->verdict.converged) return Exit::kDone;
  Print(Concat("To go on: ", resume, " --ess ", ExactText(fit->ess), "\n"));
  return Exit::kUnconverged;
}

absl::StatusOr<Exit> RunCommand(const Invocation& invocation) {
  Spec spec = AlignmentSpec(invocation);
  if (spec.options.Flag("dry-run")) {
    ASSIGN_OR_RETURN(const Description description, Describe(spec, invocation.hooks));
    Print(description.text);
    return Exit::kDone;
  }
  if (!spec.options.Given("out")) {
    RETURN_IF_ERROR(spec.options.Set("out", DefaultFolder(invocation.operands[0])));
  }
  return Conclude(Run(spec, invocation.hooks), spec.options.Text("out"));
}

absl::StatusOr<Exit> ResumeCommand(const Invocation& invocation) {
  const std::string& folder = invocation.operands[0];
  return Conclude(Resume(folder, invocation.options, invocation.hooks), folder);
}

}  // namespace

extern const Command kRunCommand = {
    .name = "run",
    .summary = "Sample trees from their posterior until independent runs agree",
    .example = "coppice run woodmouse.fasta --model HKY+G4 --outgroup No305",
    .operands = Command::Operands::kOne,
    .operand_name = "ALIGNMENT",
    .options = RunOptions,
    .run = RunCommand,
};

extern const Command kResumeCommand = {
    .name = "resume",
    .summary = "Go on with a run that was stopped, or take one further",
    .example = "coppice resume woodmouse.coppice --ess 2000",
    .operands = Command::Operands::kOne,
    .operand_name = "DIR",
    .options = ResumeOptions,
    .run = ResumeCommand,
};

}  // namespace coppice
