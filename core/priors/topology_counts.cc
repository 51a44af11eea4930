#include "core/priors/topology_counts.h"

#include <numbers>

#include "core/math/elementary.h"
#include "core/math/special.h"

namespace coppice {

double LogUnrootedTopologies(int tips) { return LogRootedTopologies(tips - 1); }

double LogRootedTopologies(int tips) {
  if (tips <= 2) return 0;
  return LogFactorial(2 * tips - 3) - LogFactorial(tips - 2) - (tips - 2) * std::numbers::ln2;
}

double LogRankedTopologies(int tips) {
  if (tips <= 2) return 0;
  return LogFactorial(tips) + LogFactorial(tips - 1) - (tips - 1) * std::numbers::ln2;
}

// The new tip joins one of the m + 1 inner nodes, or makes the last of them on one of the
// tips + m - 1 edges of a tree that had m (Felsenstein 1978).
std::vector<double> NextLogPolytomyCounts(int tips, std::span<const double> counts) {
  std::vector<double> next(counts.size() + 1);
  for (int m = 1; m < std::ssize(next); ++m) {
    next[m] = Log(tips + m - 1) + counts[m - 1];
    if (m < std::ssize(counts)) next[m] = LogAdd(next[m], Log(m + 1) + counts[m]);
  }
  return next;
}

std::vector<double> LogPolytomyCounts(int tips) {
  std::vector<double> counts = {0};
  for (int n = 3; n < tips; ++n) counts = NextLogPolytomyCounts(n, counts);
  return counts;
}

std::vector<double> LogPolytomyClassMasses(int tips, bool equal_classes) {
  std::vector<double> masses =
      equal_classes && tips > 2 ? std::vector<double>(tips - 2) : LogPolytomyCounts(tips);
  double total = masses[0];
  for (size_t m = 1; m < masses.size(); ++m) total = LogAdd(total, masses[m]);
  for (double& mass : masses) mass -= total;
  return masses;
}

}  // namespace coppice
