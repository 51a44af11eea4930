#ifndef CORE_SUMMARY_ESS_H_
#define CORE_SUMMARY_ESS_H_

#include <cstdint>
#include <span>
#include <vector>

namespace coppice {

// How well the mean of correlated draws is known.
struct Precision {
  double mean = 0;
  double variance = 0;  // Of one draw, the differences between chains included.
  double ess = 0;       // Never above the number of draws, which it is for a constant.
  double rhat = 1;      // Infinite if each chain is constant and they differ.
  double mcse() const;
};

// Of runs of equal length, laid end to end in `values`. Each run is split in two, and
// autocorrelations are summed by Geyer's initial monotone sequence (Vehtari et al. 2021). Slow
// drifts too faint for that sum are caught by batch means. Takes linear time.
Precision PrecisionOf(std::span<const double> values, int runs);
Precision PrecisionOf(const std::vector<std::vector<double>>& runs);

// Traces of 0 and 1. Each chain is half a run, starts a word, and is padded with zeros.
struct BitTraces {
  static int WordsFor(int length) { return length / 64 + 2; }

  const uint64_t* words = nullptr;  // WordsFor(length) for each chain.
  int chains = 0;
  int length = 0;
};
Precision PrecisionOf(const BitTraces& traces);

// The R-hat alone, which is several times cheaper.
double SplitRhat(std::span<const double> values, int runs);

// The largest gap between the means of runs, in standard errors of a difference, where each run's
// error is estimated from that run alone. `variance` is that of a draw over all runs.
double Discord(std::span<const Precision> runs, double variance, int draws_per_run);

// Written out, as std::popcount is a library call on the oldest x86-64.
constexpr int CountBits(uint64_t x) {
  x -= (x >> 1) & 0x5555555555555555;
  x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
  return static_cast<int>((((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56);
}

}  // namespace coppice

#endif  // CORE_SUMMARY_ESS_H_
