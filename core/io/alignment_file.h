#ifndef CORE_IO_ALIGNMENT_FILE_H_
#define CORE_IO_ALIGNMENT_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"
#include "core/alignment/build.h"
#include "core/io/dates.h"
#include "core/io/sites.h"

namespace coppice {

// What a NEXUS file says beside its matrix. Nothing here has been applied to the alignment: sites
// and taxa index the whole matrix, in increasing order.
struct Blocks {
  struct Unused {
    std::string command;  // Such as "lset nst=6 rates=gamma", cut short if long.
    std::string advice;   // "use --model", or "coppice has nothing like it".
    int line = 0;
  };

  std::vector<NamedSet> charsets, taxsets;
  std::vector<SitePartition>
      partitions;                      // All that are defined. Not checked for overlaps or holes.
  int set_partition = -1;              // The index of the one that the file puts in force.
  std::vector<int> excluded, ordered;  // Sites.
  std::vector<int> deleted, outgroup;  // Taxa.
  DateTable dates;                     // No entries if the file has none.
  std::vector<Unused> unused;
};

struct AlignmentFile {
  Alignment alignment;
  std::string format;    // "FASTA", "PHYLIP", "NEXUS" or "Clustal".
  std::string checksum;  // Of the text, unzipped and with plain line ends.
  Blocks blocks;
  std::vector<std::string> notices;  // Whole sentences about what was odd in the file.
};

struct ReadOptions {
  std::optional<DataType> type;  // --seqtype
  Dots dots = Dots::kRefuse;     // --dots match|gap
  bool ignore_blocks = false;    // --ignore-blocks
};

// The content decides the format. Every failure is BadInput and names the file.
absl::StatusOr<AlignmentFile> ReadAlignment(const std::string& path,
                                            const ReadOptions& options = {});
// `text` is as ReadText gives it.
absl::StatusOr<AlignmentFile> ParseAlignment(std::string_view text, std::string_view source,
                                             const ReadOptions& options = {});

// A RAxML-style file, or a NEXUS file's partition: the one that is set, else its only one, else its
// charsets. Not checked for overlaps or holes: see CheckPartition.
absl::StatusOr<SitePartition> ParsePartition(std::string_view text, std::string_view source,
                                             int num_sites);

// A sequence per line. A site of whole weight w is written w times.
std::string FastaText(const Alignment& alignment);

}  // namespace coppice

#endif  // CORE_IO_ALIGNMENT_FILE_H_
