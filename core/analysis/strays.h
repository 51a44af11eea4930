#ifndef CORE_ANALYSIS_STRAYS_H_
#define CORE_ANALYSIS_STRAYS_H_

#include <string>
#include <vector>

#include "core/analysis/dataset.h"

namespace coppice {

// A sentence for each part of DNA or protein in which some sequences match the others little better
// than chance, while most match well.
std::vector<std::string> StrayNotices(const Dataset& data);

}  // namespace coppice

#endif  // CORE_ANALYSIS_STRAYS_H_
