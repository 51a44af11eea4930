#include "core/alignment/build.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "core/alignment/alphabet.h"
#include "core/alignment/message.h"
#include "core/base/status.h"

namespace coppice {
namespace {

constexpr int kUnknown = -1;

bool OpensSet(char letter) { return letter == '{' || letter == '('; }

// The bytes of the first cell: a letter or a set. A set that is not closed is its first byte alone.
size_t CellLength(std::string_view cells) {
  if (!OpensSet(cells[0])) return std::max(1, Utf8Length(cells));
  const size_t end = cells.find_first_of("{}()", 1);
  return end == std::string_view::npos || OpensSet(cells[end]) ? 1 : end + 1;
}

// Whether each byte is a cell.
bool IsPlain(std::string_view cells) {
  return !AnyByte(cells, [](int8_t byte) { return (byte < 0) | (byte == '{') | (byte == '('); });
}

absl::Status CheckNames(std::span<const std::string> names, std::span<const TextRow> rows,
                        std::string_view source) {
  absl::flat_hash_map<absl::string_view, size_t> seen;
  const auto line = [&](size_t taxon) { return rows.empty() ? 0 : rows[taxon].line; };
  for (size_t taxon = 0; taxon < names.size(); ++taxon) {
    const std::string& name = names[taxon];
    if (name.empty()) {
      return BadInput(Place(source, line(taxon)), "sequence ", taxon + 1, " has no name.");
    }
    if (const absl::Status status = CheckName(name); !status.ok()) {
      return BadInput(Place(source, line(taxon)), status.message());
    }
    const auto [first, is_new] = seen.try_emplace(name, taxon);
    if (is_new) continue;
    return BadInput(
        Place(source, line(taxon)), "the name ", Quoted(name), " is used twice",
        rows.empty() || line(taxon) == 0 ? "" : Concat(", first on line ", line(first->second)),
        ". Rename or remove one of the two sequences.");
  }
  return absl::OkStatus();
}

// The number of sites. The odd row is one that differs from most, and may be the first.
absl::StatusOr<int64_t> CommonLength(std::span<const TextRow> rows, std::string_view source) {
  std::vector<int64_t> lengths;
  std::map<int64_t, int> counts;
  for (const TextRow& row : rows) {
    if (row.cells.empty()) {
      return BadInput(Place(source, row.line), Quoted(row.name), " has no sequence.");
    }
    ++counts[lengths.emplace_back(CountCells(row.cells))];
  }
  int64_t common = lengths[0];
  for (const int64_t length : lengths) {
    if (counts[length] > counts[common]) common = length;
  }
  for (size_t taxon = 0; taxon < rows.size(); ++taxon) {
    if (lengths[taxon] == common) continue;
    const size_t others = counts[common];
    const std::string rest =
        others == 1
            ? Quoted(rows[std::ranges::find(lengths, common) - lengths.begin()].name) + " has"
            : Concat(others + 1 == rows.size() ? "the other " : "", others, " sequences have");
    return BadInput(Place(source, rows[taxon].line), Quoted(rows[taxon].name), " has ",
                    lengths[taxon], " sites, but ", rest, " ", common, ". ",
                    LengthAdvice(rows[taxon].cells, "Are the sequences aligned?"));
  }
  return common;
}

// The digits up to the highest seen, then as many letters as follow on without a hole, so that a
// stray letter is not taken for a state. Data without digits has the letters that it uses.
std::string SymbolsSeen(std::span<const TextRow> rows, const Coding& coding, size_t alphabet) {
  std::array<bool, 256> seen = {};
  for (const TextRow& row : rows) {
    std::string_view cells = row.cells;
    for (size_t site = 0; !cells.empty(); ++site) {
      const std::string_view cell = cells.substr(0, CellLength(cells));
      cells.remove_prefix(cell.size());
      if (coding.site_alphabet[site] != alphabet) continue;
      for (const char letter : cell) seen[static_cast<uint8_t>(absl::ascii_toupper(letter))] = true;
    }
  }
  const auto seen_as = [&](char letter) -> bool& {
    return seen[static_cast<uint8_t>(absl::ascii_toupper(letter))];
  };
  for (const char letter : coding.missing + coding.match) seen_as(letter) = false;
  for (const Coding::Equate& equate : coding.equates) {
    seen_as(equate.letter) = false;
    for (const char letter : equate.meaning) seen_as(letter) = true;
  }
  size_t count = 0;
  std::string letters;
  for (size_t state = 0; state < kMorphologySymbols.size(); ++state) {
    if (!seen_as(kMorphologySymbols[state])) continue;
    if (state < 10 || count == state) count = state + 1;
    if (state >= 10) letters += kMorphologySymbols[state];
  }
  if (count == 0 && letters.size() > 1) return letters;
  return std::string(kMorphologySymbols.substr(0, std::max<size_t>(count, 2)));
}

// Turns rows of text into codes, remembering the code of each letter.
class Encoder {
 public:
  Encoder(const Coding& coding, const TextOptions& options, Alignment& alignment)
      : coding_(coding), options_(options), alignment_(alignment) {
    letter_codes_.resize(alignment.alphabets.size());
    for (auto& codes : letter_codes_) codes.fill(kUnknown);
  }

