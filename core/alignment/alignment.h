#ifndef CORE_ALIGNMENT_ALIGNMENT_H_
#define CORE_ALIGNMENT_ALIGNMENT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace coppice {

inline constexpr int kMaxStates = 64;

// Bit i is set if state i is possible.
using StateSet = uint64_t;

constexpr StateSet AllStates(int num_states) { return ~StateSet{0} >> (kMaxStates - num_states); }

enum class DataType : uint8_t { kDna, kProtein, kMorphology };

struct Alphabet {
  int num_states() const { return static_cast<int>(symbols.size()); }
  bool operator==(const Alphabet&) const = default;
  void Fields(auto& archive) { archive(type, symbols); }

  DataType type = DataType::kDna;
  // A letter per state: "ACGT", "ARNDCQEGHILKMFPSTWYV", or "012" and the like.
  std::string symbols;
};

// A matrix of taxa by sites. A cell is a code for a set of states of its site's alphabet.
struct Alignment {
  // The set of a gap or of missing data, under any alphabet.
  static constexpr StateSet kMissing = ~StateSet{0};

  int num_taxa() const { return static_cast<int>(taxa.size()); }
  int num_sites() const { return static_cast<int>(site_alphabet.size()); }
  StateSet At(int taxon, int site) const {
    return code_sets[codes[static_cast<size_t>(taxon) * site_alphabet.size() + site]];
  }
  void Fields(auto& archive) {
    archive(taxa, alphabets, site_alphabet, code_sets, codes, site_weights);
  }

  std::vector<std::string> taxa;
  std::vector<Alphabet> alphabets;     // Several for mixed data.
  std::vector<uint8_t> site_alphabet;  // An index into `alphabets` for each site.
  std::vector<StateSet> code_sets;     // At most 256.
  std::vector<uint8_t> codes;          // Taxon by taxon.
  std::vector<double> site_weights;    // Empty if every site counts once.
};

}  // namespace coppice

#endif  // CORE_ALIGNMENT_ALIGNMENT_H_
