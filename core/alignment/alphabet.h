#ifndef CORE_ALIGNMENT_ALPHABET_H_
#define CORE_ALIGNMENT_ALPHABET_H_

#include <optional>
#include <string>
#include <string_view>

#include "core/alignment/alignment.h"

// Letters and the sets of states that they stand for.
namespace coppice {

// The symbols of morphology, in the order of their states, where a file declares none.
inline constexpr std::string_view kMorphologySymbols = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

Alphabet DnaAlphabet();
Alphabet ProteinAlphabet();
// The first `num_states` of kMorphologySymbols, then lower-case letters, "@" and "$".
Alphabet MorphologyAlphabet(int num_states);

// For morphology it has no symbols, which are then taken from the data.
Alphabet AlphabetOf(DataType type);

// "DNA", "protein" or "morphology".
std::string_view DataTypeName(DataType type);
// "dna", "aa", "morph" and their usual synonyms, in any case.
std::optional<DataType> ParseDataType(std::string_view name);

// The states of a symbol or an ambiguity code, in either case. Alignment::kMissing for "-", "?",
// "N" and "X" in DNA, and "X", "*", "U" and "O" in protein. 0 if the letter has no meaning.
StateSet LetterStates(const Alphabet& alphabet, char letter);

// A symbol, an ambiguity code, "?" for all states, or else a set such as "{01}".
void AppendStates(const Alphabet& alphabet, StateSet states, std::string& out);

}  // namespace coppice

#endif  // CORE_ALIGNMENT_ALPHABET_H_