  absl::Status Encode(const TextRow& row, size_t taxon) {
    const size_t num_sites = alignment_.site_alphabet.size();
    const uint8_t* site_alphabet = alignment_.site_alphabet.data();
    const std::array<int, 256>* letter_codes = letter_codes_.data();
    uint8_t* codes = alignment_.codes.data() + taxon * num_sites;
    std::string_view cells = row.cells;
    // Most rows hold only letters that are known by now.
    if (cells.size() == num_sites && letter_codes_.size() == 1) {
      int all = 0;
#pragma GCC unroll 4
      for (size_t site = 0; site < num_sites; ++site) {
        const int code = letter_codes[0][static_cast<uint8_t>(cells[site])];
        all |= code;
        codes[site] = static_cast<uint8_t>(code);
      }
      if (all != kUnknown) return absl::OkStatus();
    }
    for (size_t site = 0; site < num_sites; ++site) {
      int code = letter_codes[site_alphabet[site]][static_cast<uint8_t>(cells[0])];
      size_t length = 1;
      if (code == kUnknown) {
        length = CellLength(cells);
        if (cells[0] == coding_.match && taxon > 0) {
          code = alignment_.codes[site];
        } else {
          ASSIGN_OR_RETURN(code, Learn(cells.substr(0, length), row, site));
        }
      }
      codes[site] = static_cast<uint8_t>(code);
      cells.remove_prefix(length);
    }
    return absl::OkStatus();
  }

 private:
  StateSet Letter(const Alphabet& alphabet, char letter) const {
    for (const char missing : coding_.missing) {
      if (absl::ascii_toupper(missing) == absl::ascii_toupper(letter)) return Alignment::kMissing;
    }
    return LetterStates(alphabet, letter);
  }

  // 0 if any of it has no meaning.
  StateSet States(const Alphabet& alphabet, std::string_view cell) const {
    for (const Coding::Equate& equate : coding_.equates) {
      if (cell.size() != 1 || absl::ascii_toupper(equate.letter) != absl::ascii_toupper(cell[0])) {
        continue;
      }
      cell = equate.meaning;
      break;
    }
    if (cell.size() == 1) return Letter(alphabet, cell[0]);
    if (cell.empty() || !OpensSet(cell[0])) return 0;
    StateSet states = 0;
    for (const char letter : cell.substr(1, cell.size() - 2)) {
      if (std::string_view(" \t,/&").find(letter) != std::string_view::npos) continue;
      const StateSet one = Letter(alphabet, letter);
      if (one == 0) return 0;
      states |= one;
    }
    return states;
  }

  absl::StatusOr<int> Learn(std::string_view cell, const TextRow& row, size_t site) {
    const size_t index = alignment_.site_alphabet[site];
    const Alphabet& alphabet = alignment_.alphabets[index];
    StateSet states = cell[0] == coding_.match ? 0 : States(alphabet, cell);
    if (states == 0) {
      return BadInput(Place(options_.source, row.line), Quoted(row.name), " has ", Quoted(cell),
                      " at site ", site + 1, Fault(alphabet, cell));
    }
    // Where the symbols come from the data, a model may have more states than they.
    const bool closed = !coding_.alphabets[index].symbols.empty();
    if (closed && states == AllStates(alphabet.num_states())) states = Alignment::kMissing;
    std::vector<StateSet>& sets = alignment_.code_sets;
    const int code = static_cast<int>(std::ranges::find(sets, states) - sets.begin());
    if (code == static_cast<int>(sets.size())) {
      sets.push_back(states);
      RETURN_IF_ERROR(CheckCodes(sets, options_.source));
    }
    if (cell.size() == 1) letter_codes_[index][static_cast<uint8_t>(cell[0])] = code;
    return code;
  }

