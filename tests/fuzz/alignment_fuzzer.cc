// FASTA, PHYLIP, Clustal and NEXUS with its blocks. `run` starts it once from each format's files.
#include "core/io/alignment_file.h"
#include "tests/fuzz/check.h"

namespace coppice {

void Fuzz(std::string_view text) {
  const auto file = ParseAlignment(text, "f", {.dots = static_cast<Dots>(text.size() % 3)});
  if (!Accepted(file.status())) return;
  const Alignment& alignment = file->alignment;
  Check(alignment.codes.size() == alignment.taxa.size() * alignment.site_alphabet.size());
  for (int taxon = 0; taxon < alignment.num_taxa(); ++taxon) {
    for (int site = 0; site < alignment.num_sites(); ++site) {
      const int states = alignment.alphabets[alignment.site_alphabet[site]].num_states();
      Check(states >= 2 && (alignment.At(taxon, site) & AllStates(states)) != 0);
    }
  }
  Check(!FastaText(alignment).empty());
  for (const SitePartition& partition : file->blocks.partitions) {
    Accepted(CheckPartition(partition, alignment.num_sites(), file->blocks.excluded));
  }
  Accepted(ResolveDates(file->blocks.dates, alignment.taxa).status());
}

}  // namespace coppice
