// Joins the shards of a study.

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/alignment/message.h"
#include "core/analysis/study.h"
#include "core/analysis/study_file.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

constexpr size_t kMaxNamed = 200;

constexpr Option kOptions[] = {
    {"out", Option::Type::kText, "FILE", "CSV file of the whole study (default: standard output)"},
    kForceOption,
};

struct ShardFile {
  std::string path;
  std::vector<std::string> provenance;  // Without the line of the shard.
  Shard shard;
  int posteriors = 0;  // Of the whole study.
  std::vector<std::string> rows;
};

absl::StatusOr<ShardFile> ReadShard(const std::string& path) {
  if (path.ends_with(".partial")) {
    return BadInput(Place(path), "this shard is not finished. Run its command again.");
  }
  ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  if (!text.starts_with(Concat("# ", kStudyFormat, "\n"))) {
    return BadInput(Place(path), "this is not a file of this version of coppice study, which ",
                    "starts with \"# ", kStudyFormat, "\".");
  }
  if (!text.ends_with('\n')) {
    return BadInput(Place(path),
                    "the last line has no end, so the shard may be cut short. Run it again.");
  }
  ShardFile file{.path = path};
  const std::string header = StudyHead({});
  int number = 0;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (absl::ConsumePrefix(&line, "# shard: ")) {
      file.shard = ParseShard(ToStd(line)).value_or(Shard());
    } else if (absl::ConsumePrefix(&line, "# ")) {
      file.provenance.emplace_back(line);
      if (absl::ConsumePrefix(&line, "posteriors: ") && !absl::SimpleAtoi(line, &file.posteriors))
        break;
    } else if (!Trim(ToStd(line)).empty() && Concat(line, "\n") != header) {
      const std::optional<StudyRow> row = ParseRow(ToStd(line));
      if (!row) {
        return BadInput(
            Place(path, number), "this line is not as coppice wrote it. Was the file ",
            "edited, or saved by a spreadsheet? Give the original, or run the shard again.");
      }
      file.rows.push_back(RowText(*row));
    }
  }
  const auto [index, count] = file.shard;
  if (count == 0)
    return BadInput(Place(path), "this is a whole study, not a shard made with --shard.");
  const int64_t expected = (int64_t{file.posteriors} - index + count) / count;
  if (std::ssize(file.rows) != expected) {
    return BadInput(Place(path), "shard ", index, "/", count, " is cut short or changed: it has ",
                    file.rows.size(), " of ", expected, " rows. Run it again.");
  }
  return file;
}

absl::Status CheckSameStudy(const ShardFile& a, const ShardFile& b) {
  const auto differ = [&](const std::string& first, const std::string& second) {
    return BadInput(Quoted(a.path), " and ", Quoted(b.path), " are of different studies: one has ",
                    Quoted(first), " and the other ", Quoted(second), ".");
  };
  const auto [first, second] = std::ranges::mismatch(a.provenance, b.provenance);
  if (a.provenance != b.provenance) {
    return differ(first == a.provenance.end() ? "" : *first,
                  second == b.provenance.end() ? "" : *second);
  }
  if (a.shard.count == b.shard.count) return absl::OkStatus();
  return differ(Concat(a.shard.count, " shards"), Concat(b.shard.count, " shards"));
}

// `files` are in the order of their shards.
absl::Status CheckEachOnce(std::span<const ShardFile> files) {
  const int count = files[0].shard.count;
  std::vector<std::string> faults;
  std::vector<int64_t> missing;
  int64_t next = 1;
  const auto skip_to = [&](int64_t end) {
    for (; next < end && missing.size() < kMaxNamed; ++next) missing.push_back(next);
    next = end + 1;
  };
  for (size_t i = 0; i < files.size(); ++i) {
    const int index = files[i].shard.index;
    if (index < next && faults.size() < kMaxNamed) {
      faults.push_back(Concat("Shard ", index, " of ", count, " is repeated, in ",
                              Quoted(files[i - 1].path), " and ", Quoted(files[i].path),
                              ". Give it once."));
    }
    skip_to(index);
  }
  skip_to(int64_t{count} + 1);
  if (!missing.empty()) {
    const bool one = missing.size() == 1;
    faults.push_back(Concat(one ? "Shard " : "Shards ", absl::StrJoin(missing, ","),
                            missing.size() == kMaxNamed ? ",..." : "", " of ", count,
                            one ? " is missing. Run it" : " are missing. Run them",
                            ", and merge again."));
  }
  return faults.empty() ? absl::OkStatus() : BadInput(absl::StrJoin(faults, " "));
}

}  // namespace

OptionTable MergeOptions() { return kOptions; }

absl::StatusOr<std::string> MergeShards(std::span<const std::string> paths,
                                        const Options& options) {
  if (paths.empty()) return BadInput("Give the files of the shards.");
  std::vector<ShardFile> files;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(files.emplace_back(), ReadShard(path));
    RETURN_IF_ERROR(CheckSameStudy(files[0], files.back()));
  }
  std::ranges::stable_sort(files, {}, [](const ShardFile& file) { return file.shard.index; });
  RETURN_IF_ERROR(CheckEachOnce(files));
  std::string text = StudyHead(files[0].provenance);
  for (int cell = 0; cell < files[0].posteriors; ++cell) {
    text += files[cell % files.size()].rows[cell / files.size()];
  }
  if (!options.Given("out")) return text;
  const std::string& out = options.Text("out");
  std::error_code error;
  if (std::filesystem::exists(out, error) && !options.Flag("force") &&
      ReadFile(out).value_or("") != text) {
    return BadInput(Quoted(out), " already exists. Choose another --out, or add --force.");
  }
  RETURN_IF_ERROR(WriteFile(out, text));
  return text;
}

}  // namespace coppice
