#include "core/analysis/strays.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/alignment/message.h"
#include "core/analysis/wording.h"
#include "core/base/text.h"
#include "core/math/elementary.h"

namespace coppice {
namespace {

constexpr size_t kSampledSites = 1000;
constexpr double kFewestSites = 80;
// Of the way from matching by chance to matching always: what most reach, and a stray does not.
constexpr double kUsual = 0.5, kStray = 0.15;

std::vector<int> Strays(const Dataset& data, const SitePart& part) {
  const int taxa = data.alignment.num_taxa(), states = data.AlphabetOf(part).num_states();
  std::vector<double> matches(taxa), compared(taxa), totals(states);
  std::vector<int> column(taxa), counts(states);
  double all = 0;
  const size_t sampled = std::min(part.sites.size(), kSampledSites);
  for (size_t i = 0; i < sampled; ++i) {
    std::ranges::fill(counts, 0);
    int known = 0;
    for (int taxon = 0; taxon < taxa; ++taxon) {
      const StateSet cell = data.alignment.At(taxon, part.sites[i * part.sites.size() / sampled]);
      column[taxon] = std::has_single_bit(cell) ? std::countr_zero(cell) : -1;
      if (column[taxon] < 0) continue;
      ++counts[column[taxon]];
      ++known;
    }
    for (int taxon = 0; taxon < taxa && known > 1; ++taxon) {
      if (column[taxon] < 0) continue;
      matches[taxon] += (counts[column[taxon]] - 1.0) / (known - 1);
      ++compared[taxon];
      ++totals[column[taxon]];
      ++all;
    }
  }
  double chance = 0;
  for (const double total : totals) chance += Square(total / all);
  std::vector<int> strays;
  int usual = 0;
  for (int taxon = 0; taxon < taxa; ++taxon) {
    if (compared[taxon] < kFewestSites) continue;
    const double excess = (matches[taxon] / compared[taxon] - chance) / (1 - chance);
    if (excess > kUsual) ++usual;
    if (excess < kStray) strays.push_back(taxon);
  }
  return usual > 2 * std::ssize(strays) ? strays : std::vector<int>();
}

}  // namespace

std::vector<std::string> StrayNotices(const Dataset& data) {
  std::vector<std::string> notices;
  for (const SitePart& part : data.parts) {
    if (data.AlphabetOf(part).type == DataType::kMorphology) continue;
    const std::vector<int> strays = Strays(data, part);
    if (strays.empty()) continue;
    notices.push_back(Concat("Little more like the others than by chance",
                             data.parts.size() > 1 ? " in " + Quoted(part.name) : "", ": ",
                             ListedTaxa(strays, data.taxa()),
                             ". Reversed, misaligned or another gene?"));
  }
  return notices;
}

}  // namespace coppice
