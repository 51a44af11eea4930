#include <cmath>
#include <cstdio>
#include <filesystem>

#include "core/io/file.h"
#include "core/io/table.h"
#include "core/random/random.h"
#include "tests/io/expect.h"

namespace coppice {
namespace {

TEST(Numbers, EqualThoseOfPrintf) {
  std::vector<double> values = {0,          1,         0.5,   0.125, 2.5, 1e-4, 9.9999999e-5,
                                0.99999999, 9999999.5, 1e300, 5e-324};
  for (uint64_t i = 0; i < 40'000; ++i) {
    const double scale = std::pow(10, static_cast<int>(i % 17) - 7);
    values.push_back(static_cast<double>(Mix(i) >> 11) * 0x1p-53 * scale);
    values.push_back(-static_cast<double>(Mix(i) % 1000) * scale);
  }
  for (const double value : values) {
    for (const int digits : {1, 3, 6, 7, 8, 12}) {
      char expected[40];
      ASSERT_GT(std::snprintf(expected, sizeof(expected), "%.*g", digits, value), 0);
      ASSERT_EQ(NumberText(value, digits), expected);
    }
  }
  EXPECT_EQ(NumberText(0.1 + 0.2, 17), "0.30000000000000004");
  EXPECT_EQ(NumberText(-HUGE_VAL), "-Inf");
}

TEST(Cells, ReadBackAndNeverRunAsFormulas) {
  const std::vector<std::string> cells = {"plain",  "=1+1",      "'=x",   "@a",         "-1.5",
                                          "a,b\tc", "say \"x\"", " pad ", "two\nlines", ""};
  for (const char separator : {',', '\t'}) {
    std::string text = "first";
    for (const std::string& cell : cells) AppendCell(cell, separator, text += separator);
    std::vector<std::string> read = Must(ParseTable(text, separator, "f"))[0].cells;
    read.erase(read.begin());
    EXPECT_EQ(read, cells);
  }
  std::string formula;
  AppendCell("=1+1", ',', formula);
  EXPECT_EQ(formula, "\"'=1+1\"");
}

TEST(Files, LineEndsAreMadePlainAcrossPieces) {
  const std::string path = testing::TempDir() + "/lines";
  std::string bytes = "\xEF\xBB\xBF", expected;
  for (int line = 0; line < 100'000; ++line) {
    bytes += line % 5 == 0 ? "x\r" : "x\r\n";
    expected += "x\n";
  }
  ASSERT_TRUE(WriteFile(path, bytes, true).ok());
  EXPECT_EQ(Must(ReadFile(path)), bytes);
  EXPECT_EQ(Must(ReadText(path)), expected);
}

TEST(Files, FailuresNameTheCause) {
  EXPECT_TRUE(Refused(ReadText(testing::TempDir() + "/absent"), "No such file"));
  EXPECT_TRUE(Refused(ReadText(testing::TempDir()), "directory"));
  EXPECT_TRUE(Refused(ReadText("tests/inputs/utf16.fasta"), "UTF-16"));
  EXPECT_TRUE(Refused(ReadText("tests/inputs/bad-cut.fasta.gz"), "truncated"));
}

TEST(Files, AFullDiskIsNotBadInputAndLeavesTheOldFile) {
  const std::string path = testing::TempDir() + "/kept";
  ASSERT_TRUE(WriteFile(path, "old").ok());
  std::filesystem::create_symlink("/dev/full", path + ".part");
  EXPECT_TRUE(absl::IsResourceExhausted(WriteFile(path, "new")));
  EXPECT_EQ(Must(ReadFile(path)), "old");
  EXPECT_FALSE(std::filesystem::is_symlink(path + ".part"));
}

TEST(Files, ChecksumIsCrc32) { EXPECT_EQ(Checksum("123456789"), "crc32:cbf43926"); }

}  // namespace
}  // namespace coppice
