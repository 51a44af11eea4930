#include "core/random/random.h"

#include <cmath>
#include <numeric>

#include "core/math/elementary.h"

namespace coppice {
namespace {

// Marsaglia and Tsang's (2000) cover of exp(-x^2 / 2) by 128 strips of equal area.
struct Ziggurat {
  static constexpr int kStrips = 128;
  static constexpr double kTail = 3.442619855899, kArea = 9.91256303526217e-3;

  Ziggurat() {
    width[1] = kTail;
    height[1] = Exp(-kTail * kTail / 2);
    width[0] = kArea / height[1];
    for (int i = 2; i < kStrips; ++i) {
      height[i] = height[i - 1] + kArea / width[i - 1];
      width[i] = std::sqrt(-2 * Log(height[i]));
    }
    height[kStrips] = 1;
  }

  std::array<double, kStrips + 1> width{}, height{};
};

}  // namespace

uint64_t DeriveSeed(uint64_t seed, std::string_view purpose, std::initializer_list<uint64_t> keys) {
  seed = Mix(seed);
  for (const char letter : purpose) seed = Mix(seed ^ static_cast<unsigned char>(letter));
  for (const uint64_t key : keys) seed = Mix(Mix(seed) ^ key);
  return seed;
}

Random::Random(uint64_t seed) {
  for (uint64_t& word : state_) word = seed = Mix(seed);
}

double Random::Normal() {
  static const Ziggurat ziggurat;
  while (true) {
    const uint64_t bits = Bits();
    const auto strip = static_cast<int>(bits % Ziggurat::kStrips);
    const double x =
        static_cast<double>(static_cast<int64_t>(bits) >> 11) * 0x1p-52 * ziggurat.width[strip];
    if (std::abs(x) < ziggurat.width[strip + 1]) return x;
    if (strip == 0) {
      double excess = Exponential() / Ziggurat::kTail;
      while (2 * Exponential() < excess * excess) excess = Exponential() / Ziggurat::kTail;
      return std::copysign(Ziggurat::kTail + excess, x);
    }
    const double bottom = ziggurat.height[strip], top = ziggurat.height[strip + 1];
    if (bottom + Uniform() * (top - bottom) < Exp(-x * x / 2)) return x;
  }
}

double Random::Exponential() { return -Log(Uniform()); }

// Marsaglia and Tsang (2000).
double Random::Gamma(double shape) {
  if (shape < 1) {
    const double boosted = Gamma(shape + 1);
    return boosted * Pow(Uniform(), 1 / shape);
  }
  const double d = shape - 1.0 / 3, c = 1 / std::sqrt(9 * d);
  while (true) {
    const double x = Normal(), root = 1 + c * x, v = root * root * root;
    if (v <= 0) continue;
    const double u = Uniform(), square = x * x;
    if (u < 1 - 0.0331 * square * square || Log(u) < square / 2 + d * (1 - v + Log(v)))
      return d * v;
  }
}

// Halves the trials at the median of their uniforms, which has a beta distribution.
int64_t Random::Binomial(int64_t trials, double chance) {
  int64_t successes = 0;
  while (trials > 24) {
    const int64_t rank = 1 + trials / 2;
    const double below = Gamma(static_cast<double>(rank));
    const double median = below / (below + Gamma(static_cast<double>(trials + 1 - rank)));
    if (median >= chance) {
      trials = rank - 1;
      chance /= median;
    } else {
      successes += rank;
      trials -= rank;
      chance = (chance - median) / (1 - median);
    }
  }
  for (; trials > 0; --trials) successes += Uniform() < chance ? 1 : 0;
  return successes;
}

int Random::Weighted(std::span<const double> weights) {
  double left = Uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  int chosen = 0;
  for (int i = 0; i < static_cast<int>(weights.size()) && left > 0; ++i) {
    if (weights[i] > 0) chosen = i;
    left -= weights[i];
  }
  return chosen;
}

}  // namespace coppice
