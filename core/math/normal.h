#ifndef CORE_MATH_NORMAL_H_
#define CORE_MATH_NORMAL_H_

namespace coppice {

// The standard normal's quantile, to a relative 1e-15. Infinite at 0 and 1.
double NormalQuantile(double p);

}  // namespace coppice

#endif  // CORE_MATH_NORMAL_H_
