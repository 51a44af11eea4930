// Against the host's libm, and against identities where it has no such function.
#include <cmath>
#include <numeric>

#include "core/math/elementary.h"
#include "core/math/normal.h"
#include "core/math/special.h"
#include "core/random/random.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

void ExpectClose(double value, double expected, double tolerance) {
  ASSERT_NEAR(value, expected, tolerance * std::abs(expected));
}

TEST(Elementary, AgreesWithLibm) {
  Random random(1);
  for (int i = 0; i < 100'000; ++i) {
    const double exponent = 1400 * random.Uniform() - 700, x = std::exp(exponent);
    const double small = random.Normal() * std::exp(-30 * random.Uniform()) / 8;
    ExpectClose(Exp(exponent), x, 1e-15);
    ExpectClose(Log(x), std::log(x), 1e-15);
    ExpectClose(CubeRoot(x), std::cbrt(x), 2e-15);
    ExpectClose(Expm1(small), std::expm1(small), 2e-15);
    ExpectClose(Log1p(small), std::log1p(small), 2e-15);
    ExpectClose(Pow(x, small), std::pow(x, small), 1e-12);
    const double shape = std::exp(exponent / 50);
    ASSERT_NEAR(LogGamma(shape), std::lgamma(shape), 1e-13 * (1 + std::abs(std::lgamma(shape))));
  }
}

TEST(Elementary, HoldsAtTheEnds) {
  EXPECT_EQ(Exp(-kInfinity), 0);
  EXPECT_EQ(Exp(1000), kInfinity);
  ExpectClose(Exp(-720), std::exp(-720), 1e-9);
  EXPECT_EQ(Log(0), -kInfinity);
  ExpectClose(Log(1e-320), std::log(1e-320), 1e-15);
  EXPECT_TRUE(std::isnan(Log(-1)));
  EXPECT_TRUE(std::isnan(Exp(kNaN)));
  EXPECT_EQ(LogAdd(-kInfinity, -kInfinity), -kInfinity);
  ExpectClose(LogAdd(-2000, -2000), -2000 + std::log(2), 1e-15);
}

TEST(Special, MeetsClosedForms) {
  for (const double x : {0.001, 0.3, 0.9}) {
    ExpectClose(GammaCdf(0.5, 5 * x), std::erf(std::sqrt(5 * x)), 1e-12);
    ExpectClose(GammaCdf(2, 9 * x), 1 - (1 + 9 * x) * std::exp(-9 * x), 1e-10);
    ExpectClose(BetaCdf(2, 2, x), x * x * (3 - 2 * x), 1e-12);
    ExpectClose(NormalCdf(-6 * x), std::erfc(6 * x / std::sqrt(2)) / 2, 1e-11);
  }
  ExpectClose(LogFactorial(10), std::log(3628800), 1e-14);
}

TEST(Special, QuantilesInvertDistributionFunctions) {
  Random random(2);
  for (int i = 0; i < 500; ++i) {
    const double p = random.Uniform(), a = std::exp(6 * random.Uniform() - 2),
                 b = std::exp(4 * random.Uniform() - 0.5);
    ExpectClose(GammaCdf(a, GammaQuantile(a, p)), p, 1e-8);
    ExpectClose(BetaCdf(a, b, BetaQuantile(a, b, p)), p, 1e-8);
    ExpectClose(NormalCdf(NormalQuantile(p)), p, 1e-10);
  }
}

TEST(Special, DiscreteGammaMeansOfAnExponential) {
  // The integral of x exp(-x) beyond the point that leaves a tail t is t (1 - log t).
  const auto beyond = [](double tail) { return tail == 0 ? 0 : tail * (1 - std::log(tail)); };
  std::array<double, 4> means{};
  DiscreteGammaMeans(1, means);
  for (int i = 0; i < 4; ++i)
    ExpectClose(means[i], 4 * (beyond(1 - i / 4.0) - beyond(0.75 - i / 4.0)), 1e-9);
}

}  // namespace
}  // namespace coppice
