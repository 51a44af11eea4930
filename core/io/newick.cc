#include "core/io/newick.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/nexus_syntax.h"
#include "core/io/scan.h"
#include "core/tree/tree.h"

namespace coppice {
namespace {

constexpr double kNotGiven = std::numeric_limits<double>::quiet_NaN();

constexpr std::array<bool, 256> kEndsLabel = [] {
  std::array<bool, 256> ends = {};
  for (const char letter : std::string_view("(),:[\n")) ends[static_cast<uint8_t>(letter)] = true;
  return ends;
}();

// The value of "rate" among annotations such as "height=2,rate=0.1,range={1,2}".
double RateIn(std::string_view annotation) {
  for (size_t at = annotation.find("rate="); at != kNotFound;
       at = annotation.find("rate=", at + 1)) {
    if (at > 0 && annotation[at - 1] != ',' && annotation[at - 1] != ' ') continue;
    const std::string_view value = annotation.substr(at + 5, 40);
    return RealNumber(value.substr(0, value.find(','))).value_or(kNotGiven);
  }
  return kNotGiven;
}

class Parser {
 public:
  Parser(std::string_view text, bool keep_annotations, NewickNodes& parsed)
      : text_(text), keep_annotations_(keep_annotations), parsed_(parsed) {}

  absl::Status Parse() {
    const bool parsed = ParseNodes();
    parsed_.stop = std::min(at_, text_.size());
    return parsed ? absl::OkStatus() : BadInput(fault_);
  }

 private:
  char Peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  std::string Here() const { return Quoted(Trim(text_.substr(at_, 25))); }

  bool Fail(std::string fault, bool incomplete = false) {
    fault_ = std::move(fault);
    parsed_.incomplete = incomplete;
    return false;
  }

  // Passes blanks and comments. Annotations go to `node`, unless it is kNone.
  bool Skip(int node) {
    const char next = Peek();
    return (next > ' ' && next != '[') || SkipSlowly(node);
  }

  [[gnu::noinline]] bool SkipSlowly(int node) {
    while (true) {
      while (IsBlank(Peek())) ++at_;
      if (Peek() != '[') return true;
      const size_t end = CommentEnd(text_, at_);
      if (end == kNotFound) return Fail("a comment is opened by \"[\" and never closed.", true);
      if (text_[at_ + 1] == '&') Annotate(node, text_.substr(at_ + 2, end - at_ - 3));
      at_ = end;
    }
  }

  void Annotate(int node, std::string_view annotation) {
    if (node == kNone) {
      if (annotation == "R" || annotation == "r") parsed_.flag = 'R';
      if (annotation == "U" || annotation == "u") parsed_.flag = 'U';
      if (StartsWithWord(annotation, "w ")) parsed_.weight = Trim(annotation.substr(2));
      return;
    }
    if (const double rate = RateIn(annotation); !std::isnan(rate)) parsed_.nodes[node].rate = rate;
    if (!keep_annotations_) return;
    std::string& all = parsed_.annotations[node];
    if (!all.empty()) all += ',';
    all += annotation;
  }

  bool Label(int node) {
    const size_t start = at_;
    if (Peek() == '\'' || Peek() == '"') {
      const size_t end = QuoteEnd(text_, at_);
      if (end == kNotFound) return Fail(Concat("the quote at ", Here(), " is never closed."), true);
      at_ = end;
    } else {
      while (at_ < text_.size() && !kEndsLabel[static_cast<uint8_t>(text_[at_])]) ++at_;
      while (at_ > start && IsBlank(text_[at_ - 1])) --at_;
    }
    parsed_.nodes[node].label = text_.substr(start, at_ - start);
    return true;
  }

  bool Length(int node) {
    const size_t start = at_;
    if (Peek() == '+') ++at_;
    double& length = parsed_.nodes[node].length;
    const auto [end, error] =
        std::from_chars(text_.data() + at_, text_.data() + text_.size(), length);
    at_ = end - text_.data();
    const char next = Peek();
    const bool whole = next == ',' || next == ')' || next == '[' || next == '\0' || IsBlank(next);
    return (error == std::errc() && whole && std::isfinite(length)) || FailAtLength(node, start);
  }

  [[gnu::noinline]] bool FailAtLength(int node, size_t start) {
    const size_t stop = text_.find_first_of(",()[\n", start);
    const std::string_view label = parsed_.nodes[node].label;
    at_ = start;
    return Fail(Concat("the branch length ", Quoted(text_.substr(start, stop - start)),
                       parsed_.nodes[node].is_tip ? " of " + Quoted(LabelText(label)) : "",
                       " is not a number. If the colon is part of a name, put the name in single ",
                       "quotes."),
                stop == kNotFound);
  }

  // The label, annotations and length that follow a tip's start or a closing parenthesis.
  bool Finish(int node) {
    if (!Skip(node) || !Label(node) || !Skip(node)) return false;
    if (Peek() != ':') return true;
    ++at_;
    return Skip(node) && Length(node) && Skip(node);
  }

  bool ParseNodes() {
    std::vector<NewickNodes::Node>& nodes = parsed_.nodes;
    if (!Skip(kNone)) return false;
    if (Peek() != '(') {
      return Fail(Concat("there is no tree at ", Here(), ": a Newick tree starts with \"(\"."),
                  at_ == text_.size());
    }
    int open = kNone;
    while (true) {
      if (nodes.size() == kMaxTreeNodes) {
        return Fail(Concat("the tree is over the limit of ", kMaxTreeNodes, " nodes."));
      }
      const int node = static_cast<int>(nodes.size());
      nodes.push_back({open, false, kNotGiven, kNotGiven, {}});
      if (keep_annotations_) parsed_.annotations.emplace_back();
      if (!Skip(node)) return false;
      if (Peek() == '(') {
        ++at_;
        open = node;
        continue;
      }
      nodes[node].is_tip = true;
      if (!Finish(node)) return false;
      if (nodes[node].label.empty() && at_ < text_.size()) {
        return Fail(Concat("a tip has no name, before ", Here(), "."));
      }
      while (Peek() == ')' && open != kNone) {
        ++at_;
        if (!Finish(open)) return false;
        open = nodes[open].parent;
      }
      if (at_ == text_.size()) {
        return open == kNone ||
               Fail("the tree ends with an unclosed parenthesis. Is the file truncated?", true);
      }
      if (open == kNone || Peek() != ',') return Unexpected(open == kNone);
      ++at_;
    }
  }

  bool Unexpected(bool after_tree) {
    if (!after_tree) {
      return Fail(Concat("a comma or \")\" should come before ", Here(),
                         ". A name that holds any of ( ) , : [ ] needs single quotes."));
    }
    if (Peek() == ')' || Peek() == ',') {
      return Fail(
          Concat("the parentheses are unbalanced: the tree has closed before ", Here(), "."));
    }
    return Fail(Concat("the tree is followed by ", Here(), ". Is a semicolon missing?"));
  }

  std::string_view text_;
  bool keep_annotations_;
  NewickNodes& parsed_;
  size_t at_ = 0;
  std::string fault_;
};

}  // namespace

absl::Status ParseNewick(std::string_view text, bool keep_annotations, NewickNodes& parsed) {
  parsed.nodes.clear();
  parsed.annotations.clear();
  parsed.flag = 0;
  parsed.weight = {};
  parsed.incomplete = false;
  return Parser(text, keep_annotations, parsed).Parse();
}

}  // namespace coppice
