#ifndef CORE_ALIGNMENT_MESSAGE_H_
#define CORE_ALIGNMENT_MESSAGE_H_

#include <cstdint>
#include <string>
#include <string_view>

// Pieces of messages about input.
namespace coppice {

// The user's text in double quotes, cut short if long, with control characters and bytes that are
// not UTF-8 escaped.
std::string Quoted(std::string_view text);

// "birds.fasta, line 14: ", without the parts that are empty or 0.
std::string Place(std::string_view source, int64_t line = 0);

// The length of the UTF-8 character that starts `text`, or 0 if it is not one.
int Utf8Length(std::string_view text);

}  // namespace coppice

#endif  // CORE_ALIGNMENT_MESSAGE_H_
