#ifndef CORE_MATH_SPECIAL_H_
#define CORE_MATH_SPECIAL_H_

#include <span>

// Special functions over those of elementary.h, so with the same bits on every machine.
namespace coppice {

// log(n!), from a table for the usual n.
double LogFactorial(int n);

// The distribution function of Gamma(shape, 1), and its inverse.
double GammaCdf(double shape, double x);
double GammaQuantile(double shape, double probability);

// The standard normal distribution function.
double NormalCdf(double z);

// The distribution function of Beta(a, b), and its inverse.
double BetaCdf(double a, double b, double x);
double BetaQuantile(double a, double b, double probability);

// The means of the equally likely slices of a gamma distribution with mean 1 (Yang 1994).
void DiscreteGammaMeans(double shape, std::span<double> means);

}  // namespace coppice

#endif  // CORE_MATH_SPECIAL_H_
