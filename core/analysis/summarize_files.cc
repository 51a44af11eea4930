#include "core/analysis/summarize_files.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/alignment/message.h"
#include "core/analysis/report.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/scan.h"
#include "core/summary/verdict.h"

namespace coppice {
namespace {

constexpr double kDefaultBurnin = 0.25;
constexpr int kMaxTrace = 1 << 15;
constexpr int kMaxDistinct = 1 << 20;
constexpr int kInspectedTrees = 100;
constexpr size_t kCourse = 4;
// Of the root's age: how far the rounding of lengths may move a tip.
constexpr double kAgeRounding = 1e-5;

// Inner nodes are in preorder, as TreeReader gives them.
void SetAges(Tree& tree) {
  std::vector<double>& age = tree.age;
  age.assign(tree.num_nodes(), 0);
  const auto descend = [&](int node) { age[node] = age[tree.parent[node]] - tree.length[node]; };
  for (int node = tree.root + 1; node < tree.num_nodes(); ++node) descend(node);
  double latest = 0;
  for (int tip = 0; tip < tree.num_tips; ++tip) {
    descend(tip);
    latest = std::min(latest, age[tip]);
  }
  for (double& value : age) value -= latest;
  for (int tip = 0; tip < tree.num_tips; ++tip) {
    if (age[tip] < kAgeRounding * age[tree.root]) age[tip] = 0;
  }
}

// Whether most tips have the same age in both; the others may be sampled.
bool TipsStay(const Tree& a, const Tree& b) {
  const double tolerance = kAgeRounding * std::max(a.age[a.root], b.age[b.root]);
  int same = 0;
  for (int tip = 0; tip < a.num_tips; ++tip) same += std::abs(a.age[tip] - b.age[tip]) < tolerance;
  return 2 * same > a.num_tips;
}

}  // namespace

absl::StatusOr<TreeReader> TreeFiles::Reader(const File& file) const {
  if (file.text) return TreeReader::FromText(*file.text, file.path, {.taxa = taxa_});
  return TreeReader::Open(file.path, {.taxa = taxa_});
}

absl::Status TreeFiles::Inspect(const File& file) {
  ASSIGN_OR_RETURN(TreeReader reader, Reader(file));
  TreeRecord first, later;
  RETURN_IF_ERROR(reader.Next(first).status());
  taxa_ = reader.taxa();
  if (taxa_.size() < 2) return BadInput(file.path, ": a tree needs at least two taxa.");
  Tree& tree = first.tree;
  if (!rooting_given_) rooted_ = tree.rooted;
  if (!rooted_) return absl::OkStatus();
  SetAges(tree);
  if (std::ranges::any_of(tree.age, [](double age) { return std::isnan(age); })) {
    return absl::OkStatus();
  }
  dated_ = std::all_of(tree.age.begin(), tree.age.begin() + tree.num_tips,
                       [](double age) { return age == 0; });
  for (int count = 1; count < kInspectedTrees; ++count) {
    ASSIGN_OR_RETURN(const bool more, reader.Next(later));
    if (!more) break;
    SetAges(later.tree);
    if (later.tree.length != tree.length) dated_ = TipsStay(tree, later.tree);
  }
  relaxed_ = dated_ && !tree.rate.empty();
  return absl::OkStatus();
}

// Runs may start from one tree and linger there, so it takes trees until some have changed.
absl::Status TreeFiles::Fingerprint(File& file) const {
  ASSIGN_OR_RETURN(TreeReader reader, Reader(file));
  TreeRecord record;
  for (int count = 0; count < kInspectedTrees && file.course.size() < kCourse; ++count) {
    ASSIGN_OR_RETURN(const bool more, reader.Next(record));
    if (!more) break;
    if (count == 0) file.weight = record.weight;
    RETURN_IF_ERROR(CheckWeight(file, record));
    const double length = record.tree.TotalLength();
    if (!std::isnan(length) && std::ranges::count(file.course, length) == 0)
      file.course.push_back(length);
  }
  return absl::OkStatus();
}

absl::Status TreeFiles::CheckWeight(const File& file, const TreeRecord& record) {
  if (record.weight == file.weight) return absl::OkStatus();
  return BadInput(Place(file.path, record.line),
                  "the trees have different weights, as [&W ...], so this is a summary and not a "
                  "sample. Give the sampled trees, such as MrBayes' .t files.");
}

std::optional<std::string> TreeFiles::Objection() const {
  for (auto file = files_.begin(); file != files_.end(); ++file) {
    if (file->warm_up)
      return Concat(file->path, " is from a run that stopped during warm-up. Resume that run.");
    if (file->kept < kMinDraws && files_.size() > 1) {
      return Concat("each file is taken for a run, and ", file->path,
                    " has too few draws to judge. If it is a summary tree, leave it out.");
    }
    const auto twin = std::ranges::find(files_.begin(), file, file->course, &File::course);
    if (twin != file && file->course.size() == kCourse) {
      return Concat(twin->path, " and ", file->path, " hold the same run. Leave one out.");
    }
  }
  return std::nullopt;
}

absl::Status TreeFiles::Count(File& file, std::optional<double> burnin) {
  std::string head;
  if (!file.text) {
    ASSIGN_OR_RETURN(TextStream stream, TextStream::Open(file.path));
    RETURN_IF_ERROR(stream.Read(head).status());
  }
  const std::string_view start = std::string_view(file.text ? *file.text : head).substr(0, 100);
  file.warm_up = Contains(start, kWarmUpComment);
  if (!burnin) burnin = Contains(start, kTreesComment) ? 0 : kDefaultBurnin;
  ASSIGN_OR_RETURN(TreeReader reader, Reader(file));
  int64_t trees = 0;
  for (;; ++trees) {
    ASSIGN_OR_RETURN(const bool more, reader.Skip());
    if (!more) break;
  }
  file.dropped = static_cast<int64_t>(*burnin * static_cast<double>(trees));
  file.kept = trees - file.dropped;
  hooks_.notice(Concat(
      file.path, ": ", trees, trees == 1 ? " tree" : " trees",
      file.dropped > 0 ? Concat(", less the first ", file.dropped, " as burn-in (--burnin)") : "",
      reader.cut_short() ? ". The file ends inside one more, which is left out." : "."));
  return absl::OkStatus();
}

absl::Status TreeFiles::Open(std::span<const std::string> paths, const Settings& settings) {
  rooting_given_ = settings.rooted.has_value();
  rooted_ = settings.rooted.value_or(false);
  for (const std::string& path : paths) {
    File& file = files_.emplace_back(File{path});
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
      ASSIGN_OR_RETURN(file.text, ReadText(path));
    }
    if (files_.size() == 1) RETURN_IF_ERROR(Inspect(file));
    RETURN_IF_ERROR(Fingerprint(file));
    RETURN_IF_ERROR(Count(file, settings.burnin));
  }
  return absl::OkStatus();
}

