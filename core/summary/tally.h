#ifndef CORE_SUMMARY_TALLY_H_
#define CORE_SUMMARY_TALLY_H_

#include <cstdint>
#include <vector>

#include "core/summary/ess.h"
#include "core/summary/key_index.h"
#include "core/summary/tree_sample.h"

// Counting splits or topologies by their keys: a Census finds the keys, and a Tally measures them.
namespace coppice {

// Past `capacity` keys it forgets the rarest, and counts are then lower bounds.
class Census {
 public:
  explicit Census(int capacity) : capacity_(capacity) {}

  void Add(uint64_t key) {
    const auto id = static_cast<size_t>(keys_.Insert(key));
    if (id < counts_.size()) {
      ++counts_[id];
    } else {
      AddNew();
    }
  }

  const KeyIndex& keys() const { return keys_; }
  const std::vector<int64_t>& counts() const { return counts_; }
  bool forgot() const { return forgot_; }

 private:
  void AddNew();

  int capacity_;
  bool forgot_ = false;
  KeyIndex keys_;
  std::vector<int64_t> counts_;
};

// Follows chosen keys through one pass over a sample. A key's error comes from its trace of bits
// or, if it is so rare or so certain that its error cannot exceed that of a probability of 0.5,
// from its counts in batches of 64 draws.
class Tally {
 public:
  explicit Tally(const TreeSample& sample);

  // Before the pass. Returns the key's number. A `count` from a Census spares a rare key its trace.
  int Follow(uint64_t key, int64_t count = -1);
  const KeyIndex& keys() const { return keys_; }

  // In the pass: Mark or See each key that the draw has, then EndDraw.
  void Mark(int id) {
    ++live_[id].count;
    live_[id].word |= bit_;
  }
  // Returns the key's number, or kNone if it is not followed.
  int See(uint64_t key) {
    const int id = keys_.Find(key);
    if (id != kNone) Mark(id);
    return id;
  }
  void EndDraw();

  // After the pass.
  Frequency Result(int id) const;
  // That of something in every tree.
  Frequency Certain() const;

 private:
  struct Live {
    uint64_t word = 0;
    int64_t count = 0;
  };
  struct Batches {
    int64_t sum = 0, squares = 0, times_size = 0;
    int trace = kNone;
  };

  bool NeedsTrace(int64_t count) const;
  void Flush(int size);
  double DiscordOf(const Frequency& frequency, BitTraces traces) const;
  size_t WordsPerTrace() const { return 2 * run_sizes_.size() * BitTraces::WordsFor(half_); }

  std::vector<int64_t> run_sizes_;
  int64_t total_;
  int half_;  // The draws traced in each half of each run, evenly spaced.
  KeyIndex keys_;
  std::vector<Live> live_;
  std::vector<Batches> batches_;
  int64_t squared_sizes_ = 0;
  std::vector<uint64_t> traces_;
  std::vector<std::vector<int64_t>> counts_after_run_;

  int64_t draw_ = 0, next_traced_ = 0;  // Within the run.
  int chain_ = 0, offset_ = 0;          // Where the next traced draw goes.
  uint64_t bit_ = 0;                    // 0 for a draw that is not traced.
};

}  // namespace coppice

#endif  // CORE_SUMMARY_TALLY_H_
