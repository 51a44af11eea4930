#include "core/io/alignment_file.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/alignment/alphabet.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/nexus_blocks.h"
#include "core/io/nexus_matrix.h"
#include "core/io/rows.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

bool IsPhylipHeader(std::string_view line) {
  return WholeNumber(TakeWord(line)) && WholeNumber(TakeWord(line));
}

bool IsClustalHeader(std::string_view line) {
  return StartsWithWord(line, "clustal") || Contains(Lower(line), "multiple sequence alignment");
}

Line FirstLine(std::string_view text) {
  LineReader lines(text);
  return SkipComments(lines);
}

absl::Status UnknownFormat(std::string_view text, std::string_view source) {
  constexpr std::pair<std::string_view, std::string_view> kOthers[] = {{"(", "a tree"},
                                                                       {"@", "FASTQ"},
                                                                       {"locus ", "GenBank"},
                                                                       {"# stockholm", "Stockholm"},
                                                                       {"#mega", "MEGA"},
                                                                       {"##fileformat", "VCF"},
                                                                       {"<", "XML or a web page"},
                                                                       {"{\\rtf", "rich text"},
                                                                       {"xread", "TNT"}};
  text = Trim(text);
  if (text.empty()) return BadInput(Place(source), "the file is empty.");
  std::string what =
      Concat("it starts with ", Quoted(text.substr(0, std::min<size_t>(text.find('\n'), 40))));
  for (const auto& [start, format] : kOthers) {
    if (StartsWithWord(text, start)) what = Concat("it looks like ", format);
  }
  return BadInput(Place(source),
                  "this is not an alignment in FASTA, PHYLIP, NEXUS or Clustal format: ", what,
                  ".");
}

absl::StatusOr<Alignment> PhylipAlignment(std::string_view text, const TextOptions& options) {
  ASSIGN_OR_RETURN(const auto readings, PhylipReadings(text, options.source));
  absl::StatusOr<Alignment> first = AlignmentFromText(readings[0], options);
  if (readings.size() == 1) return first;
  absl::StatusOr<Alignment> second = AlignmentFromText(readings[1], options);
  if (!first.ok() || !second.ok()) return second.ok() ? second : first;
  return BadInput(Place(options.source), "this PHYLIP file could be sequential or interleaved. ",
                  "Say which by an S or an I at the end of its first line.");
}

// "DNA, name = 1-100\3, 205". RAxML has a model or a type of data before the comma.
absl::StatusOr<SitePart> ParsePart(std::string_view line, int num_sites) {
  const size_t equals = line.rfind('=');
  const std::vector<std::string_view> head = SplitOutside(line.substr(0, equals), ',');
  if (equals == kNotFound || head.size() > 2 || head.back().empty()) {
    return BadInput(Quoted(line), " is not a part. Write one as in \"DNA, gene1 = 1-300\".");
  }
  SitePart part{std::string(head.back()), {}, ""};
  if (head.size() == 2 && !ParseDataType(head[0]) &&
      !Contains(" dnax multi auto ", Concat(" ", Lower(head[0]), " "))) {
    part.model = head[0];
  }
  std::string_view sites = line.substr(equals + 1);
  if (sites.ends_with(';')) sites.remove_suffix(1);
  ASSIGN_OR_RETURN(part.sites, ParseSites(sites, num_sites));
  if (part.sites.empty()) return BadInput("the part ", Quoted(part.name), " has no sites.");
  return part;
}

absl::StatusOr<SitePartition> NexusPartition(std::string_view text, std::string_view source,
                                             int num_sites) {
  ASSIGN_OR_RETURN(const std::vector<Command> commands, NexusCommands(text, source));
  ASSIGN_OR_RETURN(Blocks blocks, NexusBlocks(commands, source, {}, num_sites));
  if (blocks.set_partition >= 0) return std::move(blocks.partitions[blocks.set_partition]);
  if (blocks.partitions.size() == 1) return std::move(blocks.partitions[0]);
  if (blocks.partitions.size() > 1) {
    return BadInput(Place(source), "there are ", blocks.partitions.size(), " partitions, such as ",
                    Quoted(blocks.partitions[0].name), " and ", Quoted(blocks.partitions[1].name),
                    ". Put a * before the name of the one to use.");
  }
  SitePartition partition;
  for (NamedSet& set : blocks.charsets) {
    partition.parts.push_back({std::move(set.name), std::move(set.members), ""});
  }
  return partition;
}

