#include "core/io/tree_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/alignment/build.h"
#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/file.h"
#include "core/io/newick.h"
#include "core/io/nexus_syntax.h"
#include "core/io/scan.h"
#include "core/tree/reshape.h"

// Here data() marks a place in the text, and is never read as a string.
// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
namespace coppice {
namespace {

// Hands out a file's text from one semicolon to the next.
class Statements {
 public:
  Statements(std::optional<TextStream> stream, std::string text)
      : stream_(std::move(stream)), buffer_(std::move(text)) {}

  // False at the end of the file.
  absl::StatusOr<bool> Next() {
    line_ = Line(text_.data() + text_.size());
    size_t end = CommandEnd(buffer_, at_);
    while (end == kNotFound && stream_) {
      buffer_.erase(0, std::exchange(at_, 0));
      // Doubling keeps the scans of a long statement linear in its length.
      for (const size_t goal = 2 * buffer_.size(); stream_ && buffer_.size() <= goal;) {
        ASSIGN_OR_RETURN(const bool more, stream_->Read(buffer_));
        if (!more) stream_.reset();
      }
      end = CommandEnd(buffer_, 0);
    }
    closed_ = end != kNotFound;
    text_ = std::string_view(buffer_).substr(at_, end - at_);
    at_ += text_.size() + (closed_ ? 1 : 0);
    return closed_ || !Trim(text_).empty();
  }

  std::string_view text() const { return text_; }
  bool closed() const { return closed_; }
  // The line of a place in text().
  int64_t Line(const char* place) const {
    const std::string_view before(text_.data(), place);
    int64_t line = line_;
    for (size_t at = before.find('\n'); at != kNotFound; at = before.find('\n', at + 1)) ++line;
    return line;
  }

 private:
  std::optional<TextStream> stream_;
  std::string buffer_;
  size_t at_ = 0;
  std::string_view text_;
  bool closed_ = false;
  int64_t line_ = 1;
};

// The value of up to five digits with no leading zero; else 0.
size_t SmallNumber(std::string_view label) {
  if (label.size() > 5 || label.starts_with('0')) return 0;
  size_t number = 0;
  for (const char digit : label) {
    if (digit < '0' || digit > '9') return 0;
    number = 10 * number + (digit - '0');
  }
  return number;
}

// The place of the "=" in "tree name [&lnP=-3] = (...)", or npos.
size_t FindEquals(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (text[at] == '=') return at;
    at = text[at] == '[' ? CommentEnd(text, at) : text[at] == '\'' ? QuoteEnd(text, at) : at + 1;
  }
  return kNotFound;
}

}  // namespace

class TreeReader::State {
 public:
  State(Statements statements, std::string source, TreeReadOptions options)
      : statements_(std::move(statements)),
        source_(std::move(source)),
        options_(std::move(options)) {}

  // Without a record, a whole tree is passed over.
  absl::StatusOr<bool> Next(TreeRecord* record) {
    ASSIGN_OR_RETURN(const bool found, FindTree());
    if (!found) {
      if (count_ > 0) return false;
      return BadInput(source_, ": there is no tree in the file", started_ ? "." : ": it is empty.");
    }
    if (record != nullptr || !statements_.closed() || !index_) {
      const absl::Status status = ParseNewick(newick_, options_.keep_labels, parsed_);
      if (!status.ok()) {
        cut_short_ = count_ > 0 && !statements_.closed() && parsed_.incomplete;
        if (cut_short_) return false;
        return Fault(newick_.data() + parsed_.stop, status.message());
      }
      if (!index_) RETURN_IF_ERROR(ChooseTaxa());
      if (record != nullptr) RETURN_IF_ERROR(Build(*record));
    }
    ++count_;
    return true;
  }

  const std::vector<std::string>& taxa() const { return options_.taxa; }
  bool cut_short() const { return cut_short_; }

 private:
  template <typename... Pieces>
  absl::Status Fault(const char* place, const Pieces&... pieces) const {
    return BadInput(Place(source_, statements_.Line(place)), pieces...);
  }

