#include "core/analysis/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <utility>

#include "core/analysis/report.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/table.h"

namespace coppice {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kInputs = "inputs.bin", kCheckpoint = "checkpoint.bin",
                           kSources = "sources.tsv", kSummary = "summary.tsv",
                           kMethods = "methods.txt";
constexpr std::string_view kNames[] = {
    kInputs,         kCheckpoint,  kSources,      kSummary,         kMethods,
    "consensus.tre", "mcc.tre",    "splits.tsv",  "topologies.tsv", "parameters.tsv",
    "nodes.tsv",     "clades.tsv", "skyline.tsv", "resolution.tsv"};

// 3 for run3.trees or run3.log, else 0.
size_t RunNumber(std::string_view name) {
  if (!name.starts_with("run")) return 0;
  size_t run = 0;
  const char* const end = name.data() + name.size();
  const std::string_view rest(std::from_chars(name.data() + 3, end, run).ptr, end);
  return rest == ".trees" || rest == ".log" ? run : 0;
}

// Whether a run writes a file of this name, or a draft of it.
bool IsOurs(std::string_view name) {
  if (name.ends_with(".part")) name.remove_suffix(5);
  return RunNumber(name) > 0 || std::ranges::count(kNames, name) > 0;
}

std::vector<std::string> Contents(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

absl::Status Remove(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  if (!error) return absl::OkStatus();
  return absl::UnavailableError(
      Concat(file.string(), ": cannot be removed: ", error.message(), "."));
}

std::string Table(std::string_view header, std::span<const Description::Row> rows) {
  std::string text(header);
  for (const auto& [name, value] : rows) {
    AppendCell(name, '\t', text);
    text += '\t';
    if (FiniteNumber(value)) {
      text += value;
    } else {
      AppendCell(value, '\t', text);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

RunFolder::RunFolder(RunFolder&& other) noexcept
    : path_(std::move(other.path_)), lock_(std::exchange(other.lock_, -1)) {}

RunFolder& RunFolder::operator=(RunFolder&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(lock_, other.lock_);
  return *this;
}

RunFolder::~RunFolder() {
  if (lock_ >= 0) close(lock_);
}

absl::StatusOr<RunFolder> RunFolder::Open(const std::string& path) {
  const int lock = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0)
    return BadInput(path, ": cannot be opened as a folder: ", std::strerror(errno), ".");
  RunFolder folder(path, lock);
  // The system drops the lock however its process ends. Some network file systems have no locks.
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return BadInput(path, " is in use by another run. Wait for it, or stop it.");
  }
  return folder;
}

absl::StatusOr<RunFolder> RunFolder::Create(const std::string& path, bool force) {
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_directory(path, error)) {
    return BadInput(path, " exists and is not a folder. Choose another with --out.");
  }
  RETURN_IF_ERROR(MakeFolder(path));
  ASSIGN_OR_RETURN(RunFolder folder, Open(path));
  std::vector<std::string> names = Contents(path);
  if (names.empty()) return folder;
  const bool is_run = std::ranges::count(names, kInputs) > 0;
  if (!force) {
    return BadInput(
        path, " already exists. ",
        is_run ? "Resume its run, replace it with --force" : "Write into it with --force",
        ", or choose another folder with --out.");
  }
  std::erase_if(
      names, [&](const std::string& name) { return !IsOurs(name) || name.starts_with(kInputs); });
  if (!is_run && !names.empty()) {
    return BadInput(path, " is not the folder of a run, so --force will not replace its ", names[0],
                    ". Choose another folder with --out.");
  }
  // The old inputs stay until the new replace them, so the folder is never taken for another's.
  for (const std::string& name : names) RETURN_IF_ERROR(Remove(folder.path_ / name));
  return folder;
}

absl::StatusOr<RunFolder::Saved> RunFolder::Read(const std::string& path) {
  const fs::path inputs = fs::path(path) / kInputs, checkpoint = fs::path(path) / kCheckpoint;
  std::error_code error;
  if (!fs::exists(inputs, error)) {
    if (error) return BadInput(path, ": cannot be read: ", error.message(), ".");
    return BadInput(path, " is not the folder of a run: it has no ", kInputs, ".");
  }
  Saved saved;
  ASSIGN_OR_RETURN(saved.sealed_inputs, ReadFile(inputs));
  ASSIGN_OR_RETURN(saved.inputs, LoadInputs(saved.sealed_inputs, inputs.string()));
  if (fs::exists(checkpoint, error)) {
    ASSIGN_OR_RETURN(saved.sampler, ReadFile(checkpoint));
  }
  return saved;
}

absl::Status RunFolder::WriteInputs(const Inputs& inputs, std::string_view sealed) const {
  std::vector<Description::Row> sources;
  for (const Inputs::File& file : inputs.files) {
    // A pipe cannot be read again, and a file of the run that this one replaces is gone.
    std::error_code error;
    if (!fs::is_regular_file(file.path, error) || file.path.starts_with("/dev/std") ||
        file.path.starts_with("/dev/fd/") ||
        (IsOurs(fs::path(file.path).filename().string()) &&
         fs::equivalent(fs::absolute(file.path, error).parent_path(), path_, error))) {
      continue;
    }
    sources.push_back({file.role, fs::absolute(file.path, error).lexically_normal().string()});
  }
  RETURN_IF_ERROR(WriteFile(path_ / kInputs, sealed));
  return sources.empty() ? absl::OkStatus()
                         : WriteFile(path_ / kSources, Table("input\tpath\n", sources));
}

absl::Status RunFolder::CheckUnchanged(const Inputs& inputs, const Hooks& hooks) const {
  const auto sources = ReadFile(path_ / kSources);
  if (!sources.ok()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<TableRow> rows, ParseTable(*sources, '\t', kSources));
  for (const TableRow& row : rows) {
    const Inputs::File* file = inputs.Find(row.cells.front());
    if (file == nullptr) continue;
    const std::string& source = row.cells.back();
    std::error_code error;
    if (!fs::is_regular_file(source, error)) {
      hooks.notice(Concat(source, " is gone. The run goes on from its own copy."));
    } else if (const auto text = ReadText(source); !text.ok() || *text != file->text) {
      return BadInput(source,
                      " has changed since the run began, so the run no longer describes it. ",
                      "Restore the file, or start a new run.");
    }
  }
  return absl::OkStatus();
}

absl::Status RunFolder::WriteCheckpoint(std::string_view sampler, bool durable) const {
  return WriteFile(path_ / kCheckpoint, sampler, durable);
}

absl::Status RunFolder::WriteResults(const Fit& fit, const Hooks& hooks) const {
  // A run that stopped in warm-up left a file for each of its chains.
  for (const std::string& name : Contents(path_)) {
    if (name == kSummary || RunNumber(name) > fit.draws.runs.size() ||
        (IsOurs(name) && name.ends_with(".part"))) {
      RETURN_IF_ERROR(Remove(path_ / name));
    }
  }
  std::vector<std::string> notices;
  RETURN_IF_ERROR(WriteReport(fit.draws, ReportSettingsOf(fit), path_, &notices));
  for (const std::string& notice : notices) hooks.notice(notice);
  RETURN_IF_ERROR(WriteFile(path_ / kMethods, MethodsText(fit)));
  return WriteFile(path_ / kSummary, Table("name\tvalue\n", SummaryRows(fit)));
}

}  // namespace coppice
