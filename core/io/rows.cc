#include "core/io/rows.h"

#include <algorithm>
#include <map>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

enum class NameStyle : uint8_t { kWord, kTenLetters, kTwoSpaces };

// Removes the name from the start of a line.
std::string_view TakeName(std::string_view& line, NameStyle style) {
  if (style == NameStyle::kWord) return TakeWord(line);
  size_t end = 0;
  if (style == NameStyle::kTenLetters) {
    for (int letter = 0; letter < 10 && end < line.size(); ++letter) {
      end += std::max(1, Utf8Length(line.substr(end)));
    }
  } else {
    line = Trim(line);
    end = std::min({line.find("  "), line.find('\t'), line.size()});
  }
  const std::string_view name = Trim(line.substr(0, end));
  line.remove_prefix(end);
  return name;
}

struct Reading {
  std::vector<TextRow> rows;
  absl::Status status;
  int64_t good_rows = 0;  // The reading that gets furthest has the most telling message.
};

struct Phylip {
  absl::Status WrongLength(const TextRow& row, int64_t count) const {
    return BadInput(Place(source, row.line), Quoted(row.name), " has ", count,
                    " sites, but the header says ", num_sites, ". ",
                    LengthAdvice(row.cells, "Are the sequences aligned, and the file whole?"));
  }

  absl::Status TooFew(size_t count) const {
    return BadInput(Place(source), "the file ends after ", count,
                    " sequences, but the header says ", num_taxa, ".");
  }

  Reading Sequential(NameStyle style) const {
    Reading reading;
    size_t at = 0;
    for (; reading.good_rows < num_taxa; ++reading.good_rows) {
      if (at == lines.size()) return {{}, TooFew(reading.rows.size()), reading.good_rows};
      std::string_view text = lines[at].text;
      TextRow row{std::string(TakeName(text, style)), "", lines[at++].number};
      int64_t count = AppendCells(text, row.cells);
      int64_t before = count;
      while (count < num_sites && at < lines.size()) {
        before = count;
        count += AppendCells(lines[at++].text, row.cells);
      }
      if (count != num_sites) {
        // A short row has swallowed the next one's first line.
        if (num_sites - before < count - num_sites) count = before;
        return {{}, WrongLength(row, count), reading.good_rows};
      }
      reading.rows.push_back(std::move(row));
    }
    if (at < lines.size()) {
      std::string_view text = lines[at].text;
      reading.status =
          BadInput(Place(source, lines[at].number), "the header says ", num_taxa,
                   " sequences, but more follow: ", Quoted(TakeName(text, style)), ".");
    }
    return reading;
  }

  Reading Interleaved(NameStyle style) const {
    if (std::ssize(lines) < num_taxa) return {{}, TooFew(lines.size()), 0};
    Reading reading;
    std::vector<int64_t> counts(num_taxa);
    for (size_t at = 0; at < lines.size(); ++at) {
      std::string_view text = lines[at].text;
      std::string_view after_name = text;
      const std::string_view name = TakeName(after_name, style);
      if (std::ssize(reading.rows) < num_taxa) {
        reading.rows.push_back({std::string(name), "", lines[at].number});
      }
      // Some programs repeat the names in every block.
      TextRow& row = reading.rows[at % num_taxa];
      if (name == row.name) text = after_name;
      counts[at % num_taxa] += AppendCells(text, row.cells);
    }
    std::map<int64_t, int64_t> tally;
    for (const int64_t count : counts) ++tally[count];
    const bool all_alike = tally.size() == 1 && lines.size() % num_taxa == 0 && counts[0] > 0;
    reading.good_rows = all_alike ? num_taxa : tally[num_sites];
    for (int64_t taxon = 0; taxon < num_taxa && reading.status.ok(); ++taxon) {
      if (counts[taxon] == num_sites) continue;
      reading.status = WrongLength(reading.rows[taxon], counts[taxon]);
    }
    return reading;
  }

