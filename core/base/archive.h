#ifndef CORE_BASE_ARCHIVE_H_
#define CORE_BASE_ARCHIVE_H_

#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace coppice {

// Saves and restores values bit for bit. A struct takes part by listing its members:
//   void Fields(auto& archive) { archive(a, b, c); }
// Numbers, enums, arrays, strings and vectors need nothing.

template <typename T>
concept PlainNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class ArchiveWriter {
 public:
  void operator()(const auto&... values) { (Write(values), ...); }
  std::string Take() { return std::move(bytes_); }

 private:
  template <typename T>
  void Write(const T& value) {
    if constexpr (PlainNumber<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else if constexpr (std::ranges::contiguous_range<T>) {
      Write(static_cast<uint64_t>(value.size()));
      if constexpr (PlainNumber<typename T::value_type>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(value[0]));
      } else {
        for (const auto& item : value) Write(item);
      }
    } else {
      const_cast<T&>(value).Fields(*this);
    }
  }

  std::string bytes_;
};

// Never reads past the end, but trusts the values: check a checksum first.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}
  void operator()(auto&... values) { (Read(values), ...); }
  // Whether every read succeeded and nothing is left.
  bool complete() const { return ok_ && rest_.empty(); }

 private:
  void Copy(void* to, size_t size) {
    ok_ = ok_ && size <= rest_.size();
    if (!ok_ || size == 0) return;
    std::memcpy(to, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  template <typename T>
  void Read(T& value) {
    if constexpr (PlainNumber<T>) {
      Copy(&value, sizeof(T));
    } else if constexpr (std::ranges::contiguous_range<T>) {
      uint64_t size = 0;
      Read(size);
      ok_ = ok_ && size <= rest_.size();
      if (!ok_) return;
      if constexpr (requires { value.resize(size); }) value.resize(size);
      if constexpr (PlainNumber<typename T::value_type>) {
        Copy(value.data(), value.size() * sizeof(value[0]));
      } else {
        for (auto& item : value) Read(item);
      }
    } else {
      value.Fields(*this);
    }
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace coppice

#endif  // CORE_BASE_ARCHIVE_H_
