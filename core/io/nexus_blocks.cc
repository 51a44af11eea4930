#include "core/io/nexus_blocks.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

// A file cannot ask for more memory than this many members of sets, or more sets than this.
constexpr size_t kMaxMembers = 200'000'000;
constexpr size_t kMaxSets = 50'000;

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// "* name (vector) = body".
struct Definition {
  std::string name;
  bool in_force = false, is_vector = false;
  std::string_view body;
};

absl::StatusOr<Definition> Define(std::string_view text) {
  Definition definition;
  while (!Trim(text).empty()) {
    const Word word = TakeNexusWord(text, "=*(");
    if (word.Is("=")) {
      definition.body = Trim(text);
      return definition;
    }
    if (word.Is("(")) {
      const std::string_view options = text.substr(0, text.find(')'));
      definition.is_vector = Contains(Lower(options), "vector");
      text.remove_prefix(std::min(text.size(), options.size() + 1));
    } else if (word.Is("*")) {
      definition.in_force = true;
    } else {
      definition.name += (definition.name.empty() ? "" : " ") + word.text;
    }
  }
  return BadInput("it needs a name and \"=\".");
}

std::vector<int> Members(const std::vector<bool>& mask) {
  std::vector<int> members;
  for (size_t index = 0; index < mask.size(); ++index) {
    if (mask[index]) members.push_back(static_cast<int>(index));
  }
  return members;
}

class BlockReader {
 public:
  BlockReader(std::string_view source, std::span<const std::string> taxa, int num_sites)
      : source_(source),
        taxa_(taxa),
        index_(taxa),
        num_sites_(num_sites),
        excluded_(num_sites),
        ordered_(num_sites),
        deleted_(taxa.size()),
        outgroup_(taxa.size()) {
    blocks_.dates.source = source;
    for (size_t taxon = 0; taxon < taxa.size(); ++taxon) {
      folded_.try_emplace(Lower(taxa[taxon]), static_cast<int>(taxon));
    }
  }

  absl::StatusOr<Blocks> Read(std::span<const Command> commands) {
    several_matrices_ =
        std::ranges::count_if(commands, [](const Command& command) {
          return command.name == "matrix" && IsOneOf(command.block, {"data", "characters"});
        }) > 1;
    for (const Command& command : commands) {
      const absl::Status status = Obey(command);
      if (members_ > kMaxMembers || blocks_.charsets.size() + blocks_.taxsets.size() > kMaxSets) {
        return BadInput(Place(source_, command.line), "the sets are over the limit of ", kMaxSets,
                        " sets or ", kMaxMembers, " members in all.");
      }
      if (status.ok()) continue;
      const bool only_defines =
          IsOneOf(command.name, {"charset", "taxset", "partition", "charpartition"}) &&
          !Trim(command.rest).starts_with('*') && !taxa_.empty();
      if (only_defines) {
        ListUnused(command, Concat("it is faulty: ", status.message()));
        faults_ += faults_.empty() ? Concat(" On line ", command.line, ", ", status.message()) : "";
        continue;
      }
      return BadInput(
          Place(source_, command.line), "in ", Quoted(command.name), ", ", status.message(),
          faults_,
          taxa_.empty() ? "" : " Correct it, or read the matrix alone with --ignore-blocks.");
    }
    for (size_t index = 0; index < partition_commands_.size(); ++index) {
      if (static_cast<int>(index) == blocks_.set_partition) continue;
      ListUnused(*partition_commands_[index],
                 Concat("it is not set: use --partitions ", blocks_.partitions[index].name));
    }
    UseTipAges();
    std::ranges::stable_sort(blocks_.unused, {}, &Blocks::Unused::line);
    blocks_.excluded = Members(excluded_);
    blocks_.ordered = Members(ordered_);
    blocks_.deleted = Members(deleted_);
    blocks_.outgroup = Members(outgroup_);
    return std::move(blocks_);
  }

 private:
  void ListUnused(const Command& command, std::string advice = "") {
    constexpr size_t kLongest = 70;
    std::string text = command.name;
    std::string_view rest = command.rest;
    while (text.size() <= kLongest && !(rest = Trim(rest)).empty())
      text += Concat(" ", TakeWord(rest));
    text = Quoted(text);
    text = text.substr(1, text.size() - 2) + (Trim(rest).empty() ? "" : " ...");
    blocks_.unused.push_back(
        {text, advice.empty() ? AdviceFor(command) : std::move(advice), command.line});
  }

