#include "core/summary/ess.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/math/elementary.h"

namespace coppice {
namespace {

constexpr int kMaxLag = 32;       // Beyond it, a long series is coarsened instead.
constexpr int kLongSeries = 128;  // Draws in a chain.
constexpr int kCoarsening = 4;
constexpr int kBatchesPerChain = 8;

using Pair = double __attribute__((vector_size(16), aligned(8), may_alias));

// The sum of term(i), two at a time, over eight lanes in a fixed order.
double SumOf(int count, const auto& pair_at, const auto& one_at) {
  Pair a = {}, b = {}, c = {}, d = {};
  int i = 0;
  for (; i + 8 <= count; i += 8) {
    a += pair_at(i);
    b += pair_at(i + 2);
    c += pair_at(i + 4);
    d += pair_at(i + 6);
  }
  const Pair all = (a + b) + (c + d);
  double sum = all[0] + all[1];
  for (; i < count; ++i) sum += one_at(i);
  return sum;
}

Pair Load(const double* at) { return *reinterpret_cast<const Pair*>(at); }

// Both kinds of series give Sum(chain, from, to), the sum of x[i] over [from, to), and
// Products(chain, lag), the sum of x[i] x[i + lag].
struct RealSeries {
  double Sum(int chain, int from, int to) const {
    const double* const x = values.data() + size_t{1} * chain * length + from;
    return SumOf(to - from, [=](int i) { return Load(x + i); }, [=](int i) { return x[i]; });
  }
  double Products(int chain, int lag) const {
    const double* const x = values.data() + size_t{1} * chain * length;
    return SumOf(
        length - lag, [=](int i) { return Load(x + i) * Load(x + i + lag); },
        [=](int i) { return x[i] * x[i + lag]; });
  }

  int chains = 0, length = 0;
  std::vector<double> values;
};

struct BitSeries : BitTraces {
  const uint64_t* Chain(int chain) const { return words + size_t{1} * chain * WordsFor(length); }
  double Sum(int chain, int from, int to) const {
    const uint64_t* const x = Chain(chain);
    const auto before = [=](int at) { return CountBits(x[at / 64] & ((1ULL << at % 64) - 1)); };
    int sum = before(to) - before(from);
    for (int word = from / 64; word < to / 64; ++word) sum += CountBits(x[word]);
    return sum;
  }
  double Products(int chain, int lag) const {
    const uint64_t* const x = Chain(chain);
    const int skip = lag / 64, shift = lag % 64;
    int sum = 0;
    for (int i = 0, end = WordsFor(length) - 1 - skip; i < end; ++i) {
      sum += CountBits(x[i] & (x[i + skip] >> shift | (x[i + skip + 1] << 1) << (63 - shift)));
    }
    return sum;
  }
};

template <typename Series>
class Moments {
 public:
  explicit Moments(const Series& series) : series_(series), sums_(series.chains) {
    const double n = series.length;
    for (int chain = 0; chain < series.chains; ++chain) {
      sums_[chain] = series.Sum(chain, 0, series.length);
    }
    mean = std::accumulate(sums_.begin(), sums_.end(), 0.0) / (n * series.chains);
    double between = 0;
    for (const double sum : sums_) between += Square(sum / n - mean);
    const double plain = std::max(Autocovariance(0), 0.0);
    within = plain * n / (n - 1);
    variance = plain + between / (series.chains - 1);
  }

  // About each chain's own mean, averaged over the chains.
  double Autocovariance(int lag) const {
    const int n = series_.length;
    double total = 0;
    for (int chain = 0; chain < series_.chains; ++chain) {
      const double centre = sums_[chain] / n;
      const double ends = series_.Sum(chain, 0, lag) + series_.Sum(chain, n - lag, n);
      total +=
          series_.Products(chain, lag) - centre * (2 * sums_[chain] - ends - (n - lag) * centre);
    }
    return total / n / series_.chains;
  }
  double Autocorrelation(int lag) const {
    return lag == 0 ? 1 : 1 - (within - Autocovariance(lag)) / variance;
  }
  double Rhat() const { return variance > 0 ? std::sqrt(variance / within) : 1; }

  double mean = 0, within = 0, variance = 0;

