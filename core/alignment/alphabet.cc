#include "core/alignment/alphabet.h"

#include <bit>
#include <span>

#include "absl/strings/ascii.h"
#include "core/base/text.h"

namespace coppice {
namespace {

struct Ambiguity {
  char letter;
  std::string_view symbols;
};

constexpr Ambiguity kDnaCodes[] = {{'U', "T"},   {'R', "AG"},  {'Y', "CT"}, {'S', "CG"},
                                   {'W', "AT"},  {'K', "GT"},  {'M', "AC"}, {'B', "CGT"},
                                   {'D', "AGT"}, {'H', "ACT"}, {'V', "ACG"}};
constexpr Ambiguity kProteinCodes[] = {{'B', "ND"}, {'Z', "QE"}, {'J', "IL"}};

std::span<const Ambiguity> Ambiguities(DataType type) {
  if (type == DataType::kDna) return kDnaCodes;
  if (type == DataType::kProtein) return kProteinCodes;
  return {};
}

std::string_view MissingLetters(DataType type) {
  if (type == DataType::kDna) return "-?~NX";
  return type == DataType::kProtein ? "-?~X*UO" : "-?";
}

StateSet SymbolStates(const Alphabet& alphabet, std::string_view symbols) {
  StateSet states = 0;
  for (const char symbol : symbols) {
    const size_t state = alphabet.symbols.find(symbol);
    if (state != std::string::npos) states |= StateSet{1} << state;
  }
  return states;
}

}  // namespace

Alphabet DnaAlphabet() { return {DataType::kDna, "ACGT"}; }
Alphabet ProteinAlphabet() { return {DataType::kProtein, "ARNDCQEGHILKMFPSTWYV"}; }

Alphabet MorphologyAlphabet(int num_states) {
  const std::string symbols = Concat(kMorphologySymbols, "abcdefghijklmnopqrstuvwxyz@$");
  return {DataType::kMorphology, symbols.substr(0, num_states)};
}

Alphabet AlphabetOf(DataType type) {
  if (type == DataType::kMorphology) return {type, ""};
  return type == DataType::kDna ? DnaAlphabet() : ProteinAlphabet();
}

std::string_view DataTypeName(DataType type) {
  if (type == DataType::kDna) return "DNA";
  return type == DataType::kProtein ? "protein" : "morphology";
}

std::optional<DataType> ParseDataType(std::string_view name) {
  const std::string word = absl::AsciiStrToLower(ToAbsl(name));
  for (const char* dna : {"dna", "rna", "nt", "nucleotide"}) {
    if (word == dna) return DataType::kDna;
  }
  for (const char* protein : {"aa", "protein", "prot", "aminoacid"}) {
    if (word == protein) return DataType::kProtein;
  }
  for (const char* other : {"morph", "morphology", "standard", "binary", "bin", "restriction"}) {
    if (word == other) return DataType::kMorphology;
  }
  return std::nullopt;
}

StateSet LetterStates(const Alphabet& alphabet, char letter) {
  const char upper = absl::ascii_toupper(letter);
  for (const char symbol : {letter, upper, absl::ascii_tolower(letter)}) {
    if (const StateSet state = SymbolStates(alphabet, {&symbol, 1})) return state;
  }
  for (const Ambiguity& code : Ambiguities(alphabet.type)) {
    if (code.letter == upper) return SymbolStates(alphabet, code.symbols);
  }
  const bool missing = MissingLetters(alphabet.type).find(upper) != std::string_view::npos;
  return missing ? Alignment::kMissing : 0;
}

void AppendStates(const Alphabet& alphabet, StateSet states, std::string& out) {
  const StateSet all = AllStates(alphabet.num_states());
  states &= all;
  if (std::has_single_bit(states)) {
    out += alphabet.symbols[std::countr_zero(states)];
    return;
  }
  if (states == all) {
    out += '?';
    return;
  }
  for (const Ambiguity& code : Ambiguities(alphabet.type)) {
    if (SymbolStates(alphabet, code.symbols) != states) continue;
    out += code.letter;
    return;
  }
  out += '{';
  for (; states != 0; states &= states - 1) out += alphabet.symbols[std::countr_zero(states)];
  out += '}';
}

}  // namespace coppice
