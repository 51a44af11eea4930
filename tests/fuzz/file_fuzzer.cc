// Gzip, encodings and line ends, and trees read in pieces.
#include <sys/mman.h>

#include "core/base/text.h"
#include "core/io/file.h"
#include "core/io/tree_reader.h"
#include "tests/fuzz/check.h"

namespace coppice {

void Fuzz(std::string_view text) {
  static const std::string path = Concat("/proc/self/fd/", memfd_create("input", 0));
  Check(WriteFile(path, text).ok());
  const auto read = ReadText(path);
  if (!Accepted(read.status())) return;
  Check(read->find_first_of(std::string_view("\r\0", 2)) == std::string::npos);
  Accepted(ReadTrees(path).status());
}

}  // namespace coppice