  // Obeys commands up to the next tree, and sets head_ and newick_.
  absl::StatusOr<bool> FindTree() {
    while (true) {
      ASSIGN_OR_RETURN(const bool more, statements_.Next());
      if (!more) return false;
      const std::string_view text = statements_.text();
      if (!std::exchange(started_, true)) nexus_ = IsNexus(text);
      std::string_view rest = text.substr(SkipToCommand(text, 0));
      if (rest.empty()) continue;
      if (!nexus_) {
        // Comments before the tree stay, as one may be [&R].
        const std::string_view before = text.substr(0, text.size() - rest.size());
        newick_ = Contains(before, "[&") ? text.substr(before.find("[&")) : rest;
        return true;
      }
      if (rest[0] == '[' && count_ == 0) {
        return Fault(rest.data(), "a comment is opened by \"[\" and never closed.");
      }
      const Word command = TakeNexusWord(rest, "=*[");
      if (command.Is("tree") || command.Is("utree")) {
        const size_t equals = FindEquals(rest);
        head_ = rest.substr(0, equals);
        newick_ = rest.substr(equals == kNotFound ? rest.size() : equals + 1);
        return true;
      }
      if (command.Is("translate")) RETURN_IF_ERROR(Translate(rest));
      if (command.Is("taxlabels")) {
        taxlabels_.clear();
        ForgetTips();
        for (Word& word : Words(WithoutComments(rest))) taxlabels_.push_back(std::move(word.text));
      }
    }
  }

  void ForgetTips() {
    tips_.clear();
    numbered_.clear();
  }

  absl::Status Translate(std::string_view table) {
    translation_.clear();
    translated_.clear();
    ForgetTips();
    const std::vector<Word> words = Words(WithoutComments(table), ",");
    for (size_t at = 0; at < words.size(); ++at) {
      const std::string& key = words[at].text;
      std::string name;
      for (++at; at < words.size() && !words[at].Is(","); ++at) {
        name += name.empty() ? "" : " ";
        name += words[at].text;
      }
      if (name.empty() || !translation_.try_emplace(key, name).second) {
        return Fault(table.data(), "the translate table has ",
                     name.empty() ? "no name for " : "two names for ", Quoted(key), ".");
      }
      translated_.push_back(std::move(name));
    }
    return absl::OkStatus();
  }

  // A tip's name. A number may stand for an entry of the translate table or of the TAXA block.
  absl::StatusOr<std::string> NameOf(std::string_view label) const {
    std::string name = LabelText(label);
    if (const auto entry = translation_.find(name); entry != translation_.end()) {
      return entry->second;
    }
    const std::optional<int64_t> number = WholeNumber(name);
    const std::vector<std::string>& listed = translated_.empty() ? taxlabels_ : translated_;
    if (!number || listed.empty() || std::ranges::find(listed, name) != listed.end()) return name;
    if (translated_.empty() && *number >= 1 && *number <= std::ssize(listed)) {
      return listed[*number - 1];
    }
    return Fault(label.data(), "tip ", name, " is not in the ",
                 translated_.empty() ? "TAXA block." : "translate table.");
  }

  absl::Status ChooseTaxa() {
    std::vector<std::string>& taxa = options_.taxa;
    if (taxa.empty()) {
      const TaxonIndex listed(translated_.empty() ? taxlabels_ : translated_);
      const TaxonIndex dropped(options_.dropped);
      std::vector<std::pair<unsigned, std::string>> ranked;
      absl::flat_hash_set<std::string> seen;
      for (const NewickNodes::Node& node : parsed_.nodes) {
        if (!node.is_tip) continue;
        ASSIGN_OR_RETURN(std::string name, NameOf(node.label));
        if (name.empty()) return Fault(node.label.data(), "a tip has no name.");
        if (const absl::Status status = CheckName(name); !status.ok()) {
          return Fault(node.label.data(), status.message());
        }
        if (dropped.Find(name) >= 0 || !seen.insert(name).second) continue;
        ranked.emplace_back(static_cast<unsigned>(listed.Find(name)), name);
      }
      std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
      for (auto& entry : ranked) taxa.push_back(std::move(entry.second));
      if (taxa.empty()) return Fault(newick_.data(), "every tip of the tree is deleted.");
    }
    std::vector<std::string> all = taxa;
    all.insert(all.end(), options_.dropped.begin(), options_.dropped.end());
    index_.emplace(all);
    return absl::OkStatus();
  }

