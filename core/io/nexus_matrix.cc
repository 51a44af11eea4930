#include "core/io/nexus_matrix.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "core/alignment/alphabet.h"
#include "core/alignment/edit.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

// What DIMENSIONS and FORMAT have said. A size of 0 was not given.
struct Layout {
  int64_t num_taxa = 0, num_sites = 0;
  bool interleaved = false;
  std::string datatype, symbols;
  int format_line = 0;
  Coding coding;
};

struct Setting {
  std::string key, value;
};

// "a=1 b c = mixed (x, y)" gives (a, 1), (b, ) and (c, mixed(x, y)).
std::vector<Setting> Settings(std::string_view text) {
  std::vector<Setting> settings;
  while (!(text = Trim(text)).empty()) {
    Setting& setting = settings.emplace_back();
    setting.key = Lower(TakeNexusWord(text, "=").text);
    text = Trim(text);
    if (!text.starts_with('=')) continue;
    text.remove_prefix(1);
    setting.value = TakeNexusWord(text, "(").text;
    text = Trim(text);
    if (!text.starts_with('(')) continue;
    const std::string_view group = text.substr(0, std::min(text.find(')'), text.size() - 1) + 1);
    setting.value += group;
    text.remove_prefix(group.size());
  }
  return settings;
}

absl::Status ReadDimensions(std::string_view text, Layout& layout) {
  for (const auto& [key, value] : Settings(text)) {
    if (key != "ntax" && key != "nchar") continue;
    const int64_t size = WholeNumber(value).value_or(0);
    if (size == 0) return BadInput(key, " is ", Quoted(value), ", not a positive whole number.");
    (key == "ntax" ? layout.num_taxa : layout.num_sites) = size;
  }
  return CheckSize(std::max<int64_t>(layout.num_taxa, 1), std::max<int64_t>(layout.num_sites, 1),
                   "");
}

// "0 1 2", "012" or "0~2".
absl::StatusOr<std::string> ReadSymbols(std::string_view text) {
  std::string letters, symbols;
  AppendCells(text, letters);
  for (size_t at = 0; at < letters.size(); ++at) {
    const bool range = letters[at] == '~' && at > 0 && at + 1 < letters.size();
    const int first = static_cast<uint8_t>(letters[range ? at - 1 : at]);
    const int last = static_cast<uint8_t>(letters[range ? at + 1 : at]);
    for (int code = first; code <= last; ++code) {
      const char symbol = static_cast<char>(code);
      if (code >= 0x7F || code <= ' ' || Contains("{}()", symbol)) {
        return BadInput("the symbols ", Quoted(text), " are not all plain letters and digits.");
      }
      if (!Contains(symbols, symbol) && !Contains("?,", symbol)) symbols += symbol;
    }
  }
  return symbols;
}

// "R={AG} 1 = (A C)".
absl::Status ReadEquates(std::string_view text, Coding& coding) {
  std::string cells;
  AppendCells(text, cells);
  for (std::string_view rest = cells; !rest.empty();) {
    const size_t last = rest.size() > 2 && Contains("{(", rest[2]) ? rest.find_first_of("})") : 2;
    if (last < 2 || last >= rest.size() || rest[1] != '=' || coding.equates.size() == UINT8_MAX) {
      return BadInput("cannot read the equate ", Quoted(text), ". Write it as in \"R={AG}\".");
    }
    coding.equates.push_back({rest[0], std::string(rest.substr(2, last - 1))});
    rest.remove_prefix(last + 1);
  }
  return absl::OkStatus();
}

