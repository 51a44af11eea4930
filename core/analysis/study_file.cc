#include "core/analysis/study_file.h"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_split.h"
#include "core/alignment/message.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/table.h"

namespace coppice {
namespace {

constexpr int kFigures = 6;

std::string JournalPath(const std::string& path) { return path + ".partial"; }
std::string LastError() { return std::generic_category().message(errno); }

std::string SupportText(Support support) {
  if (std::isnan(support.probability)) return "NA,NA";
  return NumberText(support.probability, kFigures) + "," + NumberText(support.mcse, kFigures);
}

Support ParseSupport(std::string_view probability, std::string_view mcse) {
  return {FiniteNumber(probability).value_or(kNaN), FiniteNumber(mcse).value_or(kNaN)};
}

}  // namespace

std::optional<Shard> ParseShard(std::string_view text) {
  const std::vector<absl::string_view> parts = absl::StrSplit(ToAbsl(text), '/');
  Shard shard;
  if (parts.size() != 2 || !absl::SimpleAtoi(parts[0], &shard.index) ||
      !absl::SimpleAtoi(parts[1], &shard.count) || shard.index < 1 || shard.index > shard.count) {
    return std::nullopt;
  }
  return shard;
}

std::string StudyHead(std::span<const std::string> provenance) {
  std::string head;
  for (const std::string& line : provenance) head += Concat("# ", line, "\n");
  return head + "prior,n,mu,k,replicate,support,mcse,converged,ranked_support,ranked_mcse\n";
}

std::string RowText(const StudyRow& row) {
  const StudyCell& cell = row.cell;
  return Concat(TreePrior{.kind = cell.prior}.name(), ",", cell.n, ",", ExactText(cell.mu), ",",
                cell.k, ",", cell.replicate, ",", SupportText(row.support),
                row.converged ? ",true," : ",false,", SupportText(row.ranked), "\n");
}

std::optional<StudyRow> ParseRow(std::string_view line) {
  const std::vector<std::string> cells = absl::StrSplit(ToAbsl(line), ',');
  if (cells.size() != 10) return std::nullopt;
  const absl::StatusOr<TreePrior::Kind> kind = TreePrior::ParseKind(cells[0]);
  StudyRow row;
  if (!kind.ok() || !absl::SimpleAtoi(cells[1], &row.cell.n) ||
      !absl::SimpleAtod(cells[2], &row.cell.mu) || !absl::SimpleAtoi(cells[3], &row.cell.k) ||
      !absl::SimpleAtoi(cells[4], &row.cell.replicate) ||
      !absl::SimpleAtob(cells[7], &row.converged)) {
    return std::nullopt;
  }
  row.cell.prior = *kind;
  row.support = ParseSupport(cells[5], cells[6]);
  row.ranked = ParseSupport(cells[8], cells[9]);
  if (std::isnan(row.support.probability + row.support.mcse)) return std::nullopt;
  return row;
}

Support Rounded(Support support) {
  return ParseSupport(NumberText(support.probability, kFigures),
                      NumberText(support.mcse, kFigures));
}

std::optional<uint64_t> SeedOfStoppedStudy(const std::string& path) {
  if (path.empty()) return std::nullopt;
  const std::string text = ReadFile(JournalPath(path)).value_or("");
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    uint64_t seed = 0;
    if (absl::ConsumePrefix(&line, "# seed: ") && absl::SimpleAtoi(line, &seed)) return seed;
  }
  return std::nullopt;
}

absl::StatusOr<StudyFile> StudyFile::Open(const std::string& path, const std::string& head,
                                          bool force) {
  StudyFile file;
  if (path.empty()) return file;
  file.path_ = path;
  const auto refuse = [](const std::string& name) {
    return BadInput(Quoted(name), " already exists, and is not of this study. Choose another ",
                    "--out, or add --force.");
  };
  std::error_code error;
  if (std::filesystem::exists(path, error)) {
    if (!std::filesystem::is_regular_file(path, error)) {
      return BadInput(Quoted(path), " is not a plain file. Give --out the name of one.");
    }
    if (!force) {
      ASSIGN_OR_RETURN(const std::string finished, ReadFile(path));
      if (!finished.empty() && !finished.starts_with(head)) return refuse(path);
      if (!finished.empty()) file.TakeRows(finished, head.size());
    }
  }
  const std::string journal = JournalPath(path);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), error);
  file.journal_.reset(std::fopen(journal.c_str(), "ae"));
  if (file.journal_ == nullptr) {
    return absl::UnavailableError(Concat("Cannot write ", Quoted(path), ": ", LastError(), "."));
  }
  const int descriptor = fileno(file.journal_.get());
  // Some clusters' file systems have no locks, which is no reason to stop.
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return BadInput("Another study is writing ", Quoted(path),
                    ". Wait for it, or choose another --out.");
  }
  ASSIGN_OR_RETURN(const std::string text, ReadFile(journal));
  const bool same = text.starts_with(head);
  if (!force && !same && !head.starts_with(text)) return refuse(journal);
  const size_t kept = same && !force ? file.TakeRows(text, head.size()) : 0;
  if (ftruncate(descriptor, static_cast<off_t>(kept)) != 0) {
    return absl::DataLossError(Concat("Cannot write ", Quoted(journal), ": ", LastError(), "."));
  }
  if (kept == 0) RETURN_IF_ERROR(file.Write(head));
  return file;
}

size_t StudyFile::TakeRows(std::string_view text, size_t head_size) {
  size_t at = head_size;
  for (size_t end = 0; (end = text.find('\n', at)) != std::string_view::npos; at = end + 1) {
    const std::optional<StudyRow> row = ParseRow(text.substr(at, end - at));
    if (!row) break;
    earlier_[row->cell.Name()] = *row;
  }
  return at;
}

const StudyRow* StudyFile::Find(const StudyCell& cell) const {
  const auto found = earlier_.empty() ? earlier_.end() : earlier_.find(cell.Name());
  return found == earlier_.end() ? nullptr : &found->second;
}

absl::Status StudyFile::Write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), journal_.get()) == text.size() &&
      std::fflush(journal_.get()) == 0) {
    return absl::OkStatus();
  }
  return absl::DataLossError(Concat("Cannot write ", Quoted(JournalPath(path_)), ": ", LastError(),
                                    ". The same command goes on from the rows that are in it."));
}

absl::Status StudyFile::Append(const StudyRow& row) {
  return journal_ == nullptr ? absl::OkStatus() : Write(RowText(row));
}

absl::Status StudyFile::Finish(std::string_view text) {
  if (journal_ == nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(WriteFile(path_, text, /*durable=*/true));
  std::error_code error;
  std::filesystem::remove(JournalPath(path_), error);
  return absl::OkStatus();
}

}  // namespace coppice
