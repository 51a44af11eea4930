#ifndef CORE_PRIORS_TOPOLOGY_COUNTS_H_
#define CORE_PRIORS_TOPOLOGY_COUNTS_H_

#include <span>
#include <vector>

// The logs of the exact numbers of labelled topologies.
namespace coppice {

// Binary: (2n - 5)!!, (2n - 3)!! and n! (n - 1)! / 2^(n - 1).
double LogUnrootedTopologies(int tips);
double LogRootedTopologies(int tips);
double LogRankedTopologies(int tips);

// Element m counts the unrooted topologies, binary or not, with m + 1 inner nodes.
std::vector<double> LogPolytomyCounts(int tips);
// The counts for one more tip, from those for `tips` >= 3.
std::vector<double> NextLogPolytomyCounts(int tips, std::span<const double> counts);
// Element m is the log probability of m + 1 inner nodes under the polytomy prior.
std::vector<double> LogPolytomyClassMasses(int tips, bool equal_classes);

}  // namespace coppice

#endif  // CORE_PRIORS_TOPOLOGY_COUNTS_H_
