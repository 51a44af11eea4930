#include <cmath>
#include <regex>

#include "tests/cli/program.h"

namespace coppice {
namespace {

class LoglikTest : public ProgramTest {
 protected:
  static double Loglik(const std::string& words) { return std::stod(Succeeds("loglik " + words)); }
};

TEST_F(LoglikTest, EveryInputCase) {
  const std::vector<std::string> lines = Split(Read("inputs/cases.tsv"), '\n');
  ASSERT_GT(lines.size(), 100);
  for (size_t i = 1; i < lines.size(); ++i) {
    SCOPED_TRACE(lines[i]);
    const std::vector<std::string> cells = Split(lines[i], '\t');
    const std::string& expected = cells[4];
    Outcome outcome =
        Coppice("loglik inputs/" + cells[0] + " --tree inputs/" + cells[1] + " --model '" +
                cells[2] + "'" + (cells[3].empty() ? "" : " --partitions inputs/" + cells[3]));
    if (expected.starts_with("error: ")) {
      EXPECT_EQ(outcome.status, 2);
      const std::string message =
          std::regex_replace(outcome.err, std::regex(R"(inputs/[\w.-]+)"), "");
      EXPECT_TRUE(std::regex_search(message, std::regex(expected.substr(7), std::regex::icase)))
          << message;
    } else if (expected == "-inf") {
      EXPECT_EQ(outcome.status, 0);
      EXPECT_EQ(outcome.out, "-inf\n");
    } else {
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_NEAR(std::strtod(outcome.out.c_str(), nullptr) / std::stod(expected), 1, 1e-6);
    }
  }
}

TEST_F(LoglikTest, MixedDataAreTheSumOfTheirTypes) {
  EXPECT_NEAR(Loglik("inputs/mixed.nex -t inputs/tree.nwk -m JC -m 'MK{3}'"), -300.7086 - 148.6022,
              2e-4);
  EXPECT_NEAR(Loglik("inputs/mixed.nex -t inputs/tree.nwk -m dna=JC --exclude 1-20"), -300.7086,
              1e-4);
}

TEST_F(LoglikTest, PartsHaveTheirOwnModelsAndRates) {
  const std::string data = "lizards.fasta -t lizards.nwk ";
  // Rates of 1, 1 and 4 have the mean 2.
  const double apart = Loglik(data + "-m 'K80{2}' --exclude '3-.\\3' --param rate=0.5") +
                       Loglik(data + "-m 'JC+G4{0.3}' --exclude '1-.\\3,2-.\\3' --param rate=2");
  EXPECT_NEAR(Loglik(data + "-p codon -m K80 --param kappa=2 -m pos3=JC+G4 --param pos3.alpha=0.3 "
                            "--param part_rates=1,1,4"),
              apart, 1e-6);
}

// The values are those of MrBayes 3.2.7a. It conditions on binary constant characters whatever the
// number of states, so the others are compared with their own closed form below.
TEST_F(LoglikTest, AscertainmentSetsConstantCharactersAside) {
  Write("tree.nwk", "((a:0.1,b:0.2):0.15,c:0.3,(d:0.1,e:0.25):0.05);");
  Write("data.fasta", ">a\n001\n>b\n001\n>c\n101\n>d\n1{01}?\n>e\n001\n");
  const Outcome outcome = Coppice("loglik data.fasta -t tree.nwk -m MK+ASC");
  EXPECT_NEAR(std::stod(outcome.out), -3.873679, 1e-6);
  EXPECT_TRUE(Has(outcome.err, "2 constant characters: 2-3")) << outcome.err;
}

TEST_F(LoglikTest, CharactersGoByTheirOwnNumberOfStates) {
  Write("tree.nwk", "(a:0.1,b:0.2);");
  Write("data.fasta", ">a\n000\n>b\n123\n");
  double expected = 0;
  for (const double k : {2, 3, 4})
    expected += std::log((1 - std::exp(-0.3 * k / (k - 1))) / (k * k));
  EXPECT_NEAR(Loglik("data.fasta -t tree.nwk -m MK"), expected, 1e-7);
  // Given that two taxa differ, each of the k (k - 1) pairs is equally likely.
  EXPECT_NEAR(Loglik("data.fasta -t tree.nwk -m MK+ASC"), -std::log(2 * 6 * 12), 1e-7);
}

TEST_F(LoglikTest, OrderedCharactersPassThroughTheMiddleState) {
  Write("tree.nwk", "(a:0.1,b:0.2);");
  Write("data.fasta", ">a\n0\n>b\n2\n");
  // Neighbours exchange at rate 3/4, so that Q has the eigenvalues -3/4 and -9/4.
  const double across = 1.0 / 3 - std::exp(-0.75 * 0.3) / 2 + std::exp(-2.25 * 0.3) / 6;
  EXPECT_NEAR(Loglik("data.fasta -t tree.nwk -m MK --ordered 1"), std::log(across / 3), 1e-7);
}

TEST_F(LoglikTest, DeletingATaxonIsLikeHavingNoDataForIt) {
  Write("tree.nwk", "((a:0.1,b:0.2):0.1,c:0.3,d:0.1);");
  Write("full.fasta", ">a\nACGT\n>b\nACGA\n>c\nACTT\n>d\nTCTT\n");
  Write("blank.fasta", ">a\nACGT\n>b\n----\n>c\nACTT\n>d\nTCTT\n");
  EXPECT_NEAR(Loglik("full.fasta -t tree.nwk -m JC --delete b"),
              Loglik("blank.fasta -t tree.nwk -m JC"), 1e-7);
}

TEST_F(LoglikTest, ManyTreesKeepTheirOrder) {
  std::string trees;
  for (int i = 1; i <= 600; ++i) trees += "(a:0,b:" + std::to_string(i) + "e-3);\n";
  Write("trees.nwk", trees);
  Write("data.fasta", ">a\n0\n>b\n1\n");
  const std::vector<std::string> lines =
      Split(Succeeds("loglik data.fasta -t trees.nwk -m JC2 -T 3"), '\n');
  ASSERT_EQ(lines.size(), 600);
  for (int i = 1; i <= 600; ++i)
    EXPECT_NEAR(std::stod(lines[i - 1]), std::log(-std::expm1(-2e-3 * i) / 4), 1e-7);
}

TEST_F(LoglikTest, NeedsEveryValue) {
  Refuses("loglik lizards.fasta -t lizards.nwk -m HKY", {"kappa"});
  Refuses("loglik lizards.fasta -t lizards.nwk -m HKY --param 'kappa=exp(1)'", {"number"});
  Refuses("loglik lizards.fasta -m JC", {"--tree"});
}

TEST_F(LoglikTest, ReportsAFullOutput) {
  const Outcome outcome = Coppice("loglik lizards.fasta -t lizards.nwk -m JC >/dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(Has(outcome.err, "No space")) << outcome.err;
}

}  // namespace
}  // namespace coppice
