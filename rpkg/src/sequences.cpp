// ape's and phangorn's sequences, in and out.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "bridge.h"
#include "core/alignment/alphabet.h"

namespace coppice::r {
namespace {

SEXP Attribute(SEXP value, const char* name) { return Rf_getAttrib(value, Rf_install(name)); }

// The cells of a matrix of taxa by sites, or of a list with a vector for each taxon.
class Grid {
 public:
  Grid(SEXP data, SEXPTYPE type, std::string_view argument)
      : data_(data), is_list_(TYPEOF(data) == VECSXP) {
    if (!is_list_ && !Rf_isMatrix(data)) Refuse(argument, "must have a row for each taxon.");
    taxa = ReadStrings(is_list_ ? Rf_getAttrib(data, R_NamesSymbol)
                                : Rf_GetRowNames(Rf_getAttrib(data, R_DimNamesSymbol)),
                       Concat("labels(", argument, ")"));
    if (taxa.empty()) Refuse(argument, "must have sequences, each with a name.");
    sites = is_list_ ? Rf_xlength(Row(0)) : Rf_ncols(data);
    for (size_t taxon = 0; taxon < taxa.size(); ++taxon) {
      if (TYPEOF(Row(taxon)) != type) {
        Refuse(argument, "must hold ", Rf_type2char(type), " values, not ",
               Rf_type2char(TYPEOF(Row(taxon))), ".");
      }
      if (is_list_ && Rf_xlength(Row(taxon)) != sites) {
        Refuse(argument, "has ", Rf_xlength(Row(taxon)), " sites for \"", taxa[taxon], "\", but ",
               sites, " for \"", taxa[0], "\". Are the sequences aligned?");
      }
    }
  }

  SEXP Row(size_t taxon) const {
    return is_list_ ? VECTOR_ELT(data_, static_cast<R_xlen_t>(taxon)) : data_;
  }
  // Where a cell is within Row(taxon).
  R_xlen_t Index(size_t taxon, R_xlen_t site) const {
    return is_list_ ? site : static_cast<R_xlen_t>(site * taxa.size() + taxon);
  }

  std::vector<std::string> taxa;
  R_xlen_t sites = 0;

