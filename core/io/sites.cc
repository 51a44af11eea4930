#include "core/io/sites.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/nexus_syntax.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

constexpr std::string_view kExample = "Write sites as in \"1-100 205 300-.\\3\".";

// Reads a list of ranges. Names may hold "-", so a word is tried as a name first.
class SiteList {
 public:
  SiteList(int num_sites, std::span<const NamedSet> charsets)
      : num_sites_(num_sites), charsets_(charsets) {}

  absl::StatusOr<std::vector<int>> Parse(std::string_view text) {
    const std::vector<Word> words = JoinRanges(Words(text, ","));
    for (const Word& word : words) {
      if (!word.Is(",")) RETURN_IF_ERROR(Add(word.text));
      if (sites_.size() > 2 * static_cast<size_t>(num_sites_)) Tidy();
    }
    Tidy();
    return std::move(sites_);
  }

 private:
  void Tidy() {
    if (!std::ranges::is_sorted(sites_)) std::ranges::sort(sites_);
    sites_.erase(std::unique(sites_.begin(), sites_.end()), sites_.end());
  }

  std::optional<int64_t> Site(std::string_view text) const {
    return text == "." ? num_sites_ : WholeNumber(text);
  }

  absl::Status Add(const std::string& word) {
    const NamedSet* set = WholeNumber(word) ? nullptr : FindSet(charsets_, word);
    if (set != nullptr) {
      sites_.insert(sites_.end(), set->members.begin(), set->members.end());
      return absl::OkStatus();
    }
    const std::string plain =
        Lower(word) == "all" ? "1-." : absl::StrReplaceAll(word, {{"\xE2\x80\x93", "-"}});
    const size_t slash = plain.find_first_of("\\/");
    const std::string range = plain.substr(0, slash);
    const size_t dash = range.find('-');
    const std::optional<int64_t> first = Site(range.substr(0, dash));
    const std::optional<int64_t> last = dash == kNotFound ? first : Site(range.substr(dash + 1));
    const std::optional<int64_t> step =
        slash == kNotFound ? 1 : WholeNumber(plain.substr(slash + 1));
    if (!first || !last || !step || *step == 0 || (slash != kNotFound && dash == kNotFound)) {
      return BadInput(Quoted(word), " is neither a range of sites nor a charset. ", kExample);
    }
    if (*first == 0) return BadInput(Quoted(word), " has site 0, but sites count from 1.");
    if (std::max(*first, *last) > num_sites_) {
      return BadInput("site ", std::max(*first, *last), " is past the end: the alignment has ",
                      num_sites_, " sites.");
    }
    if (*last < *first) return BadInput("the range ", Quoted(word), " runs backwards.");
    for (int64_t site = *first; site <= *last; site += std::min<int64_t>(*step, num_sites_)) {
      sites_.push_back(static_cast<int>(site - 1));
    }
    return absl::OkStatus();
  }

  int num_sites_;
  std::span<const NamedSet> charsets_;
  std::vector<int> sites_;
};

}  // namespace

const NamedSet* FindSet(std::span<const NamedSet> sets, std::string_view name) {
  for (auto set = sets.rbegin(); set != sets.rend(); ++set) {
    if (absl::EqualsIgnoreCase(set->name, ToAbsl(name))) return &*set;
  }
  return nullptr;
}

absl::StatusOr<std::vector<int>> ParseSites(std::string_view text, int num_sites,
                                            std::span<const NamedSet> charsets) {
  return SiteList(num_sites, charsets).Parse(text);
}

std::string SitesText(std::span<const int> sites) {
  std::string text;
  for (size_t first = 0; first < sites.size();) {
    const int step = first + 1 < sites.size() ? sites[first + 1] - sites[first] : 1;
    size_t last = first;
    while (last + 1 < sites.size() && sites[last + 1] - sites[last] == step) ++last;
    if (step > 1 && last < first + 3) last = first;
    absl::StrAppend(&text, text.empty() ? "" : " ", sites[first] + 1);
    if (last > first) absl::StrAppend(&text, "-", sites[last] + 1);
    if (last > first && step > 1) absl::StrAppend(&text, "\\", step);
    first = last + 1;
  }
  return text;
}

absl::Status CheckPartition(const SitePartition& partition, int num_sites,
                            std::span<const int> excluded) {
  std::vector<const SitePart*> owner(num_sites);
  std::vector<bool> counts(num_sites, true);
  for (const int site : excluded) counts[site] = false;
  for (const SitePart& part : partition.parts) {
    for (const int site : part.sites) {
      if (counts[site] && owner[site] != nullptr) {
        return BadInput("site ", site + 1, " is in two parts, ", Quoted(owner[site]->name), " and ",
                        Quoted(part.name), ". Parts must not overlap.");
      }
      owner[site] = &part;
    }
  }
  std::vector<int> holes;
  for (int site = 0; site < num_sites; ++site) {
    if (counts[site] && owner[site] == nullptr) holes.push_back(site);
  }
  if (holes.empty()) return absl::OkStatus();
  return BadInput("no part holds the site", holes.size() > 1 ? "s " : " ", Quoted(SitesText(holes)),
                  ". Put each site in a part, or leave it out with --exclude.");
}

}  // namespace coppice
