#ifndef CORE_ANALYSIS_STUDY_FILE_H_
#define CORE_ANALYSIS_STUDY_FILE_H_

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/analysis/study.h"

// A study's CSV file, and the journal from which a stopped study goes on.
namespace coppice {

inline constexpr std::string_view kStudyFormat = "coppice study, format 1";

struct Shard {
  int index = 0, count = 0;  // Cell i belongs to shard i % count + 1.
};
// Reads "3/40".
std::optional<Shard> ParseShard(std::string_view text);

// The provenance after "# ", and then the names of the columns.
std::string StudyHead(std::span<const std::string> provenance);
// With its line end.
std::string RowText(const StudyRow& row);
// Of a line without its end.
std::optional<StudyRow> ParseRow(std::string_view line);
// To the figures that the file holds.
Support Rounded(Support support);

// That of the journal beside `path`, if there is one.
std::optional<uint64_t> SeedOfStoppedStudy(const std::string& path);

// Until a study ends, its rows go to PATH.partial as they come. One process holds it at a time.
class StudyFile {
 public:
  // Takes up the rows of an earlier journal or finished file with the same head. Any other is
  // refused, and `force` starts afresh. With an empty path nothing is kept.
  static absl::StatusOr<StudyFile> Open(const std::string& path, const std::string& head,
                                        bool force);

  // A row from before Open, or null.
  const StudyRow* Find(const StudyCell& cell) const;
  // Safe on any thread.
  absl::Status Append(const StudyRow& row);
  // Writes the file, and removes the journal.
  absl::Status Finish(std::string_view text);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  // The length of the head and the sound rows after it.
  size_t TakeRows(std::string_view text, size_t head_size);
  absl::Status Write(std::string_view text);

  std::string path_;
  std::unique_ptr<std::FILE, Closer> journal_;
  absl::flat_hash_map<std::string, StudyRow> earlier_;
};

}  // namespace coppice

#endif  // CORE_ANALYSIS_STUDY_FILE_H_
