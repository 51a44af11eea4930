#ifndef CORE_ALIGNMENT_LABELS_H_
#define CORE_ALIGNMENT_LABELS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

namespace coppice {

// Finds the taxon that a label in another file, or in an option, stands for: the one with exactly
// that name, else with "_" read as a space, else the only one with that first word.
class TaxonIndex {
 public:
  explicit TaxonIndex(std::span<const std::string> taxa);

  // Negative if there is no such taxon, or several.
  int Find(std::string_view label) const;
  // The same, with a message that suggests the nearest name. It does not name a place.
  absl::StatusOr<int> Match(std::string_view label) const;
  // The labels of "A,B", trimmed and not empty. A comma within a taxon's exact name does not split.
  std::vector<std::string> Split(std::string_view list) const;

 private:
  std::vector<std::string> taxa_;
  absl::flat_hash_map<std::string, int> exact_, spaced_, first_word_;
};

}  // namespace coppice

#endif  // CORE_ALIGNMENT_LABELS_H_
