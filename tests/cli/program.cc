#include "tests/cli/program.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace coppice {
namespace {

namespace fs = std::filesystem;

const fs::path& Root() {
  static const fs::path root = fs::current_path();
  return root;
}

}  // namespace

void ProgramTest::SetUp() {
  const fs::path folder =
      fs::path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  fs::remove_all(folder);
  fs::create_directories(folder);
  for (const auto& [name, text] : Files(Root() / "docs/examples")) Write(folder / name, text);
  fs::create_directory_symlink(Root() / "tests/inputs", folder / "inputs");
  fs::current_path(folder);
}

pid_t ProgramTest::Start(const std::string& words, const std::string& before) {
  std::string shell = "bash", flag = "-c";
  std::string script = "exec >.out.$$ 2>.err.$$\n" + before + "\nexec '" +
                       (Root() / "core/cli/coppice").string() + "' " + words;
  char* const arguments[] = {shell.data(), flag.data(), script.data(), nullptr};
  pid_t process = 0;
  if (posix_spawnp(&process, "bash", nullptr, nullptr, arguments, environ) != 0) std::abort();
  return process;
}

Outcome ProgramTest::Wait(pid_t process) {
  int status = 0;
  waitpid(process, &status, 0);
  const std::string id = std::to_string(process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), Read(".out." + id),
          Read(".err." + id)};
}

Outcome ProgramTest::Coppice(const std::string& words, const std::string& before) {
  return Wait(Start(words, before));
}

std::string ProgramTest::Succeeds(const std::string& words) {
  const Outcome outcome = Coppice(words);
  EXPECT_EQ(outcome.status, 0) << words << "\n" << outcome.err << outcome.out;
  return outcome.out;
}

void ProgramTest::Refuses(const std::string& words, const std::vector<std::string>& pieces) {
  const Outcome outcome = Coppice(words);
  EXPECT_EQ(outcome.status, 2) << words << "\n" << outcome.err;
  EXPECT_EQ(outcome.out, "") << words;
  const std::string message =
      outcome.err.substr(std::min(outcome.err.find("coppice: "), outcome.err.size()));
  for (const std::string& piece : pieces) {
    EXPECT_TRUE(Has(message, piece)) << words << "\nlacks " << piece << ":\n" << outcome.err;
  }
}

std::string Read(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void Write(const std::string& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

bool Has(const std::string& text, const std::string& piece) {
  return text.find(piece) != std::string::npos;
}

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

std::map<std::string, std::string> Files(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    files[entry.path().filename()] = Read(entry.path());
  }
  return files;
}

std::string Cell(const std::string& path, const std::string& row, const std::string& column) {
  std::vector<std::string> header;
  for (const std::string& line : Split(Read(path), '\n')) {
    const std::vector<std::string> cells = Split(line, '\t');
    if (header.empty()) header = cells;
    const size_t place = std::ranges::find(header, column) - header.begin();
    if (place < cells.size() && cells[0] == row) return cells[place];
  }
  ADD_FAILURE() << path << " has no " << column << " for " << row;
  return "nan";
}

}  // namespace coppice
