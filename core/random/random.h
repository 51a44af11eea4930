#ifndef CORE_RANDOM_RANDOM_H_
#define CORE_RANDOM_RANDOM_H_

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace coppice {

// A bijection that spreads every input bit over the output (the finaliser of SplitMix64).
constexpr uint64_t Mix(uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// A seed for one purpose and one cell or run, so that a result does not depend on what else ran.
uint64_t DeriveSeed(uint64_t seed, std::string_view purpose,
                    std::initializer_list<uint64_t> keys = {});

// A stream of random numbers (xoshiro256++), the same on every machine and in every version.
class Random {
 public:
  Random() : Random(0) {}
  explicit Random(uint64_t seed);
  Random(uint64_t seed, std::string_view purpose, std::initializer_list<uint64_t> keys = {})
      : Random(DeriveSeed(seed, purpose, keys)) {}

  uint64_t Bits() {
    auto& [a, b, c, d] = state_;
    const uint64_t result = std::rotl(a + d, 23) + a, shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  // In (0, 1): never 0 or 1.
  double Uniform() {
    return (static_cast<double>(static_cast<int64_t>(Bits() >> 12)) + 0.5) * 0x1p-52;
  }
  // In [0, count).
  int Below(int count) { return static_cast<int>(Uniform() * count); }
  bool Coin() { return (Bits() >> 63) != 0; }
  double Normal();
  // With rate 1.
  double Exponential();
  double Gamma(double shape);
  // The successes in `trials`, each of which has this `chance`.
  int64_t Binomial(int64_t trials, double chance);
  // An index with probability proportional to its weight. Some weight must be positive.
  int Weighted(std::span<const double> weights);

  void Fields(auto& archive) { archive(state_); }

 private:
  std::array<uint64_t, 4> state_{};
};

}  // namespace coppice

#endif  // CORE_RANDOM_RANDOM_H_