  std::string_view source;
  int64_t num_taxa = 0, num_sites = 0;
  std::vector<Line> lines;
};

bool SameRows(std::span<const TextRow> a, std::span<const TextRow> b) {
  return std::ranges::equal(a, b, [](const TextRow& x, const TextRow& y) {
    return x.name == y.name && x.cells == y.cells;
  });
}

}  // namespace

absl::StatusOr<std::vector<TextRow>> FastaRows(std::string_view text, std::string_view source) {
  std::vector<TextRow> rows;
  LineReader lines(text);
  for (Line line; lines.Next(line);) {
    const std::string_view content = Trim(line.text);
    if (content[0] == '>') {
      rows.push_back({std::string(Trim(content.substr(1))), "", line.number});
      RETURN_IF_ERROR(CheckSize(std::ssize(rows), 1, source));
    } else if (content[0] != ';' && content[0] != '#' && !rows.empty()) {
      AppendCells(content, rows.back().cells);
    }
  }
  return rows;
}

absl::StatusOr<std::vector<TextRow>> ClustalRows(std::string_view text, std::string_view source) {
  std::vector<TextRow> rows;
  absl::flat_hash_map<std::string, size_t> index;
  bool first_block = true;
  int last_line = 0;
  LineReader lines(text);
  Line line = SkipComments(lines);
  while (lines.Next(line)) {
    if (line.text.find_first_not_of(" \t*:.") == kNotFound) continue;  // Marks of conservation.
    if (!rows.empty() && line.number > last_line + 1) first_block = false;
    last_line = line.number;
    std::string_view rest = line.text;
    const std::string name(TakeWord(rest));
    // A line may end with the number of letters so far.
    rest = Trim(rest);
    const size_t blank = rest.find_last_of(kBlanks);
    if (blank != kNotFound && WholeNumber(rest.substr(blank + 1))) rest = rest.substr(0, blank);
    if (first_block) {
      index[name] = rows.size();
      rows.push_back({name, "", line.number});
    }
    const auto row = index.find(name);
    if (row == index.end()) {
      return BadInput(Place(source, line.number), Quoted(name), " is not in the first block.");
    }
    AppendCells(rest, rows[row->second].cells);
  }
  return rows;
}

absl::StatusOr<std::vector<std::vector<TextRow>>> PhylipReadings(std::string_view text,
                                                                 std::string_view source) {
  Phylip phylip{source, 0, 0, {}};
  LineReader lines(text);
  Line line = SkipComments(lines);
  phylip.num_taxa = WholeNumber(TakeWord(line.text)).value_or(0);
  phylip.num_sites = WholeNumber(TakeWord(line.text)).value_or(0);
  const std::string layout = Lower(TakeWord(line.text));
  RETURN_IF_ERROR(CheckSize(phylip.num_taxa, phylip.num_sites, source));
  // In PAML's files, notes follow "//".
  while (lines.Next(line) && !line.text.starts_with("//")) phylip.lines.push_back(line);

  std::vector<std::vector<TextRow>> readings;
  Reading nearest{{}, absl::OkStatus(), -1};
  for (const bool interleaved : {false, true}) {
    if (layout == (interleaved ? "s" : "i")) continue;
    // With a line for each sequence, the two layouts are one.
    if (!readings.empty() && std::ssize(phylip.lines) == phylip.num_taxa) break;
    for (const NameStyle style :
         {NameStyle::kWord, NameStyle::kTenLetters, NameStyle::kTwoSpaces}) {
      Reading reading = interleaved ? phylip.Interleaved(style) : phylip.Sequential(style);
      if (reading.status.ok()) {
        if (readings.empty() || !SameRows(readings[0], reading.rows)) {
          readings.push_back(std::move(reading.rows));
        }
        break;
      }
      if (reading.good_rows > nearest.good_rows) nearest = std::move(reading);
    }
  }
  if (readings.empty()) return nearest.status;
  return readings;
}

}  // namespace coppice