  // A dropped taxon's number is past those of the tips.
  absl::StatusOr<int> TipOf(std::string_view label) {
    if (const auto known = tips_.find(ToAbsl(label)); known != tips_.end()) return known->second;
    ASSIGN_OR_RETURN(const std::string name, NameOf(label));
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): ChooseTaxa comes first.
    const absl::StatusOr<int> tip = index_->Match(name);
    if (!tip.ok()) return Fault(label.data(), "the tip ", tip.status().message());
    if (const size_t number = SmallNumber(label); number > 0) {
      if (number >= numbered_.size()) numbered_.resize(number + 1, kNone);
      numbered_[number] = *tip;
    }
    return tips_[ToAbsl(label)] = *tip;
  }

  // Samples name their tips by number, which is quicker to look up.
  int KnownNumber(std::string_view label) const {
    const size_t number = SmallNumber(label);
    return number < numbered_.size() ? numbered_[number] : kNone;
  }

  // Sets each parsed node's number in the tree, which is kNone if all its tips are dropped, and
  // returns the number of nodes.
  absl::StatusOr<int> NumberNodes() {
    const std::vector<NewickNodes::Node>& nodes = parsed_.nodes;
    const int num_tips = static_cast<int>(options_.taxa.size());
    numbers_.assign(nodes.size(), kNone);
    children_.assign(nodes.size(), 0);
    seen_.assign(num_tips, 0);
    for (size_t at = nodes.size(); at-- > 1;) {
      if (nodes[at].is_tip) {
        int tip = KnownNumber(nodes[at].label);
        if (tip == kNone) {
          ASSIGN_OR_RETURN(tip, TipOf(nodes[at].label));
        }
        if (tip >= num_tips) continue;
        if (std::exchange(seen_[tip], 1) != 0) {
          return Fault(nodes[at].label.data(), Quoted(options_.taxa[tip]),
                       " is in the tree twice.");
        }
        numbers_[at] = tip;
      } else if (children_[at] == 0) {
        continue;
      }
      ++children_[nodes[at].parent];
    }
    if (const auto absent = std::ranges::find(seen_, 0); absent != seen_.end()) {
      const auto others = std::ranges::count(seen_, 0) - 1;
      return Fault(start_, "the tree lacks ", Quoted(options_.taxa[absent - seen_.begin()]),
                   others > 0 ? Concat(" and ", others, " more of the ", num_tips, " taxa") : "",
                   ". It needs every taxon once.");
    }
    int count = num_tips;
    for (size_t at = 0; at < nodes.size(); ++at) {
      if (children_[at] > 0) numbers_[at] = count++;
    }
    return count;
  }

  absl::Status Build(TreeRecord& record) {
    start_ = newick_.data() + newick_.find('(');
    ASSIGN_OR_RETURN(const int count, NumberNodes());
    const std::vector<NewickNodes::Node>& nodes = parsed_.nodes;
    Tree& tree = record.tree;
    tree.root = tree.num_tips = static_cast<int>(options_.taxa.size());
    for (auto* links : {&tree.parent, &tree.first_child, &tree.next_sibling}) {
      links->assign(count, kNone);
    }
    tree.length.assign(count, 0);
    tree.age.clear();
    tree.rate.clear();
    record.labels.assign(options_.keep_labels ? count : 0, "");
    record.annotations.assign(options_.keep_labels ? count : 0, "");
    int root_children = 0;
    bool pruned = false;
    for (size_t at = nodes.size(); at-- > 0;) {
      const int node = numbers_[at];
      root_children += nodes[at].parent == 0 ? 1 : 0;
      pruned |= node == kNone;
      if (node == kNone) continue;
      if (options_.keep_labels) {
        if (!nodes[at].is_tip) record.labels[node] = LabelText(nodes[at].label);
        record.annotations[node] = std::move(parsed_.annotations[at]);
      }
      if (at == 0) break;
      const int parent = tree.parent[node] = numbers_[nodes[at].parent];
      tree.next_sibling[node] = std::exchange(tree.first_child[parent], node);
      tree.length[node] = nodes[at].length;
      if (std::isnan(nodes[at].rate)) continue;
      tree.rate.resize(count, 1);
      tree.rate[node] = nodes[at].rate;
    }
    record.flagged = parsed_.flag != 0;
    record.weight = parsed_.weight;
    tree.rooted = record.flagged ? parsed_.flag == 'R' : root_children == 2;
    if (pruned) {
      tree = WithoutKnees(std::move(tree));
      record.labels.assign(options_.keep_labels ? tree.num_nodes() : 0, "");
      record.annotations = record.labels;
    }
    record.line = statements_.Line(start_);
    const std::string head = WithoutComments(head_);
    std::string_view name = Trim(head);
    if (name.starts_with('*')) name = Trim(name.substr(1));
    record.name = LabelText(name);
    return absl::OkStatus();
  }

  // Removes the nodes that pruning has left with one child.
  static Tree WithoutKnees(Tree tree) {
    std::vector<bool> removed(tree.num_nodes());
    for (int node = tree.num_tips; node < tree.num_nodes(); ++node) {
      removed[node] = node != tree.root && tree.NumChildren(node) == 1;
    }
    tree = WithoutNodes(tree, removed);
    const int top = tree.first_child[tree.root];
    if (tree.next_sibling[top] != kNone || tree.IsTip(top)) return tree;
    tree.length[top] = 0;
    removed.assign(tree.num_nodes(), false);
    removed[top] = true;
    return WithoutNodes(tree, removed);
  }

  Statements statements_;
  std::string source_;
  TreeReadOptions options_;
  bool started_ = false, nexus_ = false, cut_short_ = false;
  int64_t count_ = 0;

  std::vector<std::string> taxlabels_, translated_;
  absl::flat_hash_map<std::string, std::string> translation_;
  std::optional<TaxonIndex> index_;
  absl::flat_hash_map<std::string, int> tips_;  // By label as written.
  std::vector<int> numbered_;                   // The same, by SmallNumber.

  // The tree in hand.
  std::string_view head_, newick_;
  const char* start_ = nullptr;
  NewickNodes parsed_;
  std::vector<int> numbers_, children_, seen_;
};

