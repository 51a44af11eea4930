#ifndef CORE_ALIGNMENT_EDIT_H_
#define CORE_ALIGNMENT_EDIT_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"

namespace coppice {

// The given rows or columns, in the given order.
Alignment SelectTaxa(const Alignment& alignment, std::span<const int> taxa);
Alignment SelectSites(const Alignment& alignment, std::span<const int> sites);

// Genes end to end. Taxa are matched by their exact names and keep the order of their first
// occurrence. A taxon that a gene lacks has missing data there.
absl::StatusOr<Alignment> Concatenate(std::span<const Alignment> genes);

// The taxa whose every cell is missing.
std::vector<int> TaxaWithoutData(const Alignment& alignment);

}  // namespace coppice

#endif  // CORE_ALIGNMENT_EDIT_H_
