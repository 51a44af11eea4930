#include "core/alignment/edit.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "core/alignment/build.h"
#include "core/base/status.h"

namespace coppice {
namespace {

// For each of `values`, its place in `all`, which gains those that it lacks.
template <typename T>
std::vector<uint8_t> Merge(const std::vector<T>& values, std::vector<T>& all) {
  std::vector<uint8_t> places;
  for (const T& value : values) {
    const size_t place = std::ranges::find(all, value) - all.begin();
    if (place == all.size()) all.push_back(value);
    places.push_back(static_cast<uint8_t>(place));
  }
  return places;
}

std::span<const uint8_t> Row(const Alignment& alignment, size_t taxon) {
  const size_t num_sites = alignment.site_alphabet.size();
  return {alignment.codes.data() + taxon * num_sites, num_sites};
}

}  // namespace

Alignment SelectTaxa(const Alignment& alignment, std::span<const int> taxa) {
  Alignment result{{}, alignment.alphabets,   alignment.site_alphabet, alignment.code_sets,
                   {}, alignment.site_weights};
  result.codes.reserve(taxa.size() * alignment.site_alphabet.size());
  for (const int taxon : taxa) {
    result.taxa.push_back(alignment.taxa[taxon]);
    const std::span<const uint8_t> row = Row(alignment, taxon);
    result.codes.insert(result.codes.end(), row.begin(), row.end());
  }
  return result;
}

Alignment SelectSites(const Alignment& alignment, std::span<const int> sites) {
  Alignment result{alignment.taxa, alignment.alphabets, {}, alignment.code_sets, {}, {}};
  for (const int site : sites) {
    result.site_alphabet.push_back(alignment.site_alphabet[site]);
    if (!alignment.site_weights.empty()) {
      result.site_weights.push_back(alignment.site_weights[site]);
    }
  }
  result.codes.reserve(alignment.taxa.size() * sites.size());
  for (int taxon = 0; taxon < alignment.num_taxa(); ++taxon) {
    const std::span<const uint8_t> row = Row(alignment, taxon);
    for (const int site : sites) result.codes.push_back(row[site]);
  }
  return result;
}

absl::StatusOr<Alignment> Concatenate(std::span<const Alignment> genes) {
  if (genes.empty()) return BadInput("There are no genes to join.");
  Alignment result;
  absl::flat_hash_map<std::string, size_t> rows;
  size_t num_sites = 0;
  bool weighted = false;
  for (const Alignment& gene : genes) {
    for (const std::string& name : gene.taxa) {
      if (rows.try_emplace(name, result.taxa.size()).second) result.taxa.push_back(name);
    }
    num_sites += gene.site_alphabet.size();
    weighted |= !gene.site_weights.empty();
  }
  RETURN_IF_ERROR(CheckSize(result.num_taxa(), static_cast<int64_t>(num_sites), ""));
  result.code_sets = {Alignment::kMissing};
  result.codes.assign(result.taxa.size() * num_sites, 0);
  for (const Alignment& gene : genes) {
    const size_t first = result.site_alphabet.size();
    const std::vector<uint8_t> alphabets = Merge(gene.alphabets, result.alphabets);
    const std::vector<uint8_t> codes = Merge(gene.code_sets, result.code_sets);
    RETURN_IF_ERROR(CheckCodes(result.code_sets, ""));
    if (result.alphabets.size() > UINT8_MAX) {
      return BadInput("The genes have more than ", UINT8_MAX, " different alphabets.");
    }
    for (int site = 0; site < gene.num_sites(); ++site) {
      result.site_alphabet.push_back(alphabets[gene.site_alphabet[site]]);
      if (!weighted) continue;
      result.site_weights.push_back(gene.site_weights.empty() ? 1 : gene.site_weights[site]);
    }
    for (int taxon = 0; taxon < gene.num_taxa(); ++taxon) {
      uint8_t* out = result.codes.data() + rows[gene.taxa[taxon]] * num_sites + first;
      for (const uint8_t code : Row(gene, taxon)) *out++ = codes[code];
    }
  }
  return result;
}

std::vector<int> TaxaWithoutData(const Alignment& alignment) {
  std::vector<int> taxa;
  const auto missing = [&](uint8_t code) {
    return alignment.code_sets[code] == Alignment::kMissing;
  };
  for (int taxon = 0; taxon < alignment.num_taxa(); ++taxon) {
    if (std::ranges::all_of(Row(alignment, taxon), missing)) taxa.push_back(taxon);
  }
  return taxa;
}

}  // namespace coppice