TreeReader::TreeReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
TreeReader::TreeReader(TreeReader&&) noexcept = default;
TreeReader& TreeReader::operator=(TreeReader&&) noexcept = default;
TreeReader::~TreeReader() = default;

absl::StatusOr<TreeReader> TreeReader::Open(const std::string& path, TreeReadOptions options) {
  ASSIGN_OR_RETURN(TextStream stream, TextStream::Open(path));
  return TreeReader(
      std::make_unique<State>(Statements(std::move(stream), ""), path, std::move(options)));
}

TreeReader TreeReader::FromText(std::string text, std::string source, TreeReadOptions options) {
  return TreeReader(std::make_unique<State>(Statements(std::nullopt, std::move(text)),
                                            std::move(source), std::move(options)));
}

absl::StatusOr<bool> TreeReader::Next(TreeRecord& record) { return state_->Next(&record); }
absl::StatusOr<bool> TreeReader::Skip() { return state_->Next(nullptr); }
const std::vector<std::string>& TreeReader::taxa() const { return state_->taxa(); }
bool TreeReader::cut_short() const { return state_->cut_short(); }

namespace {

absl::StatusOr<TreeFile> ReadAll(TreeReader reader) {
  TreeFile file;
  while (true) {
    TreeRecord record;
    ASSIGN_OR_RETURN(const bool more, reader.Next(record));
    if (!more) break;
    file.trees.push_back(std::move(record));
  }
  file.taxa = reader.taxa();
  file.cut_short = reader.cut_short();
  return file;
}

}  // namespace

absl::StatusOr<TreeFile> ReadTrees(const std::string& path, TreeReadOptions options) {
  ASSIGN_OR_RETURN(TreeReader reader, TreeReader::Open(path, std::move(options)));
  return ReadAll(std::move(reader));
}

absl::StatusOr<TreeFile> ParseTrees(std::string text, std::string source, TreeReadOptions options) {
  return ReadAll(TreeReader::FromText(std::move(text), std::move(source), std::move(options)));
}

}  // namespace coppice
// NOLINTEND(bugprone-suspicious-stringview-data-usage)
