#ifndef CORE_ANALYSIS_RUN_FOLDER_H_
#define CORE_ANALYSIS_RUN_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/analysis/fit.h"
#include "core/analysis/inputs.h"
#include "core/base/hooks.h"

namespace coppice {

// The folder of a run, which this object keeps from other processes for as long as it lives.
// Every file is replaced at once or not at all.
class RunFolder {
 public:
  // What a folder holds of a run: Fit::inputs and Fit::sampler, which is empty before the first
  // checkpoint.
  struct Saved {
    Inputs inputs;
    std::string sealed_inputs, sampler;
  };

  // The folder must be new or empty. With `force` an earlier run's own files are deleted; no other
  // file is ever deleted or replaced.
  static absl::StatusOr<RunFolder> Create(const std::string& path, bool force);
  static absl::StatusOr<RunFolder> Open(const std::string& path);
  // Needs no lock.
  static absl::StatusOr<Saved> Read(const std::string& path);

  RunFolder(RunFolder&& other) noexcept;
  RunFolder& operator=(RunFolder&& other) noexcept;
  ~RunFolder();

  std::string path() const { return path_.string(); }

  // Makes it a run folder, and notes where the input files are.
  absl::Status WriteInputs(const Inputs& inputs, std::string_view sealed) const;
  // Fails if one of those files now holds something else.
  absl::Status CheckUnchanged(const Inputs& inputs, const Hooks& hooks) const;
  // With `durable` it also outlasts a loss of power, for some milliseconds' wait.
  absl::Status WriteCheckpoint(std::string_view sampler, bool durable) const;
  // summary.tsv comes last, so a folder that has it has the rest.
  absl::Status WriteResults(const Fit& fit, const Hooks& hooks) const;

 private:
  RunFolder(std::filesystem::path path, int lock) : path_(std::move(path)), lock_(lock) {}

  std::filesystem::path path_;
  int lock_;  // The open folder.
};

}  // namespace coppice

#endif  // CORE_ANALYSIS_RUN_FOLDER_H_
