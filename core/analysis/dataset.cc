#include "core/analysis/dataset.h"

#include <algorithm>
#include <numeric>

#include "core/alignment/alphabet.h"
#include "core/alignment/edit.h"
#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/analysis/partitioning.h"
#include "core/analysis/wording.h"
#include "core/base/archive.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/tree/tree.h"

namespace coppice {
namespace {

void SortUnique(std::vector<int>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

absl::StatusOr<AlignmentFile> ReadGene(const Inputs& inputs, size_t gene, const Hooks& hooks) {
  const Options& options = inputs.spec.options;
  ReadOptions reading{.type = ParseDataType(options.Text("seqtype")),
                      .ignore_blocks = options.Flag("ignore-blocks")};
  if (options.Given("dots"))
    reading.dots = options.Text("dots") == "gap" ? Dots::kGap : Dots::kMatch;
  AlignmentFile file;
  if (const Inputs::File* text = inputs.Find(GeneRole(gene))) {
    ASSIGN_OR_RETURN(file, ParseAlignment(text->text, text->path, reading));
  } else {
    file.alignment = inputs.spec.genes[gene].alignment;
    const DataType type = file.alignment.alphabets.front().type;
    if (reading.type.value_or(type) != type) {
      return BadInput("--seqtype is ", options.Text("seqtype"), ", but the data are ",
                      DataTypeName(type), ".");
    }
    ArchiveWriter archive;
    archive(file.alignment);
    file.checksum = Checksum(archive.Take());
  }
  for (const std::string& notice : file.notices) hooks.notice(notice);
  if (!file.blocks.unused.empty()) {
    std::string text = "These commands in the file are not used:";
    for (const Blocks::Unused& unused : file.blocks.unused) {
      text += Concat("\n  line ", unused.line, ": ", unused.command, " (", unused.advice, ")");
    }
    hooks.notice(text);
  }
  return file;
}

void AppendShifted(std::span<const int> sites, int shift, std::vector<int>& to) {
  for (const int site : sites) to.push_back(site + shift);
}

// Several genes become one file, whose partition and charsets are the genes.
absl::StatusOr<AlignmentFile> ReadGenes(const Inputs& inputs, const Hooks& hooks) {
  if (inputs.spec.genes.size() == 1) return ReadGene(inputs, 0, hooks);
  AlignmentFile all;
  std::vector<Alignment> genes;
  SitePartition& partition = all.blocks.partitions.emplace_back();
  partition.name = "genes";
  all.blocks.set_partition = 0;
  int start = 0;
  for (size_t i = 0; i < inputs.spec.genes.size(); ++i) {
    ASSIGN_OR_RETURN(AlignmentFile gene, ReadGene(inputs, i, hooks));
    const std::string& given = inputs.spec.genes[i].name;
    const std::string name = given.empty() ? Concat("gene", i + 1) : given;
    const Blocks& blocks = gene.blocks;
    if (blocks.set_partition >= 0 || !blocks.deleted.empty() || !blocks.outgroup.empty() ||
        !blocks.dates.entries.empty()) {
      hooks.notice(Concat("Of the blocks of ", Quoted(name),
                          ", one gene of several, only excluded and ordered sites are used."));
    }
    AppendShifted(blocks.excluded, start, all.blocks.excluded);
    AppendShifted(blocks.ordered, start, all.blocks.ordered);
    std::vector<int> sites(gene.alignment.num_sites());
    std::iota(sites.begin(), sites.end(), start);
    start += gene.alignment.num_sites();
    all.blocks.charsets.push_back({name, sites});
    partition.parts.push_back({name, std::move(sites), ""});
    all.checksum += Concat(i == 0 ? "" : " ", gene.checksum);
    genes.push_back(std::move(gene.alignment));
  }
  ASSIGN_OR_RETURN(all.alignment, Concatenate(genes));
  return all;
}

absl::Status AddSites(const Options& options, std::string_view option, const Dataset& data,
                      std::vector<int>& sites) {
  for (const std::string& text : options.List(option)) {
    const auto more = ParseSites(text, data.alignment.num_sites(), data.blocks.charsets);
    if (!more.ok()) return At(Concat("--", option), more.status());
    sites.insert(sites.end(), more->begin(), more->end());
  }
  SortUnique(sites);
  return absl::OkStatus();
}

absl::Status DeleteTaxa(const Options& options, Dataset& data) {
  auto deleted = FindTaxa(options.List("delete"), data, data.blocks.taxsets);
  if (!deleted.ok()) return At("--delete", deleted.status());
  deleted->insert(deleted->end(), data.blocks.deleted.begin(), data.blocks.deleted.end());
  if (deleted->empty()) return absl::OkStatus();
  std::vector<int> kept, place(data.alignment.num_taxa());
  for (const int taxon : *deleted) place[taxon] = kNone;
  for (int taxon = 0; taxon < data.alignment.num_taxa(); ++taxon) {
    if (place[taxon] == kNone) {
      data.deleted.push_back(data.taxa()[taxon]);
    } else {
      place[taxon] = static_cast<int>(kept.size());
      kept.push_back(taxon);
    }
  }
  const auto renumber = [&](std::vector<int>& taxa) {
    for (int& taxon : taxa) taxon = place[taxon];
    std::erase(taxa, kNone);
  };
  for (NamedSet& set : data.blocks.taxsets) renumber(set.members);
  renumber(data.blocks.outgroup);
  data.alignment = SelectTaxa(data.alignment, kept);
  return absl::OkStatus();
}

}  // namespace

double Dataset::Weight(std::span<const int> sites) const {
  if (alignment.site_weights.empty()) return static_cast<double>(sites.size());
  double weight = 0;
  for (const int site : sites) weight += alignment.site_weights[site];
  return weight;
}

std::string Dataset::TypeName() const {
  std::vector<std::string> names;
  for (const SitePart& part : parts) {
    const std::string name(DataTypeName(AlphabetOf(part).type));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return Listed(names);
}

absl::StatusOr<Dataset> ResolveDataset(const Inputs& inputs, const Hooks& hooks) {
  ASSIGN_OR_RETURN(AlignmentFile file, ReadGenes(inputs, hooks));
  const Options& options = inputs.spec.options;
  Dataset data;
  data.alignment = std::move(file.alignment);
  data.format = file.format;
  data.checksum = file.checksum;
  data.blocks = std::move(file.blocks);
  RETURN_IF_ERROR(DeleteTaxa(options, data));
  if (data.alignment.num_taxa() < 2) {
    return BadInput("A tree needs at least 2 taxa, but the alignment has ",
                    data.alignment.num_taxa(), data.deleted.empty() ? "." : " after deletions.");
  }
  if (!data.deleted.empty()) hooks.notice(Concat("Deleted taxa: ", Listed(data.deleted, 100), "."));
  if (const std::vector<int> empty = TaxaWithoutData(data.alignment); !empty.empty()) {
    hooks.notice(Concat("No data for ", ListedTaxa(empty, data.taxa()),
                        ", which can go anywhere in the tree. --delete leaves a taxon out."));
  }
  data.excluded = data.blocks.excluded;
  data.ordered = data.blocks.ordered;
  RETURN_IF_ERROR(AddSites(options, "exclude", data, data.excluded));
  RETURN_IF_ERROR(AddSites(options, "ordered", data, data.ordered));
  if (std::ssize(data.excluded) == data.alignment.num_sites()) {
    return BadInput("Every site is excluded. To sample without data, use --prior-only.");
  }
  if (!data.excluded.empty()) {
    hooks.notice(Concat("Excluded ", Counted(std::ssize(data.excluded), "site"), ": ",
                        ListedSites(data.excluded)));
  }
  ASSIGN_OR_RETURN(data.parts, ResolvePartition(inputs, data, hooks));
  return data;
}

absl::StatusOr<std::vector<int>> FindTaxa(std::span<const std::string> items, const Dataset& data,
                                          std::span<const NamedSet> sets) {
  std::vector<int> found;
  if (items.empty()) return found;
  std::vector<std::string> names = data.taxa();
  names.insert(names.end(), data.deleted.begin(), data.deleted.end());
  const TaxonIndex index(names);
  // A set's name comes before a loose match, as "Homo" does before "Homo sapiens".
  const auto add = [&](const std::string& item) {
    const int taxon = index.Find(item);
    const NamedSet* set = taxon >= 0 && names[taxon] == item ? nullptr : FindSet(sets, item);
    if (set != nullptr) {
      found.insert(found.end(), set->members.begin(), set->members.end());
    } else if (taxon >= 0 && taxon < data.alignment.num_taxa()) {
      found.push_back(taxon);
    }
    return set != nullptr || taxon >= 0;
  };
  for (const std::string& item : items) {
    for (const std::string& piece : index.Split(item)) {
      if (!add(piece)) return index.Match(piece).status();
    }
  }
  SortUnique(found);
  return found;
}

SiteStates::SiteStates(const Alignment& alignment)
    : seen(alignment.num_sites()), shared(alignment.num_sites(), Alignment::kMissing) {
  for (int taxon = 0; taxon < alignment.num_taxa(); ++taxon) {
    for (int site = 0; site < alignment.num_sites(); ++site) {
      const StateSet states = alignment.At(taxon, site);
      seen[site] |= states == Alignment::kMissing ? 0 : states;
      shared[site] &= states;
    }
  }
}

}  // namespace coppice
