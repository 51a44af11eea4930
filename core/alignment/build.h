#ifndef CORE_ALIGNMENT_BUILD_H_
#define CORE_ALIGNMENT_BUILD_H_

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"

// Makes checked alignments: names are distinct and not empty, rows are equally long, and a set of
// all of a declared alphabet's states is Alignment::kMissing.
namespace coppice {

inline constexpr int kMaxTaxa = 1'000'000;
inline constexpr int kMaxSites = 500'000'000;
inline constexpr int64_t kMaxCells = 4'000'000'000;
inline constexpr int kMaxNameBytes = 2'000;
// With a code for each single state, these fill a byte.
inline constexpr int kMaxAmbiguousSets = 256 - kMaxStates;

// Whether a name is UTF-8 on one line. The message does not name a place.
absl::Status CheckName(std::string_view name);
// Whether an alignment is within the limits above, and not empty.
absl::Status CheckSize(int64_t num_taxa, int64_t num_sites, std::string_view source);
absl::Status CheckCodes(std::span<const StateSet> code_sets, std::string_view source);

struct TextRow {
  std::string name;
  std::string cells;  // Letters, and sets such as {01}, (0 1) or {0,1}. No other spaces.
  int line = 0;       // For messages; 0 if the row is not from a file.
};

// What a "." stands for.
enum class Dots : uint8_t { kRefuse, kMatch, kGap };

struct TextOptions {
  std::string source;            // For messages: a file's name, or nothing.
  std::optional<DataType> type;  // Detected if not given.
  Dots dots = Dots::kRefuse;
};

// Whether any byte passes a test. Pieces of a fixed size let the compiler vectorise it.
bool AnyByte(std::string_view text, auto test) {
  constexpr size_t kPiece = 16;
  if (text.size() < kPiece) return std::ranges::any_of(text, test);
  std::array<uint8_t, kPiece> found = {};
  for (size_t at = 0; at < text.size(); at += kPiece) {
    const char* const piece = text.data() + std::min(at, text.size() - kPiece);
    for (size_t i = 0; i < kPiece; ++i)
      found[i] |= static_cast<uint8_t>(test(static_cast<int8_t>(piece[i])));
  }
  return found != std::array<uint8_t, kPiece>{};
}

// The number of sites in TextRow::cells.
int64_t CountCells(std::string_view cells);

// A sentence about a stray character that may explain a row's wrong length, or else `otherwise`.
std::string LengthAdvice(std::string_view cells, std::string_view otherwise);

// Morphology if most cells are digits. DNA if four in five letters are nucleotides, or nearly all
// are IUPAC codes. Otherwise protein.
DataType DetectType(std::span<const TextRow> rows);

// Morphology has the states from 0 to the highest seen, and at least two.
absl::StatusOr<Alignment> AlignmentFromText(std::span<const TextRow> rows,
                                            const TextOptions& options = {});

// What a file declares about its letters.
struct Coding {
  struct Equate {
    char letter;
    std::string meaning;  // A letter or a set.
  };
  // Morphology without symbols gets them from the data.
  std::vector<Alphabet> alphabets;
  std::vector<uint8_t> site_alphabet;  // Empty if there is one alphabet.
  std::string missing;                 // Letters for gaps and missing data, beside "-" and "?".
  char match = 0;                      // The letter that repeats the first row.
  std::vector<Equate> equates;
};
absl::StatusOr<Alignment> AlignmentFromText(std::span<const TextRow> rows, Coding coding,
                                            const TextOptions& options);

// `codes` index `code_sets`, taxon by taxon. `site_weights` may be empty.
absl::StatusOr<Alignment> AlignmentFromSets(std::vector<std::string> taxa, Alphabet alphabet,
                                            std::vector<StateSet> code_sets,
                                            std::vector<uint8_t> codes,
                                            std::vector<double> site_weights = {});

}  // namespace coppice

#endif  // CORE_ALIGNMENT_BUILD_H_
