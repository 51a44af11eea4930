#ifndef BENCHMARKS_TIMING_H_
#define BENCHMARKS_TIMING_H_

#include <algorithm>
#include <ctime>

namespace coppice {

// The CPU seconds of one call, from the fastest of 20 batches of about 20 ms.
double SecondsPerCall(const auto& call) {
  const auto batch = [&](int calls) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < calls; ++i) call();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / calls;
  };
  double best = batch(2);
  const int calls = std::max(1, static_cast<int>(0.02 / std::max(best, 1e-6)));
  for (int round = 0; round < 20; ++round) best = std::min(best, batch(calls));
  return best;
}

}  // namespace coppice

#endif  // BENCHMARKS_TIMING_H_
