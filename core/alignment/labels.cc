#include "core/alignment/labels.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "core/alignment/build.h"
#include "core/alignment/message.h"
#include "core/base/status.h"

namespace coppice {
namespace {

constexpr int kNoTaxon = -1;
constexpr int kSeveral = -2;

std::string Spaced(std::string_view name) {
  std::string spaced(name);
  std::ranges::replace(spaced, '_', ' ');
  return spaced;
}

std::string_view FirstWord(std::string_view name) {
  return name.substr(0, name.find_first_of(" \t"));
}

void Insert(absl::flat_hash_map<std::string, int>& index, const std::string& key, int taxon) {
  const auto [entry, is_new] = index.try_emplace(key, taxon);
  if (!is_new) entry->second = kSeveral;
}

int Lookup(const absl::flat_hash_map<std::string, int>& index, std::string_view key) {
  const auto entry = index.find(ToAbsl(key));
  return entry == index.end() ? kNoTaxon : entry->second;
}

// Whether at most two edits, case aside, turn one short name into the other.
bool Resembles(std::string_view a, std::string_view b) {
  constexpr size_t kLongest = 60;
  const size_t edits = a.size() > 5 ? 2 : a.size() > 3 ? 1 : 0;
  if (a.size() > kLongest || a.size() > b.size() + edits || b.size() > a.size() + edits) {
    return false;
  }
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const bool differ = absl::ascii_tolower(letter) != absl::ascii_tolower(b[j - 1]);
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (differ ? 1 : 0)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back() <= edits;
}

}  // namespace

TaxonIndex::TaxonIndex(std::span<const std::string> taxa) : taxa_(taxa.begin(), taxa.end()) {
  for (int taxon = 0; taxon < static_cast<int>(taxa.size()); ++taxon) {
    Insert(exact_, taxa[taxon], taxon);
    Insert(spaced_, Spaced(taxa[taxon]), taxon);
    Insert(first_word_, std::string(FirstWord(taxa[taxon])), taxon);
  }
}

int TaxonIndex::Find(std::string_view label) const {
  int taxon = Lookup(exact_, label);
  if (taxon == kNoTaxon) taxon = Lookup(spaced_, Spaced(label));
  if (taxon == kNoTaxon) taxon = Lookup(first_word_, label);
  // The label may be the one with a description.
  if (taxon == kNoTaxon) taxon = Lookup(exact_, FirstWord(label));
  return taxon;
}

absl::StatusOr<int> TaxonIndex::Match(std::string_view label) const {
  const int taxon = Find(label);
  if (taxon >= 0) return taxon;
  if (taxon == kSeveral) {
    return BadInput(Quoted(label), " could stand for several taxa. Give the whole name.");
  }
  for (const std::string& name : taxa_) {
    if (Resembles(label, name)) {
      return BadInput(Quoted(label), " matches no taxon. Did you mean ", Quoted(name), "?");
    }
  }
  return BadInput(Quoted(label), " matches no taxon.",
                  taxa_.empty() ? "" : Concat(" They have names like ", Quoted(taxa_[0]), "."));
}

std::vector<std::string> TaxonIndex::Split(std::string_view list) const {
  if (Lookup(exact_, list) >= 0) return {std::string(list)};
  const auto next_comma = [&](size_t from) { return std::min(list.find(',', from), list.size()); };
  const auto label = [&](size_t from, size_t to) {
    return ToStd(absl::StripAsciiWhitespace(ToAbsl(list.substr(from, to - from))));
  };
  std::vector<std::string> labels;
  for (size_t start = 0; start < list.size();) {
    size_t end = next_comma(start);
    for (size_t further = end; further < list.size() && further - start < size_t{kMaxNameBytes};) {
      further = next_comma(further + 1);
      if (Lookup(exact_, label(start, further)) >= 0) end = further;
    }
    if (!label(start, end).empty()) labels.emplace_back(label(start, end));
    start = end + 1;
  }
  return labels;
}

}  // namespace coppice