absl::Status ReadFormat(std::string_view text, Layout& layout) {
  for (const auto& [key, value] : Settings(text)) {
    const bool on = Lower(value) != "no" && Lower(value) != "false";
    if (key == "datatype") {
      layout.datatype = value;
    } else if (key.starts_with("interleave")) {
      layout.interleaved = on;
    } else if (key == "symbols") {
      ASSIGN_OR_RETURN(layout.symbols, ReadSymbols(value));
    } else if (key == "equate") {
      RETURN_IF_ERROR(ReadEquates(value, layout.coding));
    } else if (key == "missing" || key == "gap" || key == "matchchar" || key == "match") {
      if (value.size() != 1 || Contains("{}()", value[0])) {
        return BadInput(key, " is ", Quoted(value), ", but must be one plain character.");
      }
      if (key.starts_with("match")) {
        layout.coding.match = value[0];
      } else if (!Contains(layout.coding.missing, value[0])) {
        layout.coding.missing += value;
      }
    } else if ((on && (key == "transpose" || key == "tokens" || key == "nolabels")) ||
               (!on && key == "labels")) {
      return BadInput("coppice does not read a matrix with the format ", Quoted(key),
                      ". Export it with a row for each taxon: its name, then a letter a site.");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Alphabet> DeclaredAlphabet(DataType type, const Layout& layout) {
  Alphabet alphabet = AlphabetOf(type);
  if (type != DataType::kMorphology) return alphabet;
  alphabet.symbols = layout.symbols;
  std::erase_if(alphabet.symbols,
                [&](char symbol) { return Contains(layout.coding.missing, symbol); });
  if (alphabet.num_states() > kMaxStates) {
    return BadInput("there are more symbols than the limit of ", kMaxStates, " states.");
  }
  if (alphabet.num_states() < 2) alphabet.symbols.clear();
  return alphabet;
}

absl::StatusOr<DataType> DeclaredType(std::string_view name) {
  if (const std::optional<DataType> type = ParseDataType(name)) return *type;
  return BadInput("coppice does not read the datatype ", Quoted(name),
                  ". It reads DNA, RNA, protein, standard, restriction and mixed.");
}

// "mixed(standard:1-20,dna:21-80)". A range without a type has that of the one before.
absl::Status ReadMixed(Layout& layout, int num_sites) {
  std::string_view list = std::string_view(layout.datatype).substr(layout.datatype.find('(') + 1);
  if (list.ends_with(')')) list.remove_suffix(1);
  Coding& coding = layout.coding;
  coding.site_alphabet.assign(num_sites, UINT8_MAX);
  size_t index = 0;
  for (std::string_view piece : SplitOutside(list, ',')) {
    if (const size_t colon = piece.find(':'); colon != kNotFound || coding.alphabets.empty()) {
      ASSIGN_OR_RETURN(const DataType type, DeclaredType(Trim(piece.substr(0, colon))));
      ASSIGN_OR_RETURN(const Alphabet alphabet, DeclaredAlphabet(type, layout));
      index = std::ranges::find(coding.alphabets, alphabet) - coding.alphabets.begin();
      if (index == coding.alphabets.size()) coding.alphabets.push_back(alphabet);
      piece.remove_prefix(colon + 1);
    }
    ASSIGN_OR_RETURN(const std::vector<int> sites, ParseSites(piece, num_sites));
    for (const int site : sites) {
      if (std::exchange(coding.site_alphabet[site], static_cast<uint8_t>(index)) != UINT8_MAX) {
        return BadInput("the mixed datatype gives site ", site + 1, " two types.");
      }
    }
  }
  const auto hole = std::ranges::find(coding.site_alphabet, UINT8_MAX);
  if (hole == coding.site_alphabet.end()) return absl::OkStatus();
  return BadInput("the mixed datatype gives site ", hole - coding.site_alphabet.begin() + 1,
                  " no type.");
}

absl::Status ChooseAlphabets(Layout& layout, std::span<const TextRow> rows,
                             std::optional<DataType> type) {
  if (StartsWithWord(layout.datatype, "mixed(")) {
    return ReadMixed(layout, static_cast<int>(layout.num_sites));
  }
  if (!type && !layout.datatype.empty()) {
    ASSIGN_OR_RETURN(type, DeclaredType(layout.datatype));
  }
  if (!type) type = layout.symbols.empty() ? DetectType(rows) : DataType::kMorphology;
  ASSIGN_OR_RETURN(const Alphabet alphabet, DeclaredAlphabet(*type, layout));
  layout.coding.alphabets = {alphabet};
  return absl::OkStatus();
}

class Matrix {
 public:
  Matrix(const Command& command, const Layout& layout, std::string_view source)
      : command_(command), layout_(layout), source_(source) {}

  absl::StatusOr<std::vector<TextRow>> Sequential() const {
    std::vector<TextRow> rows;
    LineReader lines(command_.rest, command_.line);
    Line line;
    while (!Trim(line.text).empty() || lines.Next(line)) {
      TextRow row{TakeNexusWord(line.text).text, "", line.number};
      if (std::ssize(rows) == layout_.num_taxa && layout_.num_taxa > 0) return TooMany(row);
      int64_t count = TakeFirstLine(line.text, row);
      int64_t before = count;
      while (count < layout_.num_sites && lines.Next(line)) {
        before = count;
        count += AppendCells(std::exchange(line.text, {}), row.cells);
      }
      line.text = count < layout_.num_sites ? "" : line.text;
      // A short row has swallowed the next one's first line.
      if (layout_.num_sites - before < count - layout_.num_sites) count = before;
      if (count != layout_.num_sites) return WrongLength(row, count);
      rows.push_back(std::move(row));
    }
    RETURN_IF_ERROR(CheckCount(rows.size()));
    return rows;
  }

  absl::StatusOr<std::vector<TextRow>> Interleaved() const {
    std::vector<TextRow> rows;
    absl::flat_hash_map<std::string, size_t> index;
    LineReader lines(command_.rest, command_.line);
    for (Line line; lines.Next(line);) {
      TextRow row{TakeNexusWord(line.text).text, "", line.number};
      const auto [entry, is_new] = index.try_emplace(row.name, rows.size());
      if (is_new) {
        if (std::ssize(rows) == layout_.num_taxa && layout_.num_taxa > 0) return TooMany(row);
        rows.push_back(std::move(row));
      } else if (std::ssize(rows) < layout_.num_taxa) {
        return BadInput(Place(source_, line.number), Quoted(row.name), " comes again after ",
                        rows.size(), " taxa, but ntax=", layout_.num_taxa,
                        ". Is the name used twice, or a row missing?");
      }
      AppendCells(line.text, rows[entry->second].cells);
    }
    for (const TextRow& row : rows) {
      const int64_t count = CountCells(row.cells);
      if (count != layout_.num_sites) return WrongLength(row, count);
    }
    RETURN_IF_ERROR(CheckCount(rows.size()));
    return rows;
  }

 private:
  // Takes all of the line, unless it is long enough to hold further rows.
  int64_t TakeFirstLine(std::string_view& text, TextRow& row) const {
    std::string_view rest = text;
    const int64_t count = AppendCells(TakeWord(rest), row.cells);
    if (count == layout_.num_sites && std::ssize(Trim(rest)) > count) {
      text = rest;
      return count;
    }
    row.cells.clear();
    return AppendCells(std::exchange(text, {}), row.cells);
  }

  absl::Status WrongLength(const TextRow& row, int64_t count) const {
    return BadInput(
        Place(source_, row.line), Quoted(row.name), " has ", count,
        " sites, but nchar=", layout_.num_sites, ". ",
        !command_.closed
            ? "The file ends inside the matrix: is it truncated?"
            : LengthAdvice(row.cells,
                           "Correct the row or nchar. A name with spaces needs quotes."));
  }

  absl::Status TooMany(const TextRow& row) const {
    return BadInput(Place(source_, row.line), "ntax=", layout_.num_taxa, ", but ", Quoted(row.name),
                    " is one more. Correct ntax or the name, or end the matrix with a semicolon.");
  }

  absl::Status CheckCount(size_t count) const {
    if (count > 0 && static_cast<int64_t>(count) >= layout_.num_taxa) return absl::OkStatus();
    return BadInput(Place(source_, command_.line), "the matrix ends after ", count,
                    " taxa, but ntax=", layout_.num_taxa, ".",
                    command_.closed ? "" : " Is the file truncated?");
  }

  const Command& command_;
  const Layout& layout_;
  std::string_view source_;
};

absl::StatusOr<Alignment> ReadMatrix(const Command& command, Layout layout, std::string_view source,
                                     const ReadOptions& options,
                                     std::vector<std::string>& notices) {
  if (layout.num_sites == 0) {
    return BadInput(Place(source, command.line),
                    "the matrix needs \"dimensions ntax=... nchar=...;\" before it.");
  }
  const Matrix matrix(command, layout, source);
  auto rows = layout.interleaved ? matrix.Interleaved() : matrix.Sequential();
  if (!rows.ok()) {
    auto other = layout.interleaved ? matrix.Sequential() : matrix.Interleaved();
    if (!other.ok() || layout.num_taxa == 0) return rows.status();
    rows = std::move(other);
    notices.push_back(Concat(Place(source, command.line), "the matrix is ",
                             layout.interleaved ? "not " : "",
                             "interleaved, whatever its format says, and was read so."));
  }
  RETURN_IF_ERROR(At(source, layout.format_line, ChooseAlphabets(layout, *rows, options.type)));
  return AlignmentFromText(*rows, std::move(layout.coding),
                           {std::string(source), options.type, options.dots});
}

absl::Status NoMatrix(std::span<const Command> commands, std::string_view source) {
  std::string advice;
  for (const Command& command : commands) {
    if (command.name == "tree") advice = " It holds trees, but an alignment is needed here.";
    if (command.name != "execute" && command.name != "exe") continue;
    advice = Concat(" It holds commands that execute ", Quoted(Trim(command.rest)),
                    ": give that file instead.");
    break;
  }
  return BadInput(Place(source), "this NEXUS file holds no matrix of data.", advice);
}

}  // namespace

absl::StatusOr<Alignment> NexusAlignment(std::span<const Command> commands, std::string_view source,
                                         const ReadOptions& options,
                                         std::vector<std::string>& notices) {
  std::vector<Alignment> matrices;
  Layout layout;
  int64_t listed_taxa = 0;
  for (const Command& command : commands) {
    if (command.block != "data" && command.block != "characters" && command.block != "taxa") {
      continue;
    }
    if (command.name == "begin") {
      layout = {};
      if (command.block != "taxa") layout.num_taxa = listed_taxa;
    } else if (command.name == "dimensions") {
      RETURN_IF_ERROR(At(source, command.line, ReadDimensions(command.rest, layout)));
      if (command.block == "taxa") listed_taxa = layout.num_taxa;
    } else if (command.name == "format") {
      layout.format_line = command.line;
      RETURN_IF_ERROR(At(source, command.line, ReadFormat(command.rest, layout)));
    } else if (command.name == "matrix") {
      ASSIGN_OR_RETURN(Alignment matrix, ReadMatrix(command, layout, source, options, notices));
      matrices.push_back(std::move(matrix));
    }
  }
  if (matrices.empty()) return NoMatrix(commands, source);
  if (matrices.size() == 1) return std::move(matrices[0]);
  notices.push_back(
      Concat(Place(source), "its ", matrices.size(), " matrices were joined end to end."));
  absl::StatusOr<Alignment> joined = Concatenate(matrices);
  RETURN_IF_ERROR(At(source, 0, joined.status()));
  return joined;
}

}  // namespace coppice
