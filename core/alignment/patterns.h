#ifndef CORE_ALIGNMENT_PATTERNS_H_
#define CORE_ALIGNMENT_PATTERNS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/alignment/alignment.h"

namespace coppice {

// The distinct columns of some sites, and how often each occurs.
struct Patterns {
  int size() const { return static_cast<int>(weights.size()); }
  std::span<const uint8_t> Column(int pattern) const {
    return {codes.data() + static_cast<size_t>(pattern) * num_taxa, static_cast<size_t>(num_taxa)};
  }

  int num_taxa = 0;
  int num_states = 0;
  // Subsets of AllStates(num_states). Code i < num_states is state i alone.
  std::vector<StateSet> code_sets;
  std::vector<uint8_t> codes;  // Pattern by pattern.
  std::vector<double> weights;
};

// Counts columns as they come. Patterns keep the order of their first occurrence.
class PatternCounter {
 public:
  // `ambiguous` are the sets of the codes from `num_states` on.
  PatternCounter(int num_taxa, int num_states, std::span<const StateSet> ambiguous = {});

  void Add(std::span<const uint8_t> column, double weight = 1);
  const Patterns& patterns() const { return patterns_; }

 private:
  int& Slot(std::span<const uint8_t> column);

  Patterns patterns_;
  std::vector<int> slots_;  // An open-addressed index of the patterns; -1 is free.
};

// The patterns of the given sites, over `num_states` states.
Patterns CountPatterns(const Alignment& alignment, std::span<const int> sites, int num_states);

// Merges patterns that differ only in the names of their states, which a model that treats all
// states alike cannot tell apart.
Patterns FoldSymmetric(const Patterns& patterns);

}  // namespace coppice

#endif  // CORE_ALIGNMENT_PATTERNS_H_