 private:
  SEXP data_;
  bool is_list_;
};

Alignment Named(absl::StatusOr<Alignment> alignment, std::string_view argument) {
  if (!alignment.ok()) Fail(BadInput("`", argument, "`: ", alignment.status().message()));
  return *std::move(alignment);
}

// The high four bits of a byte are A, G, C and T. Without any, 4 is a gap and 2 is unknown.
Alignment ReadDnaBin(SEXP data, std::string_view argument) {
  const Grid grid(data, RAWSXP, argument);
  std::vector<StateSet> sets(16, AllStates(4));
  for (StateSet bits = 1; bits < 16; ++bits) sets[bits] = bits >> 3 | (bits & 6) | (bits & 1) << 3;
  std::vector<uint8_t> codes;
  codes.reserve(grid.taxa.size() * grid.sites);
  for (size_t taxon = 0; taxon < grid.taxa.size(); ++taxon) {
    const Rbyte* const bytes = RAW(grid.Row(taxon));
    for (R_xlen_t site = 0; site < grid.sites; ++site) {
      const int byte = bytes[grid.Index(taxon, site)];
      if (byte < 16 && byte != 4 && byte != 2) {
        Refuse(argument, "has the byte ", byte, ", which is no base, at site ", site + 1, " of \"",
               grid.taxa[taxon], "\".");
      }
      codes.push_back(byte >> 4);
    }
  }
  return Named(AlignmentFromSets(grid.taxa, DnaAlphabet(), sets, std::move(codes)), argument);
}

// One cell of a character matrix: a letter, NA, or a set as {01}, (01), 0/1 or 0&1.
bool AppendCell(SEXP cell, std::string& row) {
  const std::string_view text = cell == NA_STRING ? "?" : CHAR(cell);
  if (text.size() == 1) {
    row += text;
    return text.find_first_of("{}() ") == std::string_view::npos;
  }
  row += '{';
  for (const char letter : text) {
    if (absl::ascii_isalnum(letter)) row += letter;
  }
  row += '}';
  return text.find_first_of("{(/&") != std::string_view::npos;
}

Alignment ReadLetters(SEXP data, SEXPTYPE type, const TextOptions& options,
                      std::string_view argument) {
  const Grid grid(data, type, argument);
  std::vector<TextRow> rows(grid.taxa.size());
  for (size_t taxon = 0; taxon < rows.size(); ++taxon) {
    rows[taxon].name = grid.taxa[taxon];
    SEXP cells = grid.Row(taxon);
    for (R_xlen_t site = 0; site < grid.sites; ++site) {
      const R_xlen_t index = grid.Index(taxon, site);
      if (type == RAWSXP) {
        rows[taxon].cells += static_cast<char>(RAW(cells)[index]);
      } else if (!AppendCell(STRING_ELT(cells, index), rows[taxon].cells)) {
        Refuse(argument, "has \"", CHAR(STRING_ELT(cells, index)), "\" at site ", site + 1,
               " of \"", grid.taxa[taxon], "\". A cell is one letter or a set such as {01}. For ",
               "other states, use phangorn::phyDat(type = \"USER\").");
      }
    }
  }
  return Named(AlignmentFromText(rows, options), argument);
}

// The pattern of each site, from 0, or nothing if `index` is absent or disagrees with the weights,
// as it does in a bootstrap replicate.
std::vector<int> SitePatterns(SEXP data, const std::vector<double>& weights) {
  SEXP index = Attribute(data, "index");
  if (TYPEOF(index) == VECSXP) index = Field(index, "index");
  if (!Rf_isInteger(index) && !Rf_isReal(index)) return {};
  std::vector<int> patterns;
  std::vector<double> counts(weights.size());
  for (const double pattern : ReadNumbers(index, "index")) {
    if (!(pattern >= 1 && pattern <= static_cast<double>(weights.size()))) return {};
    ++counts[patterns.emplace_back(static_cast<int>(pattern) - 1)];
  }
  return counts == weights ? patterns : std::vector<int>();
}

// DNA or protein if the levels are theirs. Any other levels are states 0, 1, 2 and so on.
Alphabet AlphabetOfLevels(SEXP levels, int num_states, std::string_view argument) {
  if (Rf_isString(levels)) {
    const std::string symbols =
        absl::AsciiStrToUpper(absl::StrJoin(ReadStrings(levels, argument), ""));
    for (const Alphabet& known : {DnaAlphabet(), ProteinAlphabet()}) {
      if (symbols == known.symbols && num_states == known.num_states()) return known;
    }
  }
  return MorphologyAlphabet(num_states);
}

Alignment ReadPhyDat(SEXP data, std::string_view argument) {
  const auto malformed = [&](const auto&... why) {
    Refuse(argument, "is not a valid phyDat: ", why..., ".");
  };
  if (TYPEOF(data) != VECSXP) malformed("it is not a list");
  const bool is_real = Rf_xlength(data) > 0 && Rf_isReal(VECTOR_ELT(data, 0));
  const Grid grid(data, is_real ? REALSXP : INTSXP, argument);
  SEXP contrast = Attribute(data, "contrast");
  if (!Rf_isMatrix(contrast)) malformed("it has no contrast matrix");
  const int num_codes = Rf_nrows(contrast), num_states = Rf_ncols(contrast);
  if (num_states < 2 || num_states > kMaxStates || num_codes > 256) {
    Refuse(argument, "has ", num_states, " states and ", num_codes, " codes. We take 2 to ",
           kMaxStates, " states and up to 256 codes.");
  }
  const std::vector<double> cells =
      ReadNumbers(contrast, Concat("attr(", argument, ", \"contrast\")"));
  std::vector<StateSet> sets(num_codes);
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell] != 0 && cells[cell] != 1) malformed("its contrast must hold only 0 and 1");
    sets[cell % num_codes] |= static_cast<StateSet>(cells[cell]) << (cell / num_codes);
  }
  if (std::ranges::count(sets, 0) > 0) malformed("a row of its contrast allows no state");

  std::vector<double> weights =
      ReadNumbers(Attribute(data, "weight"), Concat("attr(", argument, ", \"weight\")"));
  if (weights.size() != grid.sites) malformed("it needs a weight for each pattern");
  for (const double weight : weights) {
    if (!std::isfinite(weight) || weight < 0) malformed("it has the weight ", weight);
  }
  std::vector<int> patterns = SitePatterns(data, weights);
  if (patterns.empty()) {
    for (int pattern = 0; pattern < grid.sites; ++pattern) {
      if (weights[pattern] > 0) patterns.push_back(pattern);
    }
    std::erase(weights, 0);
  } else {
    weights.clear();
  }
  std::vector<uint8_t> codes;
  codes.reserve(grid.taxa.size() * patterns.size());
  for (size_t taxon = 0; taxon < grid.taxa.size(); ++taxon) {
    const std::vector<double> row = ReadNumbers(grid.Row(taxon), argument);
    for (const int pattern : patterns) {
      if (!(row[pattern] >= 1 && row[pattern] <= num_codes)) {
        malformed("\"", grid.taxa[taxon], "\" has a code that is not in its contrast");
      }
      codes.push_back(static_cast<uint8_t>(row[pattern] - 1));
    }
  }
  const Alphabet alphabet = AlphabetOfLevels(Attribute(data, "levels"), num_states, argument);
  return Named(AlignmentFromSets(grid.taxa, alphabet, sets, std::move(codes), std::move(weights)),
               argument);
}

