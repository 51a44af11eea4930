#include <stdexcept>

#include "core/base/archive.h"
#include "core/base/numbers.h"
#include "core/base/thread_pool.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

struct Record {
  void Fields(auto& archive) { archive(count, name, rows); }
  bool operator==(const Record&) const = default;
  int count = 0;
  std::string name;
  std::vector<std::vector<double>> rows;
};

TEST(Archive, RestoresAValueAndNoticesEveryTruncation) {
  const Record record{7, "a name", {{0.1, 1e-300}, {}}};
  ArchiveWriter writer;
  writer(record);
  const std::string bytes = writer.Take();
  for (size_t size = 0; size <= bytes.size(); ++size) {
    Record read;
    ArchiveReader reader(std::string_view(bytes).substr(0, size));
    reader(read);
    EXPECT_EQ(reader.complete(), size == bytes.size());
    if (reader.complete()) {
      EXPECT_EQ(read, record);
    }
  }
}

TEST(Numbers, ExactTextReadsBack) {
  for (const double value : {0.1, 1.0 / 3, -2e-308, 1e300, 100000.0})
    EXPECT_EQ(FiniteNumber(ExactText(value)), value);
  EXPECT_EQ(ExactText(100000.0), "100000");
  for (const char* text : {"", "inf", "nan", "1,5", "2x"}) EXPECT_FALSE(FiniteNumber(text)) << text;
}

TEST(ThreadPool, VisitsEachIndexOnceAndOutlivesAnException) {
  ThreadPool pool(3);
  EXPECT_THROW(pool.For(9, [](int, int) { throw std::runtime_error("failed"); }),
               std::runtime_error);
  for (int count = 0; count < 200; ++count) {
    std::vector<int> visits(count);
    pool.For(count, [&](int index, int) { ++visits[index]; });
    EXPECT_EQ(visits, std::vector(count, 1));
  }
}

}  // namespace
}  // namespace coppice
