#include "core/analysis/check.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "core/alignment/alphabet.h"
#include "core/alignment/message.h"
#include "core/alignment/patterns.h"
#include "core/analysis/analysis.h"
#include "core/analysis/strays.h"
#include "core/analysis/wording.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/table.h"
#include "core/math/elementary.h"
#include "core/math/special.h"

namespace coppice {
namespace {

std::string Percent(double part, double whole) { return NumberText(100 * part / whole, 3) + "%"; }

// One pass over the cells of a part.
struct Tally {
  Tally(const Dataset& data, const SitePart& part)
      : states(data.AlphabetOf(part).num_states()),
        by_taxon(data.taxa().size(), std::vector<double>(states)),
        missing(data.taxa().size()),
        once(part.sites.size()),
        twice(part.sites.size()) {
    for (int taxon = 0; taxon < data.alignment.num_taxa(); ++taxon) {
      for (size_t i = 0; i < part.sites.size(); ++i) {
        const StateSet cell = data.alignment.At(taxon, part.sites[i]);
        if (cell == Alignment::kMissing) {
          ++missing[taxon];
        } else if (!std::has_single_bit(cell)) {
          ++ambiguous;
        } else {
          ++by_taxon[taxon][std::countr_zero(cell)];
          twice[i] |= once[i] & cell;
          once[i] |= cell;
        }
      }
    }
  }