// The codes of a phyDat, in phangorn's order, and then any other set that the data hold.
void ListCodes(const Alignment& alignment, std::vector<std::string>& names,
               std::vector<StateSet>& sets) {
  const Alphabet& alphabet = alignment.alphabets[0];
  const StateSet all = AllStates(alphabet.num_states());
  const bool is_dna = alphabet.type == DataType::kDna;
  const char* const ambiguous = is_dna                                ? "UMRWSYKVHDBN?-"
                                : alphabet.type == DataType::kProtein ? "BZX-?"
                                                                      : "?-";
  for (const char letter : alphabet.symbols + ambiguous) {
    sets.push_back(names.size() < alphabet.symbols.size() ? StateSet{1} << names.size()
                                                          : LetterStates(alphabet, letter) & all);
    names.emplace_back(1, is_dna ? absl::ascii_tolower(letter) : letter);
  }
  for (const StateSet set : alignment.code_sets) {
    if ((set & all) == 0 || std::ranges::count(sets, set & all) > 0) continue;
    AppendStates(alphabet, sets.emplace_back(set & all), names.emplace_back());
  }
}

// The first site of each distinct column. `index` gets each site's column, from 1.
std::vector<size_t> DistinctColumns(const Alignment& alignment, std::vector<int>& index) {
  const size_t taxa = alignment.num_taxa(), sites = alignment.num_sites();
  const uint8_t* const codes = alignment.codes.data();
  // Rows are read in order, and never turned into columns: each splits the classes of sites that
  // the rows before it made, each of which is known by its first site.
  std::vector<size_t> leader(sites, 0), open(sites);
  std::iota(open.begin(), open.end(), 0);
  absl::flat_hash_map<std::pair<size_t, uint8_t>, size_t> breakaways;
  for (size_t taxon = 0; taxon < taxa; ++taxon) {
    const uint8_t* const row = codes + taxon * sites;
    breakaways.clear();
    std::erase_if(open, [&](size_t site) {
      size_t& first = leader[site];
      if (row[site] != row[first])
        first = breakaways.try_emplace({first, row[site]}, site).first->second;
      return first == site;
    });
  }
  std::vector<size_t> first_sites;
  for (size_t site = 0; site < sites; ++site) {
    if (leader[site] == site) first_sites.push_back(site);
    index.push_back(leader[site] == site ? static_cast<int>(first_sites.size())
                                         : index[leader[site]]);
  }
  return first_sites;
}

}  // namespace

TextOptions ReadingOf(const Options& options) {
  TextOptions reading = {.type = ParseDataType(options.Text("seqtype"))};
  if (options.Given("dots"))
    reading.dots = options.Text("dots") == "match" ? Dots::kMatch : Dots::kGap;
  return reading;
}

Alignment ReadSequences(SEXP data, const Options& options, std::string_view argument) {
  if (Rf_inherits(data, "DNAbin")) return ReadDnaBin(data, argument);
  if (Rf_inherits(data, "phyDat")) return ReadPhyDat(data, argument);
  TextOptions reading = ReadingOf(options);
  if (!Rf_inherits(data, "AAbin")) return ReadLetters(data, STRSXP, reading, argument);
  reading.type = DataType::kProtein;
  return ReadLetters(data, RAWSXP, reading, argument);
}

Rcpp::List PhyDat(const Alignment& alignment) {
  const Alphabet& alphabet = alignment.alphabets[0];
  const int num_states = alphabet.num_states();
  std::vector<std::string> names;
  std::vector<StateSet> sets;
  ListCodes(alignment, names, sets);
  std::vector<int> code_of;
  for (const StateSet set : alignment.code_sets) {
    const auto code = set == Alignment::kMissing
                          ? std::ranges::find(names, "?") - names.begin()
                          : std::ranges::find(sets, set & AllStates(num_states)) - sets.begin();
    code_of.push_back(static_cast<int>(code) + 1);
  }
  std::vector<int> index;
  const std::vector<size_t> first_sites = DistinctColumns(alignment, index);
  std::vector<int> weights(first_sites.size());
  for (const int pattern : index) ++weights[pattern - 1];

  Rcpp::List data(alignment.num_taxa());
  for (int taxon = 0; taxon < alignment.num_taxa(); ++taxon) {
    const uint8_t* const row = alignment.codes.data() + taxon * index.size();
    int* cell = INTEGER(SET_VECTOR_ELT(data, taxon, Rf_allocVector(INTSXP, std::ssize(weights))));
    for (const size_t site : first_sites) *cell++ = code_of[row[site]];
  }
  const Rcpp::CharacterVector levels = Strings(std::span(names).first(num_states));
  Rcpp::NumericMatrix contrast(static_cast<int>(sets.size()), num_states);
  for (size_t code = 0; code < sets.size(); ++code) {
    for (int state = 0; state < num_states; ++state) {
      contrast(code, state) = static_cast<double>(sets[code] >> state & 1);
    }
  }
  contrast.attr("dimnames") = Rcpp::List::create(R_NilValue, levels);
  data.attr("names") = Strings(alignment.taxa);
  data.attr("weight") = weights;
  data.attr("nr") = static_cast<int>(weights.size());
  data.attr("nc") = num_states;
  data.attr("index") = index;
  data.attr("levels") = levels;
  data.attr("allLevels") = Strings(names);
  data.attr("type") = alphabet.type == DataType::kDna       ? "DNA"
                      : alphabet.type == DataType::kProtein ? "AA"
                                                            : "USER";
  data.attr("contrast") = contrast;
  data.attr("class") = "phyDat";
  return data;
}

}  // namespace coppice::r
