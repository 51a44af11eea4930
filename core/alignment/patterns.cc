#include "core/alignment/patterns.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace coppice {
namespace {

constexpr int kFree = -1;
constexpr size_t kFirstSlots = 64;
constexpr size_t kMaxCodes = 256;

template <typename Word>
uint64_t Load(const uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// Reads whole words, the last of which may overlap the one before.
uint64_t Hash(std::span<const uint8_t> column) {
  const auto mix = [](uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 32);
  };
  const uint8_t* bytes = column.data();
  const size_t size = column.size();
  uint64_t hash = 0;
  if (size >= 8) {
    for (size_t at = 0; at + 8 < size; at += 8) hash = mix(hash, Load<uint64_t>(bytes + at));
    hash = mix(hash, Load<uint64_t>(bytes + size - 8));
  } else if (size >= 4) {
    hash = mix(hash, Load<uint32_t>(bytes) << 32 | Load<uint32_t>(bytes + size - 4));
  } else {
    for (const uint8_t code : column) hash = hash << 8 | code;
  }
  return mix(hash, 0);
}

// The code of a set, which is added if it is new.
size_t CodeOf(StateSet set, std::vector<StateSet>& code_sets) {
  const size_t code = std::find(code_sets.begin(), code_sets.end(), set) - code_sets.begin();
  if (code == code_sets.size()) code_sets.push_back(set);
  return code;
}

std::vector<StateSet> SingleStates(int num_states) {
  std::vector<StateSet> sets(num_states);
  for (int state = 0; state < num_states; ++state) sets[state] = StateSet{1} << state;
  return sets;
}

}  // namespace

PatternCounter::PatternCounter(int num_taxa, int num_states, std::span<const StateSet> ambiguous)
    : slots_(kFirstSlots, kFree) {
  patterns_.num_taxa = num_taxa;
  patterns_.num_states = num_states;
  patterns_.code_sets = SingleStates(num_states);
  patterns_.code_sets.insert(patterns_.code_sets.end(), ambiguous.begin(), ambiguous.end());
}

int& PatternCounter::Slot(std::span<const uint8_t> column) {
  const size_t mask = slots_.size() - 1;
  for (size_t at = Hash(column) & mask;; at = (at + 1) & mask) {
    int& slot = slots_[at];
    if (slot == kFree || std::ranges::equal(column, patterns_.Column(slot))) return slot;
  }
}

void PatternCounter::Add(std::span<const uint8_t> column, double weight) {
  int& slot = Slot(column);
  if (slot != kFree) {
    patterns_.weights[slot] += weight;
    return;
  }
  slot = patterns_.size();
  patterns_.codes.insert(patterns_.codes.end(), column.begin(), column.end());
  patterns_.weights.push_back(weight);
  if (3 * patterns_.weights.size() < slots_.size()) return;
  slots_.assign(4 * slots_.size(), kFree);
  for (int pattern = 0; pattern < patterns_.size(); ++pattern) {
    Slot(patterns_.Column(pattern)) = pattern;
  }
}

Patterns CountPatterns(const Alignment& alignment, std::span<const int> sites, int num_states) {
  const size_t num_taxa = alignment.taxa.size();
  const size_t num_sites = alignment.site_alphabet.size();

  // Columns are gathered a block at a time, so that each row is read in runs.
  constexpr size_t kBlock = 256;
  std::vector<uint8_t> block(kBlock * num_taxa);
  PatternCounter counter(alignment.num_taxa(), num_states);
  std::vector<StateSet> code_sets = SingleStates(num_states);
  std::array<int, kMaxCodes> recoded;
  recoded.fill(kFree);
  for (size_t first = 0; first < sites.size(); first += kBlock) {
    const auto some = sites.subspan(first, std::min(kBlock, sites.size() - first));
    for (size_t taxon = 0; taxon < num_taxa; ++taxon) {
      const uint8_t* row = alignment.codes.data() + taxon * num_sites;
      for (size_t i = 0; i < some.size(); ++i) {
        const uint8_t code = row[some[i]];
        if (recoded[code] == kFree) {
          const StateSet set = alignment.code_sets[code] & AllStates(num_states);
          recoded[code] = static_cast<int>(CodeOf(set, code_sets));
        }
        block[i * num_taxa + taxon] = static_cast<uint8_t>(recoded[code]);
      }
    }
    for (size_t i = 0; i < some.size(); ++i) {
      const double weight = alignment.site_weights.empty() ? 1 : alignment.site_weights[some[i]];
      if (weight > 0) counter.Add({block.data() + i * num_taxa, num_taxa}, weight);
    }
  }
  Patterns patterns = counter.patterns();
  patterns.code_sets = std::move(code_sets);
  return patterns;
}

Patterns FoldSymmetric(const Patterns& patterns) {
  const int num_states = patterns.num_states;
  const StateSet all = AllStates(num_states);
  std::vector<StateSet> code_sets = patterns.code_sets;
  PatternCounter counter(patterns.num_taxa, num_states);
  std::vector<uint8_t> folded(patterns.num_taxa);
  std::vector<int> renamed(num_states);
  for (int pattern = 0; pattern < patterns.size(); ++pattern) {
    // States are renamed in the order in which they first appear, alone and then within sets.
    const std::span<const uint8_t> column = patterns.Column(pattern);
    std::ranges::fill(renamed, kFree);
    int next = 0;
    const auto rename = [&](int state) {
      if (renamed[state] == kFree) renamed[state] = next++;
      return renamed[state];
    };
    bool has_sets = false;
    for (size_t taxon = 0; taxon < column.size(); ++taxon) {
      const uint8_t code = column[taxon];
      folded[taxon] = code < num_states ? static_cast<uint8_t>(rename(code)) : code;
      has_sets |= code >= num_states && code_sets[code] != all;
    }
    bool fits = true;
    for (size_t taxon = 0; has_sets && fits && taxon < column.size(); ++taxon) {
      const uint8_t code = column[taxon];
      if (code < num_states || code_sets[code] == all) continue;
      StateSet set = 0;
      for (StateSet rest = code_sets[code]; rest != 0; rest &= rest - 1) {
        set |= StateSet{1} << rename(std::countr_zero(rest));
      }
      const size_t new_code = CodeOf(set, code_sets);
      fits = new_code < kMaxCodes;
      if (!fits) code_sets.pop_back();
      folded[taxon] = static_cast<uint8_t>(new_code);
    }
    counter.Add(fits ? std::span<const uint8_t>(folded) : column, patterns.weights[pattern]);
  }
  Patterns result = counter.patterns();
  result.code_sets = std::move(code_sets);
  return result;
}

}  // namespace coppice
