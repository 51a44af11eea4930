#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "tests/cli/program.h"

namespace coppice {
namespace {

namespace fs = std::filesystem;
using std::chrono::microseconds;

constexpr char kQuick[] = "run lizards.fasta -m JC --seed 1 --ess 100 ";
constexpr char kLonger[] = "run lizards.nex --seed 7 --ess 1000 ";
constexpr char kEndless[] = "run lizards.nex --seed 7 --ess 1e9 --max-seconds 600 -T 1 ";

class FolderTest : public ProgramTest {
 protected:
  static void WaitFor(const std::string& file) {
    for (int i = 0; i < 600'000 && !fs::exists(file); ++i)
      std::this_thread::sleep_for(microseconds(100));
  }
  static void ExpectSame(const std::string& folder, const std::string& reference) {
    std::map<std::string, std::string> files = Files(folder), expected = Files(reference);
    // A kill in the first millisecond can come before the note of where the inputs are.
    files.erase("sources.tsv");
    expected.erase("sources.tsv");
    EXPECT_EQ(files.size(), expected.size()) << folder;
    for (const auto& [name, text] : expected)
      EXPECT_TRUE(files[name] == text) << folder << "/" << name;
  }
};

TEST_F(FolderTest, BytesDependOnTheSeedAlone) {
  Succeeds(std::string(kLonger) + "-T 1 --out one");
  fs::create_directory("elsewhere");
  fs::copy("lizards.nex", "elsewhere/copy.nex");
  EXPECT_EQ(Coppice("run elsewhere/copy.nex --ess 1000 --seed 7 -T 3 --out three",
                    "export COPPICE_SIMD=avx2")
                .status,
            0);
  ExpectSame("three", "one");
}

TEST_F(FolderTest, ADrawnSeedIsRecorded) {
  Succeeds("run lizards.fasta -m JC");
  Succeeds("run lizards.fasta -m JC --out again --seed " +
           Cell("lizards.coppice/summary.tsv", "seed", "value"));
  ExpectSame("again", "lizards.coppice");
}

TEST_F(FolderTest, RunsKilledAtRandomMomentsEndTheSame) {
  const auto start = std::chrono::steady_clock::now();
  Succeeds(std::string(kLonger) + "--out whole");
  const auto whole = (std::chrono::steady_clock::now() - start) / microseconds(1);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int stopped = 0;
  for (int trial = 0; trial < 4; ++trial) {
    const std::string folder = "killed" + std::to_string(trial);
    // The gentle signals leave checkpoints for the others to strike after.
    for (const int signal : {SIGKILL, SIGINT, SIGKILL, SIGTERM, SIGKILL}) {
      const pid_t process =
          Start((fs::exists(folder) ? "resume " : std::string(kLonger) + "--out ") + folder);
      WaitFor(folder + "/inputs.bin");
      std::this_thread::sleep_for(microseconds(random() % (whole / 2)));
      kill(process, signal);
      stopped += Wait(process).status != 0 ? 1 : 0;
    }
    Succeeds("resume " + folder);
    ExpectSame(folder, "whole");
  }
  EXPECT_GE(stopped, 4);
}

TEST_F(FolderTest, ARunInManyShortSittingsEndsTheSame) {
  const std::string run =
      "run virus.fasta --dates names -m HKY --clock lognormal --seed 3 --ess 100 ";
  Succeeds(run + "--out whole");
  Outcome outcome = Coppice(run + "--out pieces --max-seconds 1e-9");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(Cell("pieces/summary.tsv", "converged", "value"), "false");
  EXPECT_TRUE(Has(Read("pieces/methods.txt"), "NOT CONVERGED"));
  EXPECT_TRUE(Has(outcome.out, "coppice resume pieces"));
  for (int i = 0; i < 20 && outcome.status == 3; ++i)
    outcome = Coppice("resume pieces --max-seconds 1e-9");
  Succeeds("resume pieces --ess 100");
  ExpectSame("pieces", "whole");
}

TEST_F(FolderTest, ResumeGoesFurther) {
  Succeeds(std::string(kQuick) + "--out run");
  fs::copy("run", "before");
  Succeeds("resume run");
  ExpectSame("run", "before");
  Succeeds("resume run --ess 3000");
  EXPECT_GE(std::stod(Cell("run/summary.tsv", "min_ess", "value")), 3000);
}

TEST_F(FolderTest, ALongRunIsLockedAndSavesItself) {
  const pid_t process = Start(std::string(kEndless) + "--out busy");
  WaitFor("busy/checkpoint.bin");
  Refuses("resume busy", {"in use"});
  Refuses(std::string(kQuick) + "--out busy --force", {"in use"});
  kill(process, SIGINT);
  const Outcome outcome = Wait(process);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(Has(outcome.err, "coppice resume busy")) << outcome.err;
  Succeeds("resume busy --ess 100");
}

// A limit on the size of a file fails a write just as a full disk does.
TEST_F(FolderTest, AFullDiskLosesNothing) {
  Succeeds(std::string(kQuick) + "--out whole");
  const Outcome outcome = Coppice(std::string(kQuick) + "--out full", "ulimit -f 16");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(Has(outcome.err, "cannot be written")) << outcome.err;
  EXPECT_FALSE(fs::exists("full/summary.tsv"));
  Succeeds("resume full");
  ExpectSame("full", "whole");
  // Nor does it harm a run that is there.
  EXPECT_EQ(Coppice("resume full --ess 500", "ulimit -f 16").status, 1);
  ExpectSame("full", "whole");
}

TEST_F(FolderTest, AFolderThatCannotBeWrittenIsNamed) {
  fs::create_directory("locked");
  fs::permissions("locked", fs::perms::owner_read | fs::perms::owner_exec);
  std::vector<std::string> folders = {"lizards.nwk/run"};
  if (access("locked", W_OK) != 0)
    folders.insert(folders.end(), {"locked", "locked/run"});  // Not for root.
  for (const std::string& folder : folders) {
    const Outcome outcome = Coppice(kQuick + ("--out " + folder));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(Has(outcome.err, "coppice: " + folder)) << outcome.err;
  }
}

TEST_F(FolderTest, EveryCommandFailsAlikeWhereItCannotWrite) {
  const std::string study = "study --prior uniform --taxa 4 --sites 10 --rates 0.1 --replicates 1 ";
  for (const std::string& command :
       std::vector<std::string>{"simulate --taxa 4 --out", "summarize lizards.nwk --out",
                                study + "--out", study + "--keep-data"}) {
    const Outcome outcome = Coppice(command + " lizards.fasta/new");
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_TRUE(Has(outcome.err, "lizards.fasta/new")) << outcome.err;
  }
  fs::create_directory("empty");  // As a full disk leaves it.
  Succeeds("summarize lizards.nwk --out empty");
  Refuses("summarize lizards.nwk --out empty", {"already exists"});
}

TEST_F(FolderTest, ChangedInputsAreRefused) {
  Succeeds("run virus.fasta --dates virus-dates.tsv -m JC --ess 50 --out run");
  for (const std::string file : {"virus.fasta", "virus-dates.tsv"}) {
    const std::string text = Read(file);
    Write(file, text.substr(0, text.size() - 2) + (text[text.size() - 2] == 'A' ? "C\n" : "A\n"));
    Refuses("resume run", {file, "changed"});
    Write(file, text);
  }
  fs::remove("virus.fasta");
  Succeeds("resume run");
}

TEST_F(FolderTest, DamagedAndForeignCheckpointsAreRefused) {
  Succeeds(std::string(kQuick) + "--out run");
  Succeeds("run inputs/dna.fasta -m JC --out other");
  const std::string checkpoint = Read("run/checkpoint.bin");
  for (const size_t place : {size_t{0}, checkpoint.size() / 2, checkpoint.size() - 9}) {
    std::string damaged = checkpoint;
    damaged[place] ^= 1;
    for (const std::string& bytes : {damaged, checkpoint.substr(0, place + 1)}) {
      Write("run/checkpoint.bin", bytes);
      Refuses("resume run", {"damaged"});
    }
  }
  Write("run/checkpoint.bin", Read("other/checkpoint.bin"));
  Refuses("resume run", {"another run"});
  Refuses("resume absent", {"absent"});
  Refuses("resume .", {"not the folder of a run"});
}

TEST_F(FolderTest, ForceReplacesOnlyARun) {
  Succeeds(std::string(kQuick) + "--out run --runs 3");
  Write("run/notes.txt", "mine");
  Refuses(std::string(kQuick) + "--out run", {"--force"});
  Refuses(std::string(kQuick) + "--out run --force --param kappa=2", {"kappa"});
  EXPECT_TRUE(fs::exists("run/run3.trees"));
  Succeeds(std::string(kQuick) + "--out run --force --start-tree run/mcc.tre");
  EXPECT_FALSE(fs::exists("run/run3.trees"));
  EXPECT_EQ(Read("run/notes.txt"), "mine");
  Succeeds("resume run");

  fs::create_directory("thesis");
  Write("thesis/methods.txt", "mine");
  Refuses(std::string(kQuick) + "--out thesis --force", {"methods.txt"});
  EXPECT_EQ(Read("thesis/methods.txt"), "mine");
  Refuses(std::string(kQuick) + "--out lizards.nwk --force", {"not a folder"});
}

}  // namespace
}  // namespace coppice