absl::StatusOr<SitePartition> RaxmlPartition(std::string_view text, std::string_view source,
                                             int num_sites) {
  SitePartition partition;
  size_t total = 0;
  LineReader lines(text);
  for (Line line; lines.Next(line);) {
    const std::string_view content = Trim(line.text.substr(0, line.text.find('#')));
    if (content.empty()) continue;
    absl::StatusOr<SitePart> part = ParsePart(content, num_sites);
    RETURN_IF_ERROR(At(source, line.number, part.status()));
    total += part->sites.size();
    partition.parts.push_back(*std::move(part));
    // Parts that overlap this much are refused before they fill the memory.
    if (total > 8 * static_cast<size_t>(num_sites)) {
      return At(source, line.number, CheckPartition(partition, num_sites));
    }
  }
  return partition;
}

}  // namespace

absl::StatusOr<AlignmentFile> ReadAlignment(const std::string& path, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  return ParseAlignment(text, path, options);
}

absl::StatusOr<AlignmentFile> ParseAlignment(std::string_view text, std::string_view source,
                                             const ReadOptions& options) {
  AlignmentFile file;
  const TextOptions text_options{std::string(source), options.type, options.dots};
  const Line first = FirstLine(text);
  if (IsNexus(text)) {
    file.format = "NEXUS";
    ASSIGN_OR_RETURN(const std::vector<Command> commands, NexusCommands(text, source));
    ASSIGN_OR_RETURN(file.alignment, NexusAlignment(commands, source, options, file.notices));
    if (!options.ignore_blocks) {
      ASSIGN_OR_RETURN(file.blocks, NexusBlocks(commands, source, file.alignment.taxa,
                                                file.alignment.num_sites()));
    }
  } else if (first.text.starts_with('>')) {
    file.format = "FASTA";
    ASSIGN_OR_RETURN(const std::vector<TextRow> rows, FastaRows(text, source));
    ASSIGN_OR_RETURN(file.alignment, AlignmentFromText(rows, text_options));
  } else if (IsPhylipHeader(first.text)) {
    file.format = "PHYLIP";
    ASSIGN_OR_RETURN(file.alignment, PhylipAlignment(text, text_options));
  } else if (IsClustalHeader(first.text)) {
    file.format = "Clustal";
    ASSIGN_OR_RETURN(const std::vector<TextRow> rows, ClustalRows(text, source));
    ASSIGN_OR_RETURN(file.alignment, AlignmentFromText(rows, text_options));
  } else {
    return UnknownFormat(text, source);
  }
  file.checksum = Checksum(text);
  return file;
}

absl::StatusOr<SitePartition> ParsePartition(std::string_view text, std::string_view source,
                                             int num_sites) {
  const bool nexus = IsNexus(text) || StartsWithWord(FirstLine(text).text, "charset ");
  ASSIGN_OR_RETURN(SitePartition partition, nexus ? NexusPartition(text, source, num_sites)
                                                  : RaxmlPartition(text, source, num_sites));
  if (partition.parts.empty()) return BadInput(Place(source), "the file defines no parts.");
  absl::flat_hash_set<std::string> names;
  for (const SitePart& part : partition.parts) {
    if (names.insert(part.name).second) continue;
    return BadInput(Place(source), "two parts are called ", Quoted(part.name), ". Rename one.");
  }
  return partition;
}

std::string FastaText(const Alignment& alignment) {
  // The text of each code under each alphabet.
  std::vector<std::vector<std::string>> cells(alignment.alphabets.size());
  for (size_t index = 0; index < cells.size(); ++index) {
    for (const StateSet set : alignment.code_sets) {
      AppendStates(alignment.alphabets[index], set, cells[index].emplace_back());
    }
  }
  std::string text;
  text.reserve(alignment.codes.size() + 32 * alignment.taxa.size());
  const uint8_t* code = alignment.codes.data();
  for (const std::string& name : alignment.taxa) {
    text += Concat(">", name, "\n");
    for (int site = 0; site < alignment.num_sites(); ++site) {
      const std::string& cell = cells[alignment.site_alphabet[site]][*code++];
      auto copies =
          static_cast<int64_t>(alignment.site_weights.empty() ? 1 : alignment.site_weights[site]);
      for (; copies > 0; --copies) text += cell;
    }
    text += '\n';
  }
  return text;
}

}  // namespace coppice
