#include "core/io/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/base/status.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

constexpr unsigned kPieceBytes = 1 << 15;

std::string Reason(int error) { return std::generic_category().message(error); }

absl::Status CannotRead(const std::string& path, int error) {
  return BadInput(path, ": cannot be read: ", Reason(error), ".");
}

absl::Status CheckStart(std::string_view start, const std::string& path) {
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    return BadInput(path, ": the encoding is UTF-16. Save the file as UTF-8.");
  }
  if (start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF\x11\xE0")) {
    return BadInput(path, ": this is a zip archive, a spreadsheet or a word processor's document. ",
                    "Unpack it, or save it as plain text or CSV.");
  }
  if (start.starts_with("BZh9") || start.starts_with("\xFD\x37zXZ") ||
      start.starts_with("\x28\xB5\x2F\xFD")) {
    return BadInput(path, ": this is compressed, but not by gzip. Unpack it first.");
  }
  return absl::OkStatus();
}

// Returns errno, or 0.
int WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(written);
  }
  return 0;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return CannotRead(path, errno);
  std::string bytes;
  char piece[kPieceBytes];
  ssize_t count = 0;
  while ((count = read(file, piece, sizeof(piece))) > 0) bytes.append(piece, count);
  const int error = errno;
  close(file);
  if (count < 0) return CannotRead(path, error);
  return bytes;
}

void TextStream::Closer::operator()(gzFile_s* file) const { gzclose(file); }

absl::StatusOr<TextStream> TextStream::Open(const std::string& path) {
  TextStream stream;
  stream.path_ = path;
  stream.file_.reset(gzopen(path.c_str(), "rbe"));
  if (stream.file_ == nullptr) return CannotRead(path, errno);
  return stream;
}

absl::StatusOr<bool> TextStream::Read(std::string& text) {
  char bytes[kPieceBytes];
  const int count = gzread(file_.get(), bytes, sizeof(bytes));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) return CannotRead(path_, errno);
  if (error != Z_OK) {
    return BadInput(path_, ": the gzip stream is ", error == Z_BUF_ERROR ? "truncated" : "corrupt",
                    ". Copy or download the file again.");
  }
  if (count <= 0) return false;
  std::string_view piece(bytes, count);
  if (!std::exchange(started_, true)) {
    RETURN_IF_ERROR(CheckStart(piece, path_));
    if (piece.starts_with("\xEF\xBB\xBF")) piece.remove_prefix(3);
  }
  if (Contains(piece, '\0')) {
    return BadInput(path_,
                    ": this is not UTF-8 text, as it holds zero bytes. Is it a binary file, ",
                    "or in the UTF-16 encoding?");
  }
  if (text.size() + piece.size() > kMaxTextBytes) {
    return BadInput(path_, ": the text is over the limit of ", kMaxTextBytes >> 30, " GiB.");
  }
  while (!piece.empty()) {
    if (after_return_ && piece[0] == '\n') piece.remove_prefix(1);
    const size_t end = piece.find('\r');
    text += piece.substr(0, end);
    after_return_ = end != kNotFound;
    if (!after_return_) break;
    text += '\n';
    piece.remove_prefix(end + 1);
  }
  return true;
}

absl::StatusOr<std::string> ReadText(const std::string& path) {
  ASSIGN_OR_RETURN(TextStream stream, TextStream::Open(path));
  std::string text;
  std::error_code unknown;
  if (const auto size = std::filesystem::file_size(path, unknown); size <= kMaxTextBytes)
    text.reserve(size);
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(more, stream.Read(text));
  }
  // DOS programs end a file with Ctrl-Z.
  if (text.ends_with('\x1A')) text.pop_back();
  return text;
}

absl::Status WriteFile(const std::string& path, std::string_view bytes, bool durable) {
  return WritePieces(path, [&] { return std::exchange(bytes, {}); }, durable);
}

absl::Status WritePieces(const std::string& path, absl::FunctionRef<std::string_view()> next,
                         bool durable) {
  // A device or a pipe, such as /dev/stdout, must not be replaced.
  struct stat about = {};
  const bool in_place = lstat(path.c_str(), &about) == 0 && !S_ISREG(about.st_mode);
  const std::string draft = in_place ? path : path + ".part";
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  int error = file < 0 ? errno : 0;
  for (std::string_view piece; error == 0 && !(piece = next()).empty();) {
    error = WriteAll(file, piece);
  }
  if (error == 0 && durable && !in_place && fdatasync(file) != 0) error = errno;
  if (file >= 0 && close(file) != 0 && error == 0) error = errno;
  if (error == 0 && !in_place && std::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error == 0) return absl::OkStatus();
  if (file >= 0 && !in_place) unlink(draft.c_str());
  const std::string message = Concat(path, ": cannot be written: ", Reason(error), ".");
  if (error != ENOSPC && error != EDQUOT) return absl::UnavailableError(message);
  return absl::ResourceExhaustedError(message + " The disk is full: free some space.");
}

absl::Status MakeFolder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (!error) return absl::OkStatus();
  return absl::UnavailableError(
      Concat(path, ": the folder cannot be made: ", error.message(), ". Choose another."));
}

std::string Checksum(std::string_view bytes) {
  const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return Concat("crc32:", absl::Hex(sum, absl::kZeroPad8));
}

}  // namespace coppice
