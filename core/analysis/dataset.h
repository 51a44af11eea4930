#ifndef CORE_ANALYSIS_DATASET_H_
#define CORE_ANALYSIS_DATASET_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"
#include "core/analysis/inputs.h"
#include "core/base/hooks.h"
#include "core/io/alignment_file.h"

namespace coppice {

// The data of an analysis, after its file's blocks and the options have chosen taxa and sites.
struct Dataset {
  const std::vector<std::string>& taxa() const { return alignment.taxa; }
  const Alphabet& AlphabetOf(const SitePart& part) const {
    return alignment.alphabets[alignment.site_alphabet[part.sites.front()]];
  }
  // The sum of the sites' weights.
  double Weight(std::span<const int> sites) const;
  // "DNA", or "morphology and DNA".
  std::string TypeName() const;

  Alignment alignment;  // Without the deleted taxa. Sites keep their numbers.
  std::string format, checksum;
  Blocks blocks;  // Its sets of taxa index `alignment`.
  std::vector<std::string> deleted;
  std::vector<int> excluded, ordered;
  std::vector<SitePart> parts;  // None is empty, or has two alphabets or an excluded site.
};

absl::StatusOr<Dataset> ResolveDataset(const Inputs& inputs, const Hooks& hooks);

// The taxa, in increasing order, that some items name. An item is a taxon, a set, or several of
// them with commas between. Deleted taxa are passed over.
absl::StatusOr<std::vector<int>> FindTaxa(std::span<const std::string> items, const Dataset& data,
                                          std::span<const NamedSet> sets);

// For each site, the states that its cells name, and those that every cell allows.
struct SiteStates {
  explicit SiteStates(const Alignment& alignment);
  std::vector<StateSet> seen, shared;
};

}  // namespace coppice

#endif  // CORE_ANALYSIS_DATASET_H_
