#ifndef CORE_ANALYSIS_SUMMARIZE_FILES_H_
#define CORE_ANALYSIS_SUMMARIZE_FILES_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/base/hooks.h"
#include "core/io/tree_reader.h"
#include "core/summary/tree_sample.h"

namespace coppice {

// Tree files from any program as a sample, each file a run. The trees are never held in memory,
// unless they come from a pipe.
class TreeFiles {
 public:
  struct Settings {
    // The share of each file to drop. By default a quarter, but nothing of coppice's own files.
    std::optional<double> burnin;
    std::optional<bool> rooted;  // By default as the trees are.
  };

  // `hooks` must outlive this.
  explicit TreeFiles(const Hooks& hooks) : hooks_(hooks) {}

  // Counts the trees, and tells what it found through the hooks.
  absl::Status Open(std::span<const std::string> paths, const Settings& settings);
  const std::vector<std::string>& taxa() const { return taxa_; }

  // Why the files cannot be judged as independent runs of a posterior, if they cannot.
  std::optional<std::string> Objection() const;

  // Refers to this object. Rooted trees whose tips keep their ages from tree to tree get ages.
  TreeSample Sample();
  // Whether every pass over the sample could read it. If not, what was made from it is void.
  const absl::Status& status() const { return status_; }

 private:
  struct File {
    std::string path;
    std::optional<std::string> text;  // Of a pipe, which can be read only once.
    int64_t dropped = 0, kept = 0;
    bool warm_up = false;
    std::string weight;          // Of its first tree.
    std::vector<double> course;  // Its first few tree lengths, which no other run would share.
  };

  absl::StatusOr<TreeReader> Reader(const File& file) const;
  absl::Status Inspect(const File& file);
  absl::Status Fingerprint(File& file) const;
  static absl::Status CheckWeight(const File& file, const TreeRecord& record);
  absl::Status Count(File& file, std::optional<double> burnin);
  absl::Status Read(const File& file, TreeSample::Visitor visit);

  const Hooks& hooks_;
  std::vector<File> files_;
  std::vector<std::string> taxa_;
  bool rooted_ = false, rooting_given_ = false, dated_ = false, relaxed_ = false;
  absl::Status status_;
};

}  // namespace coppice

#endif  // CORE_ANALYSIS_SUMMARIZE_FILES_H_
