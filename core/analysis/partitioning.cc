#include "core/analysis/partitioning.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/alignment/message.h"
#include "core/analysis/wording.h"
#include "core/base/status.h"

namespace coppice {
namespace {

SitePartition Whole(int num_sites) {
  SitePartition partition{.name = "", .parts = {{"", std::vector<int>(num_sites), ""}}};
  std::iota(partition.parts[0].sites.begin(), partition.parts[0].sites.end(), 0);
  return partition;
}

// Each gene, and each stretch of DNA in mixed data, starts at a first position.
absl::StatusOr<SitePartition> CodonPositions(const Dataset& data, bool by_gene,
                                             const Hooks& hooks) {
  const Alignment& alignment = data.alignment;
  SitePartition partition{.name = "codon",
                          .parts = {{"pos1", {}, ""}, {"pos2", {}, ""}, {"pos3", {}, ""}, {}}};
  const SitePartition genes = by_gene ? data.blocks.partitions[0] : Whole(alignment.num_sites());
  for (const SitePart& gene : genes.parts) {
    int position = 0;
    for (const int site : gene.sites) {
      const bool dna = alignment.alphabets[alignment.site_alphabet[site]].type == DataType::kDna;
      partition.parts[dna ? position : 3].sites.push_back(site);
      position = dna ? (position + 1) % 3 : 0;
    }
  }
  if (partition.parts[0].sites.empty()) return BadInput("--partitions codon needs DNA.");
  if (partition.parts[0].sites.size() != partition.parts[2].sites.size()) {
    hooks.notice("The DNA is not a whole number of codons. Its first site is taken as position 1.");
  }
  if (partition.parts[3].sites.empty()) partition.parts.pop_back();
  return partition;
}

absl::StatusOr<SitePartition> FromMemory(std::span<const Spec::Sites> parts, int num_sites) {
  SitePartition partition;
  for (const Spec::Sites& given : parts) {
    const std::string fallback = Concat("part", partition.parts.size() + 1);
    SitePart& part = partition.parts.emplace_back();
    part = {given.name.empty() ? fallback : given.name, given.sites, ""};
    std::ranges::sort(part.sites);
    for (const int site : part.sites) {
      if (site >= 0 && site < num_sites) continue;
      return BadInput("--partitions: ", Quoted(part.name), " has site ", int64_t{site} + 1,
                      ", but the sites are 1 to ", num_sites, ".");
    }
  }
  return partition;
}

absl::StatusOr<SitePartition> Chosen(const Inputs& inputs, const Dataset& data,
                                     const Hooks& hooks) {
  const int num_sites = data.alignment.num_sites();
  if (!inputs.spec.parts.empty()) return FromMemory(inputs.spec.parts, num_sites);
  if (const Inputs::File* file = inputs.Find("partitions")) {
    return ParsePartition(file->text, file->path, num_sites);
  }
  const std::string& asked = inputs.spec.options.Text("partitions");
  if (asked == "none") return Whole(num_sites);
  std::vector<std::string> defined;
  for (const SitePartition& partition : data.blocks.partitions) {
    if (!asked.empty() && absl::EqualsIgnoreCase(partition.name, asked)) return partition;
    defined.push_back(Quoted(partition.name));
  }
  if (asked == "codon") return CodonPositions(data, inputs.spec.genes.size() > 1, hooks);
  if (!asked.empty()) {
    return BadInput("--partitions: ", Quoted(asked),
                    " is not a file, codon, none, or a partition in the alignment's file",
                    defined.empty() ? "" : ", which defines ", Listed(defined), ".");
  }
  if (data.blocks.set_partition >= 0) return data.blocks.partitions[data.blocks.set_partition];

  return Whole(num_sites);
}

// One part for each alphabet among the sites that are left.
void AppendByAlphabet(const SitePart& part, const Dataset& data, const std::vector<bool>& excluded,
                      std::vector<SitePart>& parts) {
  const std::vector<Alphabet>& alphabets = data.alignment.alphabets;
  std::vector<std::vector<int>> sites(alphabets.size());
  for (const int site : part.sites) {
    if (!excluded[site]) sites[data.alignment.site_alphabet[site]].push_back(site);
  }
  const bool mixed = std::ranges::count(sites, false, &std::vector<int>::empty) > 1;
  constexpr std::string_view kTypes[] = {"dna", "aa", "morph"};
  int uses[] = {0, 0, 0};
  for (size_t i = 0; i < alphabets.size(); ++i) {
    if (sites[i].empty()) continue;
    const auto type = static_cast<int>(alphabets[i].type);
    std::string suffix(kTypes[type]);
    if (++uses[type] > 1) suffix += Concat(uses[type]);
    const std::string name = part.name.empty() ? suffix
                             : mixed           ? Concat(part.name, "_", suffix)
                                               : part.name;
    parts.push_back({name, std::move(sites[i]), part.model});
  }
}

}  // namespace

absl::StatusOr<std::vector<SitePart>> ResolvePartition(const Inputs& inputs, const Dataset& data,
                                                       const Hooks& hooks) {
  ASSIGN_OR_RETURN(const SitePartition partition, Chosen(inputs, data, hooks));
  const int num_sites = data.alignment.num_sites();
  const Inputs::File* file = inputs.Find("partitions");
  const std::string place = file != nullptr          ? file->path
                            : partition.name.empty() ? "--partitions"
                                                     : "Partition " + Quoted(partition.name);
  RETURN_IF_ERROR(At(place, CheckPartition(partition, num_sites, data.excluded)));
  std::vector<bool> excluded(num_sites);
  for (const int site : data.excluded) excluded[site] = true;
  std::vector<SitePart> parts;
  for (const SitePart& part : partition.parts) {
    const size_t before = parts.size();
    AppendByAlphabet(part, data, excluded, parts);
    if (parts.size() == before) {
      hooks.notice(Concat("The part ", Quoted(part.name), " has no sites left, and is dropped."));
    }
  }
  std::set<std::string> names;
  for (const SitePart& part : parts) {
    if (!names.insert(absl::AsciiStrToLower(part.name)).second) {
      return BadInput(place, ": two parts are called ", Quoted(part.name), ". Rename one.");
    }
  }
  return parts;
}

}  // namespace coppice
