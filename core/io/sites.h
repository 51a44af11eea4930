#ifndef CORE_IO_SITES_H_
#define CORE_IO_SITES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Sets of sites, which count from 0 here and from 1 in text.
namespace coppice {

// Sites or taxa, in increasing order.
struct NamedSet {
  std::string name;
  std::vector<int> members;
};

struct SitePart {
  std::string name;
  std::vector<int> sites;  // In increasing order.
  // As the file has it, such as "GTR+G". Empty if it has none, or only a data type such as "DNA".
  std::string model;
};

struct SitePartition {
  std::string name;
  std::vector<SitePart> parts;
};

// The last set of that name, in any case, or null.
const NamedSet* FindSet(std::span<const NamedSet> sets, std::string_view name);

// Reads "1-100\3 205, 300-. third_positions" and "all". The message does not name a place.
absl::StatusOr<std::vector<int>> ParseSites(std::string_view text, int num_sites,
                                            std::span<const NamedSet> charsets = {});

// "1-5 9 12-30\3", which ParseSites reads. `sites` are in increasing order.
std::string SitesText(std::span<const int> sites);

// Whether each site that is not excluded is in exactly one part. The message does not name a place.
absl::Status CheckPartition(const SitePartition& partition, int num_sites,
                            std::span<const int> excluded = {});

}  // namespace coppice

#endif  // CORE_IO_SITES_H_