 private:
  const Series& series_;
  std::vector<double> sums_;
};

// The means of blocks of draws, less `centre`.
template <typename Series>
RealSeries Coarsened(const Series& series, int block, double centre) {
  RealSeries coarse = {series.chains, series.length / block};
  coarse.values.reserve(size_t{1} * coarse.chains * coarse.length);
  for (int chain = 0; chain < coarse.chains; ++chain) {
    for (int i = 0; i < coarse.length; ++i) {
      coarse.values.push_back(series.Sum(chain, i * block, (i + 1) * block) / block - centre);
    }
  }
  return coarse;
}

// The number of draws times the variance of their mean.
template <typename Series>
double LongRunVariance(const Series& series, const Moments<Series>& moments) {
  if (moments.variance <= 0) return 0;
  double time = -1, previous = kInfinity;
  for (int lag = 0; lag == 0 || lag + 3 < series.length; lag += 2) {
    if (lag >= kMaxLag && series.length >= kLongSeries) {
      const RealSeries coarse = Coarsened(series, kCoarsening, moments.mean);
      return std::max(time * moments.variance,
                      kCoarsening * LongRunVariance(coarse, Moments(coarse)));
    }
    const double even = moments.Autocorrelation(lag);
    const double pair = even + moments.Autocorrelation(lag + 1);
    if (pair <= 0) return (time + std::max(even, 0.0)) * moments.variance;
    previous = std::min(previous, pair);
    time += 2 * previous;
  }
  return time * moments.variance;
}

// A slow drift under much noise has autocorrelations too small to keep Geyer's sum going, but
// enough of them to matter. It shows as batch means that vary more than that sum allows.
template <typename Series>
double WithDrift(const Series& series, double centre, double long_run) {
  if (series.length < kLongSeries) return long_run;
  const int batch = series.length / kBatchesPerChain;
  const RealSeries means = Coarsened(series, batch, centre);
  const auto freedom = static_cast<double>(means.values.size() - 1);
  double squares = 0;
  for (const double mean : means.values) squares += Square(mean);
  const double estimate = batch * squares / freedom;
  // The 99.95% point of chi-square over its degrees of freedom (Wilson and Hilferty).
  const double root = 1 - 2 / (9 * freedom) + 3.3 * std::sqrt(2 / (9 * freedom));
  if (estimate <= long_run * root * root * root) return long_run;
  return std::max(estimate, batch * LongRunVariance(means, Moments(means)));
}

template <typename Series>
Precision Measure(const Series& series) {
  const Moments moments(series);
  Precision result = {moments.mean, moments.variance, 1.0 * series.chains * series.length,
                      moments.Rhat()};
  if (moments.variance > 0) {
    const double long_run = std::max(moments.variance, LongRunVariance(series, moments));
    result.ess *= moments.variance / WithDrift(series, moments.mean, long_run);
  }
  return result;
}

// Less the first value, so that sums of products keep their digits and a constant is exactly 0.
RealSeries Halves(std::span<const double> values, int runs) {
  const size_t size = values.size() / runs, half = size / 2;
  RealSeries series = {2 * runs, static_cast<int>(half), std::vector<double>(2 * half * runs)};
  const double origin = values[0];
  for (int chain = 0; chain < series.chains; ++chain) {
    const auto from = values.subspan(chain / 2 * size + chain % 2 * (size - half), half);
    std::ranges::transform(from, &series.values[chain * half],
                           [=](double x) { return x - origin; });
  }
  return series;
}

}  // namespace

double Precision::mcse() const { return std::sqrt(variance / ess); }

Precision PrecisionOf(std::span<const double> values, int runs) {
  if (values.empty()) return {.mean = kNaN, .variance = kNaN};
  const auto count = static_cast<double>(values.size());
  Precision result;
  const double mean = SumOf(
                          static_cast<int>(values.size()), [&](int i) { return Load(&values[i]); },
                          [&](int i) { return values[i]; }) /
                      count;
  if (values.size() >= size_t{4} * runs) {
    result = Measure(Halves(values, runs));
  } else {  // Too few to show any correlation: each run counts as one draw.
    for (const double value : values) result.variance += Square(value - mean) / count;
    result.ess = runs;
  }
  result.mean = mean;
  return result;
}

Precision PrecisionOf(const std::vector<std::vector<double>>& runs) {
  std::vector<double> values;
  for (const std::vector<double>& run : runs) values.insert(values.end(), run.begin(), run.end());
  return PrecisionOf(values, static_cast<int>(runs.size()));
}

Precision PrecisionOf(const BitTraces& traces) { return Measure(BitSeries{traces}); }

double SplitRhat(std::span<const double> values, int runs) {
  if (values.size() < size_t{4} * runs) return 1;
  const RealSeries series = Halves(values, runs);
  return Moments(series).Rhat();
}

double Discord(std::span<const Precision> runs, double variance, int draws_per_run) {
  const auto [low, high] = std::ranges::minmax(runs, {}, &Precision::mean);
  const double errors = Square(low.mcse()) + Square(high.mcse());
  // A run that never moved has no error of its own, but is no better than independent draws.
  const double floor = 2 * variance / draws_per_run;
  return variance > 0 ? (high.mean - low.mean) / std::sqrt(std::max(errors, floor)) : 0;
}

}  // namespace coppice
