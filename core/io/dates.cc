#include "core/io/dates.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/calendar.h"
#include "core/io/scan.h"
#include "core/io/table.h"

namespace coppice {
namespace {

// The first separator that at least half of the lines have, or 0.
char Separator(std::string_view text) {
  for (const char separator : {'\t', ';', ',', '|'}) {
    int64_t balance = 0;
    LineReader lines(text);
    for (Line line; lines.Next(line);) {
      if (line.text[0] != '#') balance += Contains(Trim(line.text), separator) ? 1 : -1;
    }
    // Names often hold "|", so it separates only where blanks do not.
    if (balance >= 0 && Contains(text, separator) && (separator != '|' || !Contains(text, ' '))) {
      return separator;
    }
  }
  return 0;
}

// The last word of a line is the date, and the rest is the name.
std::vector<TableRow> SpacedRows(std::string_view text) {
  std::vector<TableRow> rows;
  const auto unquoted = [](std::string_view cell) {
    const bool quoted = cell.size() > 1 && Contains("\"'", cell[0]) && cell.back() == cell[0];
    return std::string(quoted ? cell.substr(1, cell.size() - 2) : cell);
  };
  LineReader lines(text);
  for (Line line; lines.Next(line);) {
    const std::string_view content = Trim(line.text);
    const size_t blank = std::min(content.find_last_of(kBlanks), content.size());
    rows.push_back(
        {{unquoted(Trim(content.substr(0, blank))), unquoted(Trim(content.substr(blank)))},
         line.number});
  }
  return rows;
}

std::string_view Cell(const TableRow& row, size_t column) {
  return column < row.cells.size() ? row.cells[column] : std::string_view();
}

int64_t Filled(const TableRow& row) {
  return std::ranges::count_if(row.cells, [](const std::string& cell) { return !cell.empty(); });
}

// Whether a heading such as "Collection_Date" or "age (ky)" has one of the words.
bool HasWord(std::string_view heading, std::string_view words) {
  std::string spaced;
  for (size_t at = 0; at < heading.size(); ++at) {
    if (at > 0 && absl::ascii_islower(heading[at - 1]) && absl::ascii_isupper(heading[at]))
      spaced += ' ';
    spaced += absl::ascii_isalpha(heading[at]) ? absl::ascii_tolower(heading[at]) : ' ';
  }
  for (std::string_view rest = spaced; !Trim(rest).empty();) {
    if (Contains(Concat(" ", words, " "), Concat(" ", TakeWord(rest), " "))) return true;
  }
  return false;
}

constexpr std::string_view kAgeWords = "age ages height heights bp";

class Columns {
 public:
  Columns(const TableRow& header, std::span<const TableRow> rows, bool ages)
      : header_(header), ages_(ages) {
    std::vector<int64_t> filled, dated;
    for (const TableRow& row : rows) {
      filled.resize(std::max(filled.size(), row.cells.size()));
      dated.resize(filled.size());
      for (size_t column = 0; column < row.cells.size(); ++column) {
        filled[column] += row.cells[column].empty() ? 0 : 1;
        dated[column] += LooksLikeDate(row.cells[column]) ? 1 : 0;
      }
    }
    for (size_t column = 0; column < filled.size(); ++column) {
      if (filled[column] == 0) continue;
      used_.push_back(column);
      (2 * dated[column] >= filled[column] ? numeric_ : textual_).push_back(column);
    }
  }

  absl::StatusOr<size_t> Date() const {
    for (const std::string_view words :
         {ages_ ? kAgeWords : "date dates", std::string_view("year years time"),
          ages_ ? "date dates" : kAgeWords}) {
      const std::vector<size_t> found = Headed(words);
      if (found.size() == 1) return Whole(found[0]);
      for (const size_t column : found) {
        const std::string heading = Lower(Cell(header_, column));
        if (heading == (ages_ ? "age" : "date")) return column;
      }
      if (found.size() > 1) {
        return BadInput(
            "both ", Quoted(Cell(header_, found[0])), " and ", Quoted(Cell(header_, found[1])),
            " could hold the dates. Call the right column \"", ages_ ? "age" : "date", "\".");
      }
    }
    if (numeric_.size() == 1) return numeric_[0];
    if (used_.size() == 2) return used_[1];
    return BadInput("it is not clear which column holds the dates. Keep only names and dates, or ",
                    "add a header with \"name\" and \"", ages_ ? "age" : "date", "\".");
  }

  size_t Name(size_t date) const {
    for (const std::string_view words :
         {"taxon taxa tip label", "strain name names", "sequence accession isolate sample id"}) {
      for (const size_t column : Headed(words)) {
        if (column != date) return column;
      }
    }
    for (const auto* columns : {&textual_, &used_}) {
      for (const size_t column : *columns) {
        if (column != date) return column;
      }
    }
    return 0;
  }

 private:
  std::vector<size_t> Headed(std::string_view words) const {
    std::vector<size_t> found;
    for (const size_t column : used_) {
      if (HasWord(Cell(header_, column), words)) found.push_back(column);
    }
    return found;
  }

