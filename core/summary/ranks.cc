#include "core/summary/ranks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

#include "core/math/normal.h"
#include "core/summary/spread.h"

namespace coppice {
namespace {

constexpr int kDigitBits = 10;
constexpr uint32_t kDigitMask = (1 << kDigitBits) - 1;

// Unsigned integers in the order of the doubles.
uint64_t Ordered(double x) {
  const auto bits = std::bit_cast<int64_t>(x + 0.0);
  return static_cast<uint64_t>(bits ^ ((bits >> 63) | INT64_MIN));
}

double Blom(double rank, size_t size) {
  return NormalQuantile((rank + 0.625) / (static_cast<double>(size) + 0.25));
}

}  // namespace

// A radix sort on the leading 20 bits of the range, and then a comparison sort where those tie.
void SortPlaces(std::span<const double> values, std::vector<int>& places) {
  const auto size = static_cast<int>(values.size());
  places.resize(size);
  uint64_t low = UINT64_MAX, high = 0;
  for (const double value : values) {
    low = std::min(low, Ordered(value));
    high = std::max(high, Ordered(value));
  }
  const int shift = std::max(0, static_cast<int>(std::bit_width(high - low)) - 2 * kDigitBits);
  std::vector<uint32_t> keys(size);
  std::array<int, kDigitMask + 2> minor = {}, major = {};
  for (int i = 0; i < size; ++i) {
    keys[i] = static_cast<uint32_t>((Ordered(values[i]) - low) >> shift);
    ++minor[(keys[i] & kDigitMask) + 1];
    ++major[(keys[i] >> kDigitBits) + 1];
  }
  std::partial_sum(minor.begin(), minor.end(), minor.begin());
  std::partial_sum(major.begin(), major.end(), major.begin());
  std::vector<int> halfway(size);
  for (int i = 0; i < size; ++i) halfway[minor[keys[i] & kDigitMask]++] = i;
  for (const int i : halfway) places[major[keys[i] >> kDigitBits]++] = i;

  const auto before = [&](int a, int b) {
    return std::pair(Ordered(values[a]), a) < std::pair(Ordered(values[b]), b);
  };
  for (int end = 1; end < size; ++end) {
    if (keys[places[end]] != keys[places[end - 1]]) continue;
    const auto first = places.begin() + end - 1;
    while (end < size && keys[places[end]] == keys[*first]) ++end;
    const auto last = places.begin() + end;
    if (!std::is_sorted(first, last, before)) std::sort(first, last, before);
  }
}

Ranker::Ranker(size_t size)
    : quantiles_(size), folded_places_(size), sorted_(size), distances_(size) {
  for (size_t rank = 0; rank < size / 2; ++rank) {
    quantiles_[rank] = Blom(static_cast<double>(rank), size);
    quantiles_[size - 1 - rank] = -quantiles_[rank];
  }
}

void Ranker::Rank(std::span<const double> values) {
  SortPlaces(values, places_);
  for (size_t rank = 0; rank < values.size(); ++rank) sorted_[rank] = values[places_[rank]];
  Score(sorted_, places_, scores_);
}

std::span<const double> Ranker::FoldedScores() {
  // The farthest value that is left is at one end or the other.
  const double median = MedianOfSorted(sorted_);
  size_t low = 0, high = sorted_.size() - 1;
  for (size_t rank = sorted_.size(); rank-- > 0;) {
    const double below = median - sorted_[low], above = sorted_[high] - median;
    const size_t from_low = below > above;
    distances_[rank] = std::max(below, above);
    folded_places_[rank] = places_[high - from_low * (high - low)];
    low += from_low;
    high -= 1 - from_low;
  }
  Score(distances_, folded_places_, folded_scores_);
  return folded_scores_;
}

void Ranker::Score(std::span<const double> sorted, std::span<const int> places,
                   std::vector<double>& scores) const {
  const size_t size = sorted.size();
  scores.resize(size);
  for (size_t first = 0, last = 0; first < size; first = ++last) {
    while (last + 1 < size && sorted[last + 1] == sorted[first]) ++last;
    const size_t ends = first + last;
    const double score =
        ends % 2 == 0 ? quantiles_[ends / 2] : Blom(static_cast<double>(ends) / 2, size);
    for (size_t rank = first; rank <= last; ++rank) scores[places[rank]] = score;
  }
}

}  // namespace coppice
