#include "core/io/nexus_syntax.h"

#include <algorithm>
#include <cstring>

#include "core/alignment/message.h"
#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

bool OpensQuote(std::string_view text, size_t at) {
  if (text[at] != '\'' && text[at] != '"') return false;
  return at == 0 || IsBlank(text[at - 1]) || Contains("(),;:=]", text[at - 1]);
}

int CountLines(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

// The first comment or quote that is never closed, or npos.
size_t FirstUnclosed(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const size_t next = text[at] == '['        ? CommentEnd(text, at)
                        : OpensQuote(text, at) ? QuoteEnd(text, at)
                                               : at + 1;
    if (next == kNotFound) return at;
    at = next;
  }
  return kNotFound;
}

}  // namespace

size_t CommentEnd(std::string_view text, size_t at) {
  for (int64_t depth = 0; at < text.size(); ++at) {
    if (text[at] == '[') ++depth;
    if (text[at] == ']' && --depth == 0) return at + 1;
  }
  return kNotFound;
}

size_t QuoteEnd(std::string_view text, size_t at, std::string* word) {
  const char quote = text[at];
  while (true) {
    const size_t close = text.find(quote, at + 1);
    if (close == kNotFound) return kNotFound;
    const bool doubled = close + 1 < text.size() && text[close + 1] == quote;
    if (word != nullptr) *word += text.substr(at + 1, close - at - (doubled ? 0 : 1));
    if (!doubled) return close + 1;
    at = close + 1;
  }
}

size_t SkipToCommand(std::string_view text, size_t at) {
  while (at < text.size()) {
    size_t next = at + 1;
    if (text[at] == '[') {
      next = CommentEnd(text, at);
      if (next == kNotFound) break;
    } else if (text[at] == '#') {
      next = StartsWithWord(text.substr(at), "#nexus") ? at + 6 : text.find('\n', at);
    } else if (!IsBlank(text[at]) && text[at] != ';') {
      break;
    }
    at = std::min(next, text.size());
  }
  return at;
}

size_t CommandEnd(const std::string& text, size_t at) {
  while (at < text.size()) {
    at += std::strcspn(text.c_str() + at, ";['\"");
    if (at == text.size()) break;
    if (text[at] == ';') return at;
    at = text[at] == '['        ? CommentEnd(text, at)
         : OpensQuote(text, at) ? QuoteEnd(text, at)
                                : at + 1;
  }
  return kNotFound;
}

std::string WithoutComments(std::string_view text) {
  if (!Contains(text, '[')) return std::string(text);
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const bool comment = text[at] == '[';
    if (!comment && !OpensQuote(text, at)) {
      plain += text[at++];
      continue;
    }
    const size_t end = comment ? CommentEnd(text, at) : QuoteEnd(text, at);
    const std::string_view piece = text.substr(at, end - at);
    plain += comment ? " " + std::string(CountLines(piece), '\n') : std::string(piece);
    at += piece.size();
  }
  return plain;
}

std::string LabelText(std::string_view label) {
  if (!label.starts_with('\'') && !label.starts_with('"')) return std::string(label);
  std::string text;
  QuoteEnd(label, 0, &text);
  return text;
}

bool Word::Is(std::string_view lower_case) const {
  return !quoted && text.size() == lower_case.size() && StartsWithWord(text, lower_case);
}

Word TakeNexusWord(std::string_view& text, std::string_view punctuation) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  Word word;
  if (text.empty()) return word;
  size_t end = 1;
  if (OpensQuote(text, 0)) {
    word.quoted = true;
    end = std::min(text.size(), QuoteEnd(text, 0, &word.text));
  } else {
    const auto ends_word = [&](char letter) {
      return IsBlank(letter) || Contains(punctuation, letter);
    };
    if (!ends_word(text[0])) end = std::ranges::find_if(text, ends_word) - text.begin();
    word.text = text.substr(0, end);
  }
  text.remove_prefix(end);
  return word;
}

std::vector<Word> Words(std::string_view text, std::string_view punctuation) {
  std::vector<Word> words;
  while (text.find_first_not_of(kBlanks) != kNotFound) {
    words.push_back(TakeNexusWord(text, punctuation));
  }
  return words;
}

std::vector<Word> JoinRanges(std::vector<Word> words) {
  std::vector<Word> joined;
  for (Word& word : words) {
    if (!joined.empty() && !word.quoted && !joined.back().quoted &&
        (Contains("-\\", word.text[0]) || Contains("-\\", joined.back().text.back()))) {
      joined.back().text += word.text;
    } else {
      joined.push_back(std::move(word));
    }
  }
  return joined;
}

absl::StatusOr<std::vector<Command>> NexusCommands(std::string_view text, std::string_view source) {
  const std::string terminated(text);
  std::vector<Command> commands;
  std::string block;
  int line = 1;
  size_t counted = 0;
  for (size_t at = SkipToCommand(text, 0); at < text.size(); at = SkipToCommand(text, at)) {
    line += CountLines(text.substr(counted, at - counted));
    counted = at;
    const size_t end = CommandEnd(terminated, at);
    const std::string_view whole = text.substr(at, end - at);
    at += whole.size();
    if (const size_t open = end == kNotFound ? FirstUnclosed(whole) : kNotFound;
        open != kNotFound) {
      return BadInput(Place(source, line + CountLines(whole.substr(0, open))),
                      whole[open] == '[' ? "a comment is opened by \"[\" and never closed by \"]\"."
                                         : "a quote is opened and never closed.");
    }
    std::string plain = WithoutComments(whole);
    std::string_view rest = plain;
    std::string name = Lower(TakeNexusWord(rest, "=*(").text);
    if (name == "endblock") name = "end";
    if (name == "begin") block = Lower(Trim(rest));
    plain.erase(0, plain.size() - rest.size());
    commands.push_back({block, name, std::move(plain), line, end != kNotFound});
    if (name == "end") block.clear();
  }
  return commands;
}

bool IsNexus(std::string_view text) {
  const size_t start = SkipToCommand(text, 0);
  std::string_view rest = text.substr(start);
  return Contains(Lower(text.substr(0, start)), "#nexus") || Lower(TakeWord(rest)) == "begin";
}

}  // namespace coppice
