#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <span>
#include <string>

#include "core/analysis/version.h"
#include "core/base/status.h"
#include "core/cli/command.h"
#include "core/cli/console.h"
#include "core/cli/parse.h"
#include "core/kernels/kernels.h"

namespace coppice {

extern const Command kRunCommand;
extern const Command kResumeCommand;
extern const Command kSummarizeCommand;
extern const Command kLoglikCommand;
extern const Command kEvidenceCommand;
extern const Command kCheckCommand;
extern const Command kSimulateCommand;
extern const Command kSitesNeededCommand;
extern const Command kStudyCommand;
extern const Command kMergeCommand;

namespace {

// clang-format off
constexpr const Command* kCommands[] = {
    &kRunCommand,
    &kResumeCommand,
    &kSummarizeCommand,
    &kLoglikCommand,
    &kEvidenceCommand,
    &kCheckCommand,
    &kSimulateCommand,
    &kSitesNeededCommand,
    &kStudyCommand,
    &kMergeCommand,
};
// clang-format on

std::string Overview() {
  std::string text = "coppice: Bayesian phylogenetics\n\nUsage: coppice COMMAND [OPTIONS]\n\n";
  for (const Command* command : kCommands) {
    text += Concat("  ", command->name, std::string(14 - command->name.size(), ' '),
                   command->summary, "\n");
  }
  return text +
         "\nStart with \"coppice run ALIGNMENT\", which stops by itself and says whether to trust\n"
         "the result. \"coppice COMMAND --help\" lists a command's options.\n\n"
         "Exit status: 0 done, 2 bad input, 3 stopped unconverged, 1 anything else.\n";
}

absl::StatusOr<Exit> Dispatch(std::span<char* const> words) {
  RETURN_IF_ERROR(CheckSimdSetting());
  if (words.empty()) return BadInput("A command is needed.\n\n", Overview());
  const std::string_view name = words[0];
  if (name == "--version" || name == "-V") {
    Print(Concat("coppice ", kVersion, " (", SimdName(), ")\n"));
    return Exit::kDone;
  }
  if (name == "--help" || name == "-h" || name == "help") {
    std::string flag = "--help";
    if (name == "help" && words.size() == 2) return Dispatch({{words[1], flag.data()}});
    Print(Overview());
    return Exit::kDone;
  }
  for (const Command* command : kCommands) {
    if (command->name != name) continue;
    ASSIGN_OR_RETURN(auto invocation, ParseCommand(*command, words.subspan(1)));
    if (!invocation) return Exit::kDone;
    invocation->hooks = ConsoleHooks();
    return command->run(*invocation);
  }
  return BadInput("There is no command \"", name, "\".\n\n", Overview());
}

Exit Main(std::span<char* const> words) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  absl::StatusOr<Exit> result;
  try {
    result = Dispatch(words);
  } catch (const std::bad_alloc&) {
    result = absl::ResourceExhaustedError("Out of memory.");
  } catch (const std::exception& error) {
    result = absl::InternalError(error.what());
  }
  ClearProgress();
  if (result.ok() && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)) {
    result = absl::DataLossError(Concat("Cannot write the output: ", std::strerror(errno), "."));
  }
  if (result.ok()) return *result;
  ConsoleHooks().notice(Concat("coppice: ", result.status().message()));
  return absl::IsInvalidArgument(result.status()) ? Exit::kBadInput : Exit::kFailure;
}

}  // namespace
}  // namespace coppice

int main(int count, char** words) {
  return static_cast<int>(coppice::Main({words + 1, words + count}));
}
