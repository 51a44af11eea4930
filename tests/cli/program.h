#ifndef TESTS_CLI_PROGRAM_H_
#define TESTS_CLI_PROGRAM_H_

#include <gtest/gtest.h>
#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace coppice {

struct Outcome {
  int status = 0;  // The exit status, or minus the signal.
  std::string out, err;
};

// Runs the program as a user would, in an empty folder that holds the manual's examples and, as
// inputs/, the input cases.
class ProgramTest : public testing::Test {
 protected:
  void SetUp() override;

  // `words` are read by a shell, after the commands of `before`.
  static Outcome Coppice(const std::string& words, const std::string& before = "");
  static pid_t Start(const std::string& words, const std::string& before = "");
  static Outcome Wait(pid_t process);

  // Gives standard output.
  static std::string Succeeds(const std::string& words);
  // Exit status 2, with each piece in the message.
  static void Refuses(const std::string& words, const std::vector<std::string>& pieces);
};

std::string Read(const std::string& path);
void Write(const std::string& path, const std::string& text);
bool Has(const std::string& text, const std::string& piece);
std::vector<std::string> Split(const std::string& text, char separator);
// Every file of a folder, by name.
std::map<std::string, std::string> Files(const std::string& folder);
// The cell of a TSV file in the row that starts with `row`, under the heading `column`.
std::string Cell(const std::string& path, const std::string& row, const std::string& column);

}  // namespace coppice

#endif  // TESTS_CLI_PROGRAM_H_
