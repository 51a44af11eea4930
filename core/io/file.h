#ifndef CORE_IO_FILE_H_
#define CORE_IO_FILE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

struct gzFile_s;

namespace coppice {

// The most text that is held at once: an alignment, a table, or one tree.
inline constexpr size_t kMaxTextBytes = size_t{1} << 30;

// A file's bytes as they are. BadInput if it cannot be read.
absl::StatusOr<std::string> ReadFile(const std::string& path);

// A text file piece by piece: unzipped if it is gzipped, without a byte order mark, and with "\n"
// for every kind of line end. UTF-16 and binary files are refused by name. Pipes work.
class TextStream {
 public:
  static absl::StatusOr<TextStream> Open(const std::string& path);

  // Appends the next piece. False, with nothing appended, at the end.
  absl::StatusOr<bool> Read(std::string& text);

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  std::string path_;
  std::unique_ptr<gzFile_s, Closer> file_;
  bool started_ = false;
  bool after_return_ = false;
};

// All of a TextStream.
absl::StatusOr<std::string> ReadText(const std::string& path);

// Replaces a file at once or not at all. A failure, such as a full disk, is not BadInput. With
// `durable` the bytes reach the disk before the name does, which takes milliseconds.
absl::Status WriteFile(const std::string& path, std::string_view bytes, bool durable = false);
// The same for a file too large to hold: `next` gives its pieces, and then an empty one.
absl::Status WritePieces(const std::string& path, absl::FunctionRef<std::string_view()> next,
                         bool durable = false);

// Makes a folder and its parents, unless they exist. A failure is not BadInput.
absl::Status MakeFolder(const std::string& path);

// "crc32:" and eight hexadecimal digits, the same as gzip's checksum.
std::string Checksum(std::string_view bytes);

}  // namespace coppice

#endif  // CORE_IO_FILE_H_
