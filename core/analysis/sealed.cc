#include "core/analysis/sealed.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/analysis/version.h"
#include "core/base/status.h"
#include "core/random/random.h"

namespace coppice {
namespace {

constexpr size_t kStampBytes = 40;

std::string Stamp() {
  std::string stamp = Concat("coppice ", kVersion, ", format ", kRunFormat);
  stamp.resize(kStampBytes, ' ');
  return stamp;
}

// Four independent lanes run at the speed of memory, where a CRC would be a tenth of a short run.
std::string Digest(std::string_view bytes) {
  std::array<uint64_t, 4> lanes = {bytes.size()}, words{};
  const auto absorb = [&] {
    for (size_t i = 0; i < lanes.size(); ++i) {
      lanes[i] = std::rotl(lanes[i] ^ words[i], 29) * 0x9e3779b97f4a7c15;
    }
  };
  for (; bytes.size() >= sizeof(words); bytes.remove_prefix(sizeof(words))) {
    std::memcpy(words.data(), bytes.data(), sizeof(words));
    absorb();
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  absorb();
  uint64_t digest = 0;
  for (const uint64_t lane : lanes) digest = Mix(digest ^ lane);
  return {reinterpret_cast<const char*>(&digest), sizeof(digest)};
}

}  // namespace

std::string Sealed(std::string bytes) {
  bytes += Stamp();
  bytes += Digest(bytes);
  return bytes;
}

std::string_view SealOf(std::string_view sealed) {
  return sealed.substr(sealed.size() - sizeof(uint64_t));
}

absl::StatusOr<std::string_view> Unsealed(std::string_view sealed, std::string_view what) {
  const size_t end = sealed.size() - sizeof(uint64_t);
  if (sealed.size() < kStampBytes + sizeof(uint64_t) ||
      Digest(sealed.substr(0, end)) != sealed.substr(end)) {
    return BadInput(what, " is damaged, or was not written by coppice.");
  }
  const std::string_view stamp = sealed.substr(end - kStampBytes, kStampBytes);
  if (stamp != Stamp()) {
    return BadInput(what, " was written by ", stamp.substr(0, stamp.find("  ")), ", and this is ",
                    kVersion, ", format ", kRunFormat, ". Use that version, or start a new run.");
  }
  return sealed.substr(0, end - kStampBytes);
}

}  // namespace coppice
