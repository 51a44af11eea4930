#include "core/summary/tally.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace coppice {

void Census::AddNew() {
  counts_.push_back(1);
  if (keys_.size() <= capacity_) return;
  std::vector<int64_t> ordered = counts_;
  const auto middle = ordered.begin() + keys_.size() / 2;
  std::ranges::nth_element(ordered, middle);
  Census kept(capacity_);
  kept.forgot_ = true;
  for (int id = 0; id < keys_.size(); ++id) {
    if (counts_[id] <= *middle) continue;
    kept.keys_.Insert(keys_.key(id));
    kept.counts_.push_back(counts_[id]);
  }
  if (kept.counts_.empty()) {  // All are as rare as each other.
    kept.keys_.Insert(keys_.key(0));
    kept.counts_.push_back(counts_[0]);
  }
  *this = std::move(kept);
}

Tally::Tally(const TreeSample& sample)
    : run_sizes_(sample.run_sizes),
      total_(sample.size()),
      half_(static_cast<int>(std::min<int64_t>(std::ranges::min(run_sizes_), sample.max_trace)) /
            2),
      bit_(half_ > 0 ? 1 : 0) {}

bool Tally::NeedsTrace(int64_t count) const {
  const int64_t minority = std::min(count, total_ - count);
  return half_ >= 2 && 4 * minority * minority >= total_;
}

int Tally::Follow(uint64_t key, int64_t count) {
  const int id = keys_.Insert(key);
  if (id < std::ssize(live_)) return id;
  live_.emplace_back();
  Batches& batches = batches_.emplace_back();
  if (count < 0 || NeedsTrace(count)) {
    batches.trace = static_cast<int>(traces_.size() / WordsPerTrace());
    traces_.resize(traces_.size() + WordsPerTrace());
  }
  return id;
}

void Tally::EndDraw() {
  const size_t run = counts_after_run_.size();
  const int64_t size = run_sizes_[run];
  if (bit_ != 0) {
    if (offset_ % 64 == 63 || offset_ == half_ - 1) Flush(offset_ % 64 + 1);
    if (++offset_ == half_) {
      offset_ = 0;
      ++chain_;
    }
    const int64_t place = chain_ % 2 * half_ + offset_;
    next_traced_ = size == 2 * int64_t{half_} ? place : place * size / (2 * int64_t{half_});
  }
  if (++draw_ == size) {
    draw_ = 0;
    std::vector<int64_t>& counts = counts_after_run_.emplace_back(live_.size());
    std::ranges::transform(live_, counts.begin(), &Live::count);
  }
  bit_ = half_ > 0 && draw_ == next_traced_ ? uint64_t{1} << offset_ % 64 : 0;
}

void Tally::Flush(int size) {
  const size_t place = size_t{1} * chain_ * BitTraces::WordsFor(half_) + offset_ / 64;
  const size_t words = WordsPerTrace();
  squared_sizes_ += int64_t{size} * size;
  for (size_t id = 0; id < live_.size(); ++id) {
    const uint64_t word = std::exchange(live_[id].word, 0);
    const int64_t count = CountBits(word);
    Batches& batches = batches_[id];
    batches.sum += count;
    batches.squares += count * count;
    batches.times_size += count * size;
    if (batches.trace != kNone) traces_[batches.trace * words + place] = word;
  }
}

Frequency Tally::Certain() const {
  const auto total = static_cast<double>(total_);
  return {.count = total_,
          .probability = 1,
          .mcse = 1 / (total + 1),
          .ess = total,
          .by_run = std::vector<double>(run_sizes_.size(), 1)};
}

Frequency Tally::Result(int id) const {
  Frequency result = Certain();
  result.count = live_[id].count;
  const double p = result.probability =
      static_cast<double>(result.count) / static_cast<double>(total_);
  int64_t before = 0;
  for (size_t run = 0; run < counts_after_run_.size(); ++run) {
    const int64_t after = counts_after_run_[run][id];
    result.by_run[run] = static_cast<double>(after - before) / static_cast<double>(run_sizes_[run]);
    before = after;
  }
  if (result.count == 0 || result.count == total_) return result;

  const Batches& batches = batches_[id];
  const auto chains = static_cast<int>(2 * run_sizes_.size());
  const double traced = 1.0 * chains * half_;
  if (half_ < 2) {  // Too few to show any correlation. A longer run beside them counts for no more.
    result.ess = std::min(static_cast<double>(total_), 1.5 * chains);
  } else if (batches.trace != kNone && NeedsTrace(result.count)) {
    const BitTraces traces = {&traces_[batches.trace * WordsPerTrace()], chains, half_};
    result.ess = PrecisionOf(traces).ess;
    result.discord = DiscordOf(result, traces);
  } else {
    // The sum over batches of (count - share * size)^2 estimates the variance of the total count.
    const double share = static_cast<double>(batches.sum) / traced;
    const double variance = static_cast<double>(batches.squares) -
                            2 * share * static_cast<double>(batches.times_size) +
                            share * share * static_cast<double>(squared_sizes_);
    const double independent = traced * share * (1 - share);
    result.ess = variance > independent ? traced * independent / variance : traced;
  }
  result.mcse = std::max(result.mcse, std::sqrt(p * (1 - p) / result.ess));
  return result;
}

double Tally::DiscordOf(const Frequency& frequency, BitTraces traces) const {
  const double variance = frequency.probability * (1 - frequency.probability);
  const auto [low, high] = std::ranges::minmax(frequency.by_run);
  const double if_independent = (high - low) / std::sqrt(variance / half_);
  if (if_independent < 3) return if_independent;
  std::vector<Precision> runs(run_sizes_.size());
  traces.chains = 2;
  for (Precision& run : runs) {
    run = PrecisionOf(traces);
    traces.words += size_t{2} * BitTraces::WordsFor(half_);
  }
  return Discord(runs, variance, 2 * half_);
}

}  // namespace coppice
