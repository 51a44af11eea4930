#ifndef CORE_SUMMARY_VIEWS_H_
#define CORE_SUMMARY_VIEWS_H_

#include <span>
#include <vector>

#include "core/summary/draws.h"
#include "core/summary/spread.h"
#include "core/tree/tree.h"

// The numbers behind plots.
namespace coppice {

struct SkylinePoint {
  double age = 0;
  double median = 0;
  Spread size;
};

// The population size at evenly spaced ages, from 0 to the median age of the root, from at most
// 1,000 draws of each run. Empty unless the draws are dated and have a "pop_size" column (with
// "growth_rate" under growth) or several whose names start so (a skyline).
std::vector<SkylinePoint> PopulationThroughTime(const Draws& draws, int points = 100);

// The sum of the lengths between the root and each tip.
std::vector<double> RootToTip(const Tree& tree);

// For each pair of trees on the same tips, the number of splits (clades, if they are rooted) in
// one but not the other. A square matrix, row after row.
std::vector<int> RobinsonFoulds(std::span<const Tree> trees);

}  // namespace coppice

#endif  // CORE_SUMMARY_VIEWS_H_