  absl::Status Obey(const Command& command) {
    const std::string& name = command.name;
    const bool known =
        IsOneOf(command.block, {"", "data", "characters", "taxa", "sets", "assumptions", "mrbayes",
                                "paup", "calibration", "codons"});
    if (!known && name == "begin") ListUnused(command);
    if (!known ||
        IsOneOf(name, {"begin", "end", "dimensions", "format", "matrix", "taxlabels", "title",
                       "blockid"}) ||
        (name == "link" && command.block != "mrbayes")) {
      return absl::OkStatus();
    }
    if (IsOneOf(name, {"taxset", "delete", "restore", "undelete", "outgroup", "tipcalibration",
                       "calibrate"})) {
      return taxa_.empty() ? absl::OkStatus() : ObeyForTaxa(command);
    }
    if (IsOneOf(name, {"charset", "partition", "charpartition", "exclude", "eliminate", "include",
                       "exset", "ctype", "typeset"})) {
      if (!several_matrices_) return ObeyForSites(command);
      ListUnused(command,
                 "it is not clear which matrix it means: use --partitions, --exclude or --ordered");
      return absl::OkStatus();
    }
    if (name == "set" || name == "options") return ObeySettings(command);
    if (name == "prset" && Contains(Lower(command.rest), "calibrated")) calibrated_ = true;
    ListUnused(command);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<int>> Sites(std::string_view text, bool is_vector = false) {
    std::vector<int> sites;
    if (is_vector) {
      std::string flags;
      AppendCells(text, flags);
      if (std::ssize(flags) != num_sites_ || flags.find_first_not_of("01") != kNotFound) {
        return BadInput("the vector needs a 0 or a 1 for each of the ", num_sites_, " sites.");
      }
      for (int site = 0; site < num_sites_; ++site) {
        if (flags[site] == '1') sites.push_back(site);
      }
    } else {
      ASSIGN_OR_RETURN(sites, ParseSites(text, num_sites_, blocks_.charsets));
    }
    members_ += sites.size();
    if (members_ > kMaxMembers) return BadInput("the sets are too large.");
    return sites;
  }

  // PAUP's "/only" first clears the mask.
  template <typename Parse>
  static absl::Status Mark(std::string_view text, bool value, std::vector<bool>& mask,
                           Parse parse) {
    const size_t slash = text.rfind('/');
    if (slash != kNotFound && Lower(Trim(text.substr(slash + 1))) == "only") {
      mask.assign(mask.size(), !value);
      text = text.substr(0, slash);
    }
    ASSIGN_OR_RETURN(const std::vector<int> members, parse(text));
    for (const int member : members) mask[member] = value;
    return absl::OkStatus();
  }

  absl::Status ObeyForSites(const Command& command) {
    const std::string& name = command.name;
    if (name == "ctype") return SetTypes(command, command.rest);
    if (IsOneOf(name, {"exclude", "eliminate", "include"})) {
      const std::string set = Lower(Trim(command.rest));
      if (IsOneOf(set, {"gapped", "missambig", "constant", "uninf"}) &&
          !FindSet(blocks_.charsets, set)) {
        ListUnused(command, "coppice does not know this set: list its sites in --exclude");
        return absl::OkStatus();
      }
      return Mark(command.rest, name != "include", excluded_,
                  [&](std::string_view text) { return Sites(text); });
    }
    ASSIGN_OR_RETURN(const Definition definition, Define(command.rest));
    if (name.ends_with("partition")) return AddPartition(command, definition);
    if (name != "charset" && !definition.in_force) {
      ListUnused(command);
      return absl::OkStatus();
    }
    if (name == "typeset") return SetTypes(command, definition.body);
    ASSIGN_OR_RETURN(std::vector<int> sites, Sites(definition.body, definition.is_vector));
    if (name == "charset") {
      blocks_.charsets.push_back({definition.name, std::move(sites)});
    } else {
      for (const int site : sites) excluded_[site] = true;
    }
    return absl::OkStatus();
  }

  // "ord: 1-3, unord: 4".
  absl::Status SetTypes(const Command& command, std::string_view text) {
    bool ordered = false, lacking = false;
    for (std::string_view piece : SplitOutside(text, ',')) {
      if (const size_t colon = piece.find(':'); colon != kNotFound) {
        const std::string type = Lower(Trim(piece.substr(0, colon)));
        ordered = type.starts_with("ord");
        lacking |= !ordered && !type.starts_with("unord");
        piece.remove_prefix(colon + 1);
      } else if (piece.data() == Trim(text).data()) {
        lacking = true;
        break;
      }
      ASSIGN_OR_RETURN(const std::vector<int> sites, Sites(piece));
      for (const int site : sites) ordered_[site] = ordered;
    }
    if (lacking) ListUnused(command, "coppice has only ordered and unordered characters");
    return absl::OkStatus();
  }

  // MrBayes' "2: a b, c", or "left: a b, right: c", where IQ-TREE has models for the names.
  absl::Status AddPartition(const Command& command, const Definition& definition) {
    SitePartition partition{definition.name, {}};
    const bool counted = command.name == "partition";
    std::optional<int64_t> count;
    for (std::string_view piece : SplitOutside(definition.body, ',')) {
      if (piece.empty()) continue;
      std::string label;
      if (const std::vector<std::string_view> sides = SplitOutside(piece, ':'); sides.size() == 2) {
        label = LabelText(sides[0]);
        piece = sides[1];
      }
      if (counted && partition.parts.empty()) count = WholeNumber(std::exchange(label, ""));
      ASSIGN_OR_RETURN(std::vector<int> sites, Sites(piece));
      if (!counted && label.empty() && !partition.parts.empty() && !piece.empty() &&
          absl::ascii_isdigit(piece[0]) && FindSet(blocks_.charsets, piece) == nullptr) {
        // The comma was within a part.
        std::vector<int>& all = partition.parts.back().sites;
        std::vector<int> merged;
        std::ranges::set_union(all, sites, std::back_inserter(merged));
        all = std::move(merged);
        continue;
      }
      SitePart part{label, std::move(sites), ""};
      if (IsModelName(label)) part.model = std::exchange(part.name, "");
      if (part.name.empty()) part.name = PartName(piece, partition.parts.size() + 1);
      partition.parts.push_back(std::move(part));
    }
    if (partition.parts.empty()) return BadInput("the partition has no parts.");
    if (count && *count != std::ssize(partition.parts)) {
      return BadInput("the partition should have ", *count, " parts, but has ",
                      partition.parts.size(), ".");
    }
    if (definition.in_force) blocks_.set_partition = static_cast<int>(blocks_.partitions.size());
    blocks_.partitions.push_back(std::move(partition));
    partition_commands_.push_back(&command);
    return absl::OkStatus();
  }

  // The names of a part's charsets, if it is made of a few.
  std::string PartName(std::string_view text, size_t number) const {
    const std::vector<Word> words = Words(text);
    std::string name;
    for (const Word& word : words) {
      const NamedSet* set = words.size() <= 3 ? FindSet(blocks_.charsets, word.text) : nullptr;
      if (set == nullptr) return Concat("part", number);
      name += (name.empty() ? "" : "_") + set->name;
    }
    return name.empty() ? Concat("part", number) : name;
  }

  absl::Status ObeySettings(const Command& command) {
    const std::vector<Word> words = Words(command.rest, "=");
    size_t used = 0;
    for (size_t at = 0; at + 2 < words.size(); ++at) {
      if (!words[at + 1].Is("=")) continue;
      const std::string value = Lower(words[at + 2].text);
      if (words[at].Is("partition") && !several_matrices_) {
        RETURN_IF_ERROR(SetPartition(value));
      } else if (words[at].Is("deftype") &&
                 (value.starts_with("ord") || value.starts_with("unord"))) {
        if (value.starts_with("ord")) ordered_.assign(num_sites_, true);
      } else if (!(words[at].Is("scale") && value.starts_with("year")) &&
                 !(words[at].Is("gapmode") && value == "missing")) {
        continue;
      }
      used += 3;
    }
    if (used < words.size()) ListUnused(command);
    return absl::OkStatus();
  }

  // MrBayes numbers partitions from its default one.
  absl::Status SetPartition(const std::string& name) {
    blocks_.set_partition = -1;
    for (int index = 0; index < std::ssize(blocks_.partitions); ++index) {
      if (Lower(blocks_.partitions[index].name) == name || WholeNumber(name) == index + 2) {
        blocks_.set_partition = index;
      }
    }
    if (blocks_.set_partition >= 0 || name == "default" || name == "1") return absl::OkStatus();
    return BadInput("there is no partition ", Quoted(name), ".");
  }

  // By name, in any case, or by number. Negative if there is none.
  int Taxon(const std::string& word) const {
    if (const int taxon = index_.Find(word); taxon >= 0) return taxon;
    if (const auto entry = folded_.find(Lower(word)); entry != folded_.end()) return entry->second;
    const int64_t number = word == "." ? std::ssize(taxa_) : WholeNumber(word).value_or(0);
    return number <= std::ssize(taxa_) ? static_cast<int>(number) - 1 : -1;
  }

  absl::StatusOr<std::vector<int>> Taxa(std::string_view text) {
    std::vector<bool> mask(taxa_.size());
    for (const Word& word : JoinRanges(Words(text, ","))) {
      if (word.Is(",")) continue;
      const std::string range = word.Is("all") && Taxon(word.text) < 0 ? "1-." : word.text;
      const size_t dash = Taxon(range) < 0 ? range.find('-') : kNotFound;
      const int first = Taxon(range.substr(0, dash));
      const int last = dash == kNotFound ? first : Taxon(range.substr(dash + 1));
      if (first >= 0 && last >= first) {
        std::fill(mask.begin() + first, mask.begin() + last + 1, true);
      } else if (const NamedSet* set = FindSet(blocks_.taxsets, word.text)) {
        for (const int taxon : set->members) mask[taxon] = true;
      } else {
        return index_.Match(word.text).status();
      }
    }
    members_ += taxa_.size();
    return Members(mask);
  }

  absl::Status ObeyForTaxa(const Command& command) {
    const std::string& name = command.name;
    const auto parse = [&](std::string_view text) { return Taxa(text); };
    if (name == "tipcalibration") return ReadTipDates(command);
    if (name == "calibrate") {
      calibrations_.push_back(&command);
    } else if (name == "taxset") {
      ASSIGN_OR_RETURN(const Definition definition, Define(command.rest));
      ASSIGN_OR_RETURN(std::vector<int> members, Taxa(definition.body));
      blocks_.taxsets.push_back({definition.name, std::move(members)});
    } else if (name == "outgroup") {
      if (command.block == "mrbayes") outgroup_.assign(taxa_.size(), false);
      return Mark(command.rest, true, outgroup_, parse);
    } else {
      return Mark(command.rest, name == "delete", deleted_, parse);
    }
    return absl::OkStatus();
  }

  // "94 = 1994: A B, 86 = 1986: C".
  absl::Status ReadTipDates(const Command& command) {
    for (const std::string_view piece : SplitOutside(command.rest, ',')) {
      if (piece.empty()) continue;
      const size_t colon = piece.find(':');
      if (colon == kNotFound) return BadInput(Quoted(piece), " is not like \"a = 1994: taxon\".");
      const std::string_view head = piece.substr(0, colon);
      const std::string date(Trim(head.substr(head.find('=') + 1)));
      ASSIGN_OR_RETURN(const std::vector<int> members, Taxa(piece.substr(colon + 1)));
      for (const int taxon : members)
        blocks_.dates.entries.push_back({taxa_[taxon], date, command.line});
      if (members_ > kMaxMembers || blocks_.dates.entries.size() > 2 * size_t{kMaxTaxa}) {
        return BadInput("there are too many dates.");
      }
    }
    return absl::OkStatus();
  }

  // "calibrate A = fixed(10) B = uniform(5, 8)" gives the ages of tips, and the other tips have age
  // 0. MrBayes ignores it unless node ages are calibrated. Half of the ages would mislead, so none
  // is used if one has another distribution.
  void UseTipAges() {
    std::vector<std::string> ages(taxa_.size(), "0");
    std::vector<const Command*> unused;
    bool usable = blocks_.dates.entries.empty(), any = false;
    for (const Command* command : calibrations_) {
      bool only_tips = true;
      for (std::string_view rest = command->rest; !Trim(rest).empty();) {
        const int taxon = Taxon(TakeNexusWord(rest, "=").text);
        const std::string_view prior = rest.substr(0, rest.find(')'));
        rest.remove_prefix(std::min(rest.size(), prior.size() + 1));
        only_tips &= taxon >= 0;
        if (taxon < 0) continue;
        std::string age;
        AppendCells(Lower(prior), age);
        usable &= (age.starts_with("=fix") || age.starts_with("=uni")) &&
                  (calibrated_ || command->block != "mrbayes");
        ages[taxon] = age.substr(age.find('(') + 1);
        std::ranges::replace(ages[taxon], ',', ':');
        any = true;
      }
      if (!only_tips) unused.push_back(command);
    }
    for (const Command* command : usable ? unused : calibrations_) {
      ListUnused(*command,
                 usable && any ? "use --calibrate for its clades; tips' ages were read" : "");
    }
    if (!usable || !any) return;
    blocks_.dates.ages = true;
    for (size_t taxon = 0; taxon < taxa_.size(); ++taxon) {
      blocks_.dates.entries.push_back({taxa_[taxon], ages[taxon], calibrations_[0]->line});
    }
  }

  std::string_view source_;
  std::span<const std::string> taxa_;
  TaxonIndex index_;
  absl::flat_hash_map<std::string, int> folded_;  // By name in lower case.
  int num_sites_;
  std::vector<bool> excluded_, ordered_, deleted_, outgroup_;
  std::vector<const Command*> partition_commands_, calibrations_;
  bool several_matrices_ = false, calibrated_ = false;
  size_t members_ = 0;
  std::string faults_;  // The first faulty definition, which may explain a later failure.
  Blocks blocks_;
};

}  // namespace

absl::StatusOr<Blocks> NexusBlocks(std::span<const Command> commands, std::string_view source,
                                   std::span<const std::string> taxa, int num_sites) {
  return BlockReader(source, taxa, num_sites).Read(commands);
}

}  // namespace coppice