  // Refuses a date that goes on in other columns.
  absl::StatusOr<size_t> Whole(size_t column) const {
    if (HasWord(Cell(header_, column), "year") && !Headed("month").empty()) {
      return BadInput("the year and the month are in separate columns. Join them, as 2014-03-09.");
    }
    if (std::ranges::find(numeric_, column + 1) != numeric_.end() &&
        Cell(header_, column + 1).empty()) {
      return BadInput(
          "the dates run on into a column without a heading. Do they have decimal commas?");
    }
    return column;
  }

  const TableRow& header_;
  bool ages_;
  std::vector<size_t> used_, numeric_, textual_;
};

bool IsMissing(std::string_view text) {
  const std::string word = Lower(Trim(text));
  return word.empty() ||
         Contains("|na|n/a|#n/a|nan|null|none|unknown|?|-|", Concat("|", word, "|"));
}

// Refuses whole numbers that are most likely dates in a form that would be misread.
absl::Status CheckPlainNumbers(const DateTable& table) {
  bool two_digits = true, eight_digits = true, leading_zero = false, late = false;
  for (const DateTable::Entry& entry : table.entries) {
    const int64_t number = WholeNumber(entry.text).value_or(-1);
    two_digits &= number >= 0 && entry.text.size() == 2;
    eight_digits &= number >= 1800'01'01 && number <= 2200'12'31 && number / 100 % 100 <= 12 &&
                    number % 100 <= 31;
    leading_zero |= entry.text.starts_with('0');
    late |= number >= 50;
  }
  const DateTable::Entry& first = table.entries[0];
  const std::string example = Concat(Place(table.source, first.line), "dates such as ",
                                     Quoted(first.text), " of ", Quoted(first.label));
  if (two_digits && (table.source == kNamesSource || (leading_zero && late))) {
    return BadInput(
        example, " have two digits, and the century is never guessed. Give ",
        "--date-offset 1900 or 2000, or 0 if they are not years, or write them in full.");
  }
  if (!eight_digits) return absl::OkStatus();
  return BadInput(example,
                  " could be days or numbers. Write days as 2014-03-09, or give --date-offset 0.");
}

// The order of day and month, if some dates show it and none contradicts it.
absl::StatusOr<DayOrder> CommonDayOrder(const DateTable& table) {
  const DateTable::Entry* witness = nullptr;
  DayOrder common = DayOrder::kUnknown;
  for (const DateTable::Entry& entry : table.entries) {
    const DayOrder order = DayOrderOf(entry.text);
    if (order == DayOrder::kUnknown) continue;
    if (witness != nullptr && order != common) {
      return BadInput(
          Place(table.source, entry.line), Quoted(entry.text), " and ", Quoted(witness->text),
          " have the day and the month in different orders. Write dates as 2014-03-09.");
    }
    witness = &entry;
    common = order;
  }
  return common;
}

// A first row with a faulty date looks like a title, and a name may start with "#".
DateTable WithSkippedTaxa(DateTable table, const TaxonIndex& index, size_t num_taxa) {
  std::vector<bool> listed(num_taxa);
  for (const DateTable::Entry& entry : table.entries) {
    if (const int taxon = index.Find(entry.label); taxon >= 0) listed[taxon] = true;
  }
  for (const DateTable::Entry& entry : table.skipped) {
    const int taxon = index.Find(entry.label);
    if (taxon >= 0 && !listed[taxon]) table.entries.push_back(entry);
  }
  table.skipped.clear();
  return table;
}

}  // namespace

absl::StatusOr<DateTable> ParseDateTable(std::string_view text, std::string_view source,
                                         bool ages) {
  std::vector<TableRow> rows;
  if (const char separator = Separator(text)) {
    ASSIGN_OR_RETURN(rows, ParseTable(text, separator, source));
  } else {
    rows = SpacedRows(text);
  }
  // Titles and the header come before the first row that has a date and something else.
  const auto is_data = [](const TableRow& row) {
    return Filled(row) >= 2 && !row.cells[0].starts_with('#') &&
           std::ranges::any_of(row.cells, LooksLikeDate);
  };
  const auto first = std::ranges::find_if(rows, is_data);
  if (first == rows.end()) {
    return BadInput(Place(source), "no line has a name and a date, as in \"Lima7,2014-03-09\".");
  }
  TableRow header;
  for (auto row = rows.begin(); row != first; ++row) {
    const auto heads_dates = [](const std::string& cell) {
      return HasWord(cell, "date dates year years time") || HasWord(cell, kAgeWords);
    };
    if (Filled(*row) >= 2 && std::ranges::any_of(row->cells, heads_dates)) header = *row;
  }
  std::vector<TableRow> skipped(rows.begin(), first);
  rows.erase(rows.begin(), first);
  for (const TableRow& row : rows) {
    if (row.cells[0].starts_with('#')) skipped.push_back(row);
  }
  std::erase_if(rows, [&](const TableRow& row) {
    return row.cells[0].starts_with('#') || row.cells == header.cells;
  });

  const Columns columns(header, rows, ages);
  const absl::StatusOr<size_t> date = columns.Date();
  RETURN_IF_ERROR(At(source, header.line, date.status()));
  if (!ages && HasWord(Cell(header, *date), kAgeWords)) {
    return BadInput(
        Place(source, header.line), "the column ", Quoted(Cell(header, *date)),
        " seems to hold ages, which run backwards. Give the file to --ages, or call the ",
        "column \"date\".");
  }
  if (ages && HasWord(Cell(header, *date), "date dates") &&
      !HasWord(Cell(header, *date), kAgeWords)) {
    return BadInput(
        Place(source, header.line), "the column ", Quoted(Cell(header, *date)),
        " seems to hold dates, which run forwards. Give the file to --dates, or call the ",
        "column \"age\".");
  }
  const size_t name = columns.Name(*date);
  DateTable table{std::string(source), ages, {}};
  for (const TableRow& row : rows) {
    // A note under the table has no date. If it is a taxon, ResolveDates finds that it has none.
    if (IsMissing(Cell(row, *date)) && Filled(row) < 2) continue;
    table.entries.push_back(
        {std::string(Cell(row, name)), std::string(Cell(row, *date)), row.line});
  }
  for (const TableRow& row : skipped) {
    if (row.line == header.line) continue;
    table.skipped.push_back(
        {std::string(Cell(row, name)), std::string(Cell(row, *date)), row.line});
  }
  return table;
}

absl::StatusOr<std::vector<DateRange>> ResolveDates(const DateTable& table,
                                                    std::span<const std::string> taxa,
                                                    const DateOptions& options) {
  const std::string_view noun = table.ages ? "age" : "date";
  std::vector<std::string> all(taxa.begin(), taxa.end());
  all.insert(all.end(), options.dropped.begin(), options.dropped.end());
  const TaxonIndex index(all);
  if (!table.skipped.empty()) {
    return ResolveDates(WithSkippedTaxa(table, index, all.size()), taxa, options);
  }
  if (!options.offset && !table.ages && !table.entries.empty())
    RETURN_IF_ERROR(CheckPlainNumbers(table));
  ASSIGN_OR_RETURN(const DayOrder order, CommonDayOrder(table));

  std::vector<DateRange> dates(taxa.size());
  std::vector<const DateTable::Entry*> given(taxa.size());
  const DateTable::Entry *calendar = nullptr, *not_a_year = nullptr;
  for (const DateTable::Entry& entry : table.entries) {
    const absl::StatusOr<int> taxon = index.Match(entry.label);
    RETURN_IF_ERROR(At(table.source, entry.line, taxon.status()));
    if (*taxon >= std::ssize(taxa) || IsMissing(entry.text)) continue;
    const auto fault = [&](const auto&... pieces) {
      return BadInput(Place(table.source, entry.line), "the ", noun, " of ", Quoted(entry.label),
                      ": ", pieces...);
    };
    const absl::StatusOr<DateValue> value = ParseDateValue(entry.text, order);
    if (!value.ok()) return fault(value.status().message());
    DateRange range = value->range;
    if (value->calendar) {
      if (table.ages) return fault(Quoted(entry.text), " is a date. Give dates to --dates.");
      calendar = &entry;
    } else {
      range = {range.low + options.offset.value_or(0), range.high + options.offset.value_or(0)};
      if (!(std::abs(range.low) < 1e15 && std::abs(range.high) < 1e15))
        return fault(Quoted(entry.text), " is too large: the limit is 1e15.");
      if (table.ages && range.low < 0) return fault(Quoted(entry.text), " is negative.");
      if (range.high > 3000 || (range.low >= 0 && range.high < 100)) not_a_year = &entry;
    }
    if (given[*taxon] != nullptr && dates[*taxon] != range) {
      return fault("it is given twice, as ", Quoted(given[*taxon]->text), " and ",
                   Quoted(entry.text), ".");
    }
    given[*taxon] = &entry;
    dates[*taxon] = range;
  }
  if (calendar != nullptr && not_a_year != nullptr) {
    return BadInput(Place(table.source, not_a_year->line), "the date of ",
                    Quoted(not_a_year->label), ", ", Quoted(not_a_year->text),
                    ", is not a year in full, but others are like ", Quoted(calendar->text),
                    ". Did a spreadsheet change it?");
  }
  const auto absent = std::ranges::find(given, nullptr);
  if (absent == given.end()) return dates;
  const auto others = std::ranges::count(given, nullptr) - 1;
  return BadInput(
      Place(table.source), "there is no ", noun, " for ", Quoted(taxa[absent - given.begin()]),
      others > 0 ? Concat(" or for ", others, " more of the ", taxa.size(), " taxa") : "",
      ". Give one, or a range such as 2001:2010, or leave the taxon out with --delete.");
}

}  // namespace coppice