  std::string Fault(const Alphabet& alphabet, std::string_view cell) const {
    if (cell[0] == coding_.match) {
      return ", which means a match with the first sequence, but this is the first sequence.";
    }
    if (cell == ".") {
      return ". A dot could be a match with the first sequence or a gap: say which with "
             "--dots match or --dots gap.";
    }
    if (cell.size() == 1 && OpensSet(cell[0])) return ", an unclosed set of states.";
    if (static_cast<uint8_t>(cell[0]) >= 0x80) {
      return ", which is not a plain letter or \"-\". Did a word processor change the file?";
    }
    if (alphabet.type == DataType::kMorphology) {
      return Concat(", but the states are ", Quoted(alphabet.symbols),
                    ". Correct it, or declare the symbols in a NEXUS file.");
    }
    return Concat(", which is not a letter of ", DataTypeName(alphabet.type),
                  " data. Correct it, or give the type of data with --seqtype.");
  }

  const Coding& coding_;
  const TextOptions& options_;
  Alignment& alignment_;
  std::vector<std::array<int, 256>> letter_codes_;  // For each alphabet.
};

}  // namespace

int64_t CountCells(std::string_view cells) {
  if (IsPlain(cells)) return static_cast<int64_t>(cells.size());
  int64_t count = 0;
  for (; !cells.empty(); ++count) cells.remove_prefix(CellLength(cells));
  return count;
}

std::string LengthAdvice(std::string_view cells, std::string_view otherwise) {
  for (int64_t site = 1; !cells.empty(); ++site) {
    const std::string_view cell = cells.substr(0, CellLength(cells));
    if (cell.size() == 1 && OpensSet(cell[0])) {
      return Concat("It has an unclosed ", Quoted(cell), " at site ", site, ".");
    }
    if (static_cast<uint8_t>(cell[0]) >= 0x80 || cell == ">" || cell == "}" || cell == ")") {
      return Concat("It has a stray ", Quoted(cell), " at site ", site, ".");
    }
    cells.remove_prefix(cell.size());
  }
  return std::string(otherwise);
}

DataType DetectType(std::span<const TextRow> rows) {
  // The start of each row is enough, unless it is mostly gaps.
  constexpr int64_t kEnough = 2000;
  std::array<int64_t, 256> counts = {};
  for (const TextRow& row : rows) {
    int64_t seen = 0;
    for (const char letter : row.cells) {
      ++counts[static_cast<uint8_t>(letter)];
      if (absl::ascii_isalnum(letter) && letter != 'N' && letter != 'n' && ++seen == kEnough) break;
    }
  }
  const auto count = [&](std::string_view letters) {
    int64_t sum = 0;
    for (const char letter : letters) {
      sum +=
          counts[letter] + (absl::ascii_isalpha(letter) ? counts[absl::ascii_tolower(letter)] : 0);
    }
    return sum;
  };
  const int64_t bases = count("ACGTU");
  const int64_t iupac = bases + count("RYSWKMBDHV");
  const int64_t letters = iupac + count("EFIJLOPQZ");
  if (count("0123456789") > letters) return DataType::kMorphology;
  const bool dna = 5 * bases >= 4 * letters ||
                   (20 * iupac >= 19 * letters && 3 * bases >= letters) ||
                   (iupac == letters && letters >= 100);
  return dna ? DataType::kDna : DataType::kProtein;
}

absl::Status CheckName(std::string_view name) {
  if (name.size() > kMaxNameBytes) {
    return BadInput("the name ", Quoted(name), " is over the limit of ", kMaxNameBytes, " bytes.");
  }
  for (std::string_view rest = name; !rest.empty(); rest.remove_prefix(Utf8Length(rest))) {
    if (Utf8Length(rest) == 0) {
      return BadInput("the name ", Quoted(name), " is not UTF-8. Save the file in that encoding.");
    }
    if (absl::ascii_iscntrl(rest[0]) && rest[0] != '\t') {
      return BadInput("the name ", Quoted(name), " holds a line end or a control character.");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSize(int64_t num_taxa, int64_t num_sites, std::string_view source) {
  if (num_taxa <= 0 || num_sites <= 0) {
    return BadInput(Place(source), "there are no ", num_taxa <= 0 ? "sequences." : "sites.");
  }
  if (num_taxa <= kMaxTaxa && num_sites <= kMaxSites && num_taxa * num_sites <= kMaxCells) {
    return absl::OkStatus();
  }
  return BadInput(Place(source), num_taxa, " taxa by ", num_sites, " sites is over the limit of ",
                  kMaxTaxa, " taxa, ", kMaxSites, " sites and ", kMaxCells, " cells.");
}

absl::Status CheckCodes(std::span<const StateSet> code_sets, std::string_view source) {
  const auto ambiguous = [](StateSet set) { return !std::has_single_bit(set); };
  if (code_sets.size() <= 256 && std::ranges::count_if(code_sets, ambiguous) <= kMaxAmbiguousSets) {
    return absl::OkStatus();
  }
  return BadInput(Place(source), "the data has more than ", kMaxAmbiguousSets,
                  " different sets of states, which is the limit. Write the rarest as \"?\".");
}

absl::StatusOr<Alignment> AlignmentFromText(std::span<const TextRow> rows,
                                            const TextOptions& options) {
  return AlignmentFromText(rows, Coding{}, options);
}

absl::StatusOr<Alignment> AlignmentFromText(std::span<const TextRow> rows, Coding coding,
                                            const TextOptions& options) {
  RETURN_IF_ERROR(CheckSize(std::ssize(rows), 1, options.source));
  Alignment alignment;
  for (const TextRow& row : rows) alignment.taxa.push_back(row.name);
  RETURN_IF_ERROR(CheckNames(alignment.taxa, rows, options.source));
  ASSIGN_OR_RETURN(const int64_t num_sites, CommonLength(rows, options.source));
  RETURN_IF_ERROR(CheckSize(std::ssize(rows), num_sites, options.source));

  if (coding.alphabets.empty()) {
    coding.alphabets = {AlphabetOf(options.type ? *options.type : DetectType(rows))};
  }
  if (coding.match == 0 && coding.missing.find('.') == std::string::npos) {
    if (options.dots == Dots::kMatch) coding.match = '.';
    if (options.dots == Dots::kGap) coding.missing += '.';
  }
  coding.site_alphabet.resize(num_sites);
  alignment.alphabets = coding.alphabets;
  for (size_t index = 0; index < coding.alphabets.size(); ++index) {
    std::string& symbols = alignment.alphabets[index].symbols;
    if (symbols.empty()) symbols = SymbolsSeen(rows, coding, index);
  }
  alignment.site_alphabet = std::move(coding.site_alphabet);
  alignment.codes.resize(rows.size() * num_sites);
  Encoder encoder(coding, options, alignment);
  for (size_t taxon = 0; taxon < rows.size(); ++taxon) {
    RETURN_IF_ERROR(encoder.Encode(rows[taxon], taxon));
  }
  return alignment;
}

absl::StatusOr<Alignment> AlignmentFromSets(std::vector<std::string> taxa, Alphabet alphabet,
                                            std::vector<StateSet> code_sets,
                                            std::vector<uint8_t> codes,
                                            std::vector<double> site_weights) {
  const size_t num_sites = taxa.empty() ? 0 : codes.size() / taxa.size();
  RETURN_IF_ERROR(CheckSize(std::ssize(taxa), static_cast<int64_t>(num_sites), ""));
  RETURN_IF_ERROR(CheckNames(taxa, {}, ""));
  RETURN_IF_ERROR(CheckCodes(code_sets, ""));
  if (alphabet.num_states() < 2 || alphabet.num_states() > kMaxStates) {
    return BadInput("The data has ", alphabet.num_states(), " states, but needs 2 to ", kMaxStates,
                    ".");
  }
  if (codes.size() != num_sites * taxa.size()) return BadInput("The rows are not equally long.");
  const auto valid = [](double weight) { return std::isfinite(weight) && weight >= 0; };
  if (!site_weights.empty() &&
      (site_weights.size() != num_sites || !std::ranges::all_of(site_weights, valid))) {
    return BadInput("Each of the ", num_sites, " sites needs a weight of zero or more.");
  }
  const StateSet all = AllStates(alphabet.num_states());
  for (StateSet& set : code_sets) set = (set & all) == all ? Alignment::kMissing : set & all;
  for (size_t cell = 0; cell < codes.size(); ++cell) {
    if (codes[cell] < code_sets.size() && code_sets[codes[cell]] != 0) continue;
    return BadInput(Quoted(taxa[cell / num_sites]), " has no valid state at site ",
                    cell % num_sites + 1, ".");
  }
  return Alignment{std::move(taxa),      {std::move(alphabet)}, std::vector<uint8_t>(num_sites),
                   std::move(code_sets), std::move(codes),      std::move(site_weights)};
}

}  // namespace coppice
