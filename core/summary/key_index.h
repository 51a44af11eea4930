#ifndef CORE_SUMMARY_KEY_INDEX_H_
#define CORE_SUMMARY_KEY_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/tree/tree.h"

namespace coppice {

// Numbers keys in the order of their arrival. The keys are already random, so they are not hashed.
class KeyIndex {
 public:
  int size() const { return static_cast<int>(keys_.size()); }
  uint64_t key(int id) const { return keys_[id]; }

  // kNone if the key is absent.
  int Find(uint64_t key) const { return slots_[Slot(key)]; }

  // A new key gets the number size().
  int Insert(uint64_t key) {
    const size_t slot = Slot(key);
    if (slots_[slot] != kNone) return slots_[slot];
    slots_[slot] = size();
    keys_.push_back(key);
    if (4 * keys_.size() > slots_.size()) {
      slots_.assign(2 * slots_.size(), kNone);
      for (int id = 0; id < size(); ++id) slots_[Slot(keys_[id])] = id;
    }
    return size() - 1;
  }

  void Fields(auto& archive) { archive(keys_, slots_); }

 private:
  size_t Slot(uint64_t key) const {
    const size_t mask = slots_.size() - 1;
    size_t slot = key & mask;
    while (slots_[slot] != kNone && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
    return slot;
  }

  std::vector<uint64_t> keys_;
  std::vector<int> slots_ = std::vector<int>(512, kNone);
};

}  // namespace coppice

#endif  // CORE_SUMMARY_KEY_INDEX_H_
