#include "core/io/alignment_file.h"
#include "tests/fuzz/check.h"

namespace coppice {

void Fuzz(std::string_view text) {
  constexpr int kSites = 60;
  const auto partition = ParsePartition(text, "f", kSites);
  if (!Accepted(partition.status())) return;
  Accepted(CheckPartition(*partition, kSites));
  for (const SitePart& part : partition->parts) {
    const auto again = ParseSites(SitesText(part.sites), kSites);
    Check(again.ok() && *again == part.sites);
  }
}

}  // namespace coppice