  int states;
  std::vector<std::vector<double>> by_taxon;  // Counts of each state.
  std::vector<double> missing;
  double ambiguous = 0;
  std::vector<StateSet> once, twice;  // The states that a site has at least so often.
};

// Taxa whose composition fails a chi-squared test against the whole, at 5% over all of them.
std::vector<int> OddComposition(const Tally& tally, std::span<const double> totals, double all) {
  const auto present = std::ranges::count_if(totals, [](double total) { return total > 0; });
  std::vector<int> odd;
  for (int taxon = 0; present > 1 && taxon < std::ssize(tally.by_taxon); ++taxon) {
    const std::vector<double>& counts = tally.by_taxon[taxon];
    double cells = 0, statistic = 0;
    for (const double count : counts) cells += count;
    for (int state = 0; state < tally.states; ++state) {
      const double expected = cells * totals[state] / all;
      if (expected > 0) statistic += Square(counts[state] - expected) / expected;
    }
    const double tail = 1 - GammaCdf(static_cast<double>(present - 1) / 2, statistic / 2);
    if (tail * static_cast<double>(tally.by_taxon.size()) < 0.05) odd.push_back(taxon);
  }
  return odd;
}

std::string DescribePart(const Dataset& data, const SitePart& part, const SiteStates& sites,
                         std::vector<double>& missing, std::vector<std::string>& oddities) {
  const Alphabet& alphabet = data.AlphabetOf(part);
  const Tally tally(data, part);
  int constant = 0, informative = 0;
  for (size_t i = 0; i < part.sites.size(); ++i) {
    constant += sites.shared[part.sites[i]] != 0 ? 1 : 0;
    informative += std::popcount(tally.twice[i]) > 1 ? 1 : 0;
  }
  std::vector<double> totals(tally.states);
  double known = 0, absent = 0;
  for (size_t taxon = 0; taxon < missing.size(); ++taxon) {
    missing[taxon] += tally.missing[taxon];
    absent += tally.missing[taxon];
    for (int state = 0; state < tally.states; ++state) {
      totals[state] += tally.by_taxon[taxon][state];
      known += tally.by_taxon[taxon][state];
    }
  }
  std::vector<std::string> shares;
  for (int state = 0; state < tally.states; ++state) {
    if (totals[state] > 0)
      shares.push_back(
          Concat(alphabet.symbols.substr(state, 1), " ", Percent(totals[state], known)));
  }
  const std::string where = data.parts.size() > 1 ? " in " + Quoted(part.name) : "";
  if (informative == 0) oddities.push_back(Concat("No site", where, " is parsimony-informative."));
  if (alphabet.type != DataType::kMorphology) {
    if (const std::vector<int> odd = OddComposition(tally, totals, known); !odd.empty()) {
      oddities.push_back(Concat("Composition", where,
                                " differs from the rest, which no model here allows for: ",
                                ListedTaxa(odd, data.taxa()), "."));
    }
  }
  const double cells = known + absent + tally.ambiguous;
  const int patterns = CountPatterns(data.alignment, part.sites, tally.states).size();
  return Concat(
      data.parts.size() == 1
          ? ""
          : DescriptionLine("part " + part.name, Concat(Counted(std::ssize(part.sites), "site"),
                                                        " of ", DataTypeName(alphabet.type))),
      DescriptionLine("  patterns", Concat(patterns)),
      DescriptionLine("  constant sites", Concat(constant)),
      DescriptionLine("  informative sites", Concat(informative)),
      DescriptionLine("  gaps and missing", Percent(absent, cells)),
      DescriptionLine("  ambiguous", Percent(tally.ambiguous, cells)),
      DescriptionLine("  states", Listed(shares, shares.size())));
}

void FindIdentical(const Dataset& data, std::vector<std::string>& oddities) {
  constexpr size_t kMostGroups = 20;
  const size_t length = data.alignment.num_sites();
  const auto* const codes = reinterpret_cast<const char*>(data.alignment.codes.data());
  absl::flat_hash_map<std::string_view, size_t> group_of;
  std::vector<std::vector<int>> groups;
  for (int taxon = 0; taxon < data.alignment.num_taxa(); ++taxon) {
    const auto [group, added] =
        group_of.emplace(std::string_view(codes + taxon * length, length), groups.size());
    if (added) groups.emplace_back();
    groups[group->second].push_back(taxon);
  }
  std::erase_if(groups, [](const std::vector<int>& group) { return group.size() == 1; });
  for (size_t i = 0; i < std::min(groups.size(), kMostGroups); ++i) {
    oddities.push_back(
        Concat("Identical sequences, all kept: ", ListedTaxa(groups[i], data.taxa()), "."));
  }
  if (groups.size() > kMostGroups) {
    oddities.push_back(Concat("There are ", groups.size(), " such groups in all."));
  }
}

std::string DescribeBlocks(const Dataset& data) {
  std::string text;
  const auto names = [&](std::string_view title, const auto& sets) {
    std::vector<std::string> all;
    all.reserve(sets.size());
    for (const auto& set : sets) all.push_back(set.name);
    if (!all.empty()) text += DescriptionLine(title, Listed(all, 50));
  };
  names("charsets", data.blocks.charsets);
  names("taxsets", data.blocks.taxsets);
  names("partitions", data.blocks.partitions);
  if (!data.deleted.empty()) text += DescriptionLine("deleted", Listed(data.deleted));
  if (!data.excluded.empty()) text += DescriptionLine("excluded", ListedSites(data.excluded));
  if (!data.ordered.empty()) text += DescriptionLine("ordered", ListedSites(data.ordered));
  if (!data.blocks.outgroup.empty())
    text += DescriptionLine("outgroup", ListedTaxa(data.blocks.outgroup, data.taxa()));
  if (const auto dates = std::ssize(data.blocks.dates.entries); dates > 0) {
    text += DescriptionLine("tip dates", Concat("for ", Counted(dates, "taxon", "taxa")));
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> CheckData(const Spec& spec, const Hooks& hooks) {
  ASSIGN_OR_RETURN(const Inputs inputs, ReadInputs(spec));
  ASSIGN_OR_RETURN(const Dataset data, ResolveDataset(inputs, hooks));
  const SiteStates states(data.alignment);
  const auto sites = static_cast<double>(data.alignment.num_sites() - std::ssize(data.excluded));
  std::string text = Concat(data.format.empty() ? "" : DescriptionLine("format", data.format),
                            DescriptionLine("data type", data.TypeName()),
                            DescriptionLine("taxa", Concat(data.taxa().size())),
                            DescriptionLine("sites", ExactText(sites)));
  std::vector<double> missing(data.taxa().size());
  std::vector<std::string> oddities;
  std::vector<int> blank, empty, sparse;
  for (const SitePart& part : data.parts) {
    text += DescribePart(data, part, states, missing, oddities);
    std::ranges::copy_if(part.sites, std::back_inserter(blank),
                         [&](int site) { return states.seen[site] == 0; });
  }
  for (int taxon = 0; taxon < data.alignment.num_taxa(); ++taxon) {
    if (missing[taxon] > sites / 2) (missing[taxon] == sites ? empty : sparse).push_back(taxon);
  }
  std::ranges::sort(blank);
  if (!blank.empty())
    oddities.push_back(
        Concat(Counted(std::ssize(blank), "site"), " without data: ", ListedSites(blank)));
  if (!empty.empty()) oddities.push_back(Concat("No data: ", ListedTaxa(empty, data.taxa()), "."));
  if (!sparse.empty())
    oddities.push_back(
        Concat("More than half gaps or missing: ", ListedTaxa(sparse, data.taxa()), "."));
  FindIdentical(data, oddities);
  std::ranges::move(StrayNotices(data), std::back_inserter(oddities));
  text += DescribeBlocks(data) + (oddities.empty() ? "\nNothing odd was found.\n" : "\n");
  for (const std::string& oddity : oddities) text += oddity + "\n";
  return text;
}

}  // namespace coppice
