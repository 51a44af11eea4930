#ifndef CORE_IO_NEXUS_SYNTAX_H_
#define CORE_IO_NEXUS_SYNTAX_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// Comments, quotes, words and commands, as NEXUS and Newick have them.
namespace coppice {

// The place after the comment that opens at `at`, or npos if it is never closed. Comments nest.
size_t CommentEnd(std::string_view text, size_t at);

// The place after the quoted word that opens at `at`, or npos if it is never closed. Appends the
// word to `word`, if given. A doubled quote stands for one.
size_t QuoteEnd(std::string_view text, size_t at, std::string* word = nullptr);

// The place of the first semicolon from `at` that is outside comments and quotes, or npos. A quote
// within a word, as in O'Brien, is a letter.
size_t CommandEnd(const std::string& text, size_t at);

// Passes blanks, comments, "#NEXUS" and lines that start with "#", which BEAST takes for comments.
// Stops at a comment that is never closed.
size_t SkipToCommand(std::string_view text, size_t at);

// A label without its quotes.
std::string LabelText(std::string_view label);

// The text with a space for each comment, and the same number of lines.
std::string WithoutComments(std::string_view text);

struct Word {
  // Whether this is the given keyword or punctuation, in any case, and not quoted.
  bool Is(std::string_view lower_case) const;

  std::string text;
  bool quoted = false;
};

// Removes the next word from text without comments. Each of `punctuation` is a word of its own.
// At the end, the word is empty and not quoted.
Word TakeNexusWord(std::string_view& text, std::string_view punctuation = {});
std::vector<Word> Words(std::string_view text, std::string_view punctuation = {});

// Makes one word of each range that has spaces in it, such as "1 - 9 \ 3".
std::vector<Word> JoinRanges(std::vector<Word> words);

struct Command {
  std::string block;   // In lower case, as is `name`.
  std::string name;    // "begin" and "end" are commands of their own block.
  std::string rest;    // Without comments or the semicolon.
  int line = 0;        // Of the name.
  bool closed = true;  // False if the file ends before the semicolon.
};

absl::StatusOr<std::vector<Command>> NexusCommands(std::string_view text, std::string_view source);

// Whether the text starts with #NEXUS or a block, after any blanks and comments.
bool IsNexus(std::string_view text);

}  // namespace coppice

#endif  // CORE_IO_NEXUS_SYNTAX_H_
