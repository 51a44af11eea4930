#ifndef CORE_KERNELS_ALIGNED_H_
#define CORE_KERNELS_ALIGNED_H_

#include <cstddef>
#include <new>
#include <vector>

namespace coppice {

// Starts on a cache line, and leaves new numbers unset, so that untouched pages cost nothing.
template <typename T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(size_t size) { return static_cast<T*>(::operator new(size * sizeof(T), kAlignment)); }
  void deallocate(T* memory, size_t /*size*/) { ::operator delete(memory, kAlignment); }
  void construct(T* /*place*/) {}
  void construct(T* place, const T& value) { *place = value; }
  bool operator==(const AlignedAllocator&) const = default;
};

template <typename T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace coppice

#endif  // CORE_KERNELS_ALIGNED_H_