absl::Status TreeFiles::Read(const File& file, TreeSample::Visitor visit) {
  ASSIGN_OR_RETURN(TreeReader reader, Reader(file));
  TreeRecord record;
  Tree& tree = record.tree;
  Flattener flatten;
  for (int64_t count = 0; count < file.dropped + file.kept; ++count) {
    if (count % 64 == 0 && hooks_.interrupted()) return absl::CancelledError("Interrupted.");
    ASSIGN_OR_RETURN(const bool more, count < file.dropped ? reader.Skip() : reader.Next(record));
    if (!more) return BadInput(file.path, " became shorter while it was being read. Try again.");
    if (count < file.dropped) continue;
    RETURN_IF_ERROR(CheckWeight(file, record));
    if (!rooting_given_ && rooted_ && !tree.rooted) {
      return BadInput(Place(file.path, record.line),
                      "this tree is unrooted, but the first tree is rooted. Add --rooting unrooted "
                      "to compare splits, or --rooting rooted to take each root as written.");
    }
    tree.rooted = rooted_;
    tree.rate.resize(relaxed_ ? tree.num_nodes() : 0, 1);
    if (dated_) SetAges(tree);
    visit(flatten(tree));
  }
  return absl::OkStatus();
}

TreeSample TreeFiles::Sample() {
  TreeSample sample = {.num_tips = static_cast<int>(taxa_.size()),
                       .rooted = rooted_,
                       .max_trace = kMaxTrace,
                       .max_distinct = kMaxDistinct};
  for (const File& file : files_) sample.run_sizes.push_back(file.kept);
  sample.for_each = [this](TreeSample::Visitor visit) {
    for (const File& file : files_) {
      if (status_.ok()) status_ = Read(file, visit);
    }
  };
  return sample;
}

}  // namespace coppice
