#include "core/analysis/report.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "core/analysis/summarize.h"
#include "core/io/file.h"
#include "core/io/table.h"
#include "core/io/tree_reader.h"
#include "core/priors/draw_tree.h"
#include "core/summary/tree_summary.h"

namespace coppice {
namespace {

using Kind = TreePrior::Kind;

class ReportTest : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name();
    std::filesystem::create_directories(folder_);
  }

  // One topology has about two thirds of the draws.
  void Write(Kind kind, bool rates = false) {
    Random random(1);
    const Tree common = DrawTree({.kind = kind}, 6, random).value();
    draws_ = {{"log_posterior", "rate"}, 10, std::vector<RunDraws>(2)};
    for (int i = 0; i < 1200; ++i) {
      Tree tree = i % 3 == 0 ? DrawTree({.kind = kind}, 6, random).value() : common;
      if (rates) tree.rate.assign(tree.num_nodes(), 1 + i % 2);
      draws_.runs[i / 600].Append(tree, {{-1234567 + random.Normal(), 0.5}});
    }
    ASSERT_TRUE(WriteReport(draws_, settings_, folder_).ok());
  }

  std::string Text(const std::string& name) { return ReadFile(folder_ / name).value(); }
  std::vector<TableRow> Table(const std::string& name) {
    return ParseTable(Text(name), '\t', name).value();
  }
  std::string File(const std::string& name, std::string_view text) {
    EXPECT_TRUE(WriteFile(folder_ / name, text).ok());
    return folder_ / name;
  }

  // The tree, or the error.
  std::string Summary(const std::vector<std::string>& paths,
                      const std::map<std::string, std::string>& given = {}) {
    Options options(SummarizeOptions());
    for (const auto& [name, value] : given) EXPECT_TRUE(options.Set(name, value).ok());
    Hooks hooks;
    hooks.notice = [&](std::string_view message) { notices_ += message; };
    const absl::StatusOr<std::string> tree = Summarize(paths, options, hooks);
    if (tree.ok()) return *tree;
    EXPECT_TRUE(absl::IsInvalidArgument(tree.status()));
    return std::string(tree.status().message());
  }

  std::filesystem::path folder_;
  ReportSettings settings_ = {.taxa = {"=sum(1)", "it's", "a, b", "Å \"x\"", "2", "plain"}};
  Draws draws_;
  std::string notices_;
};

TEST_F(ReportTest, TreesAndLogsReadBack) {
  Write(Kind::kUniform);
  const TreeFile file = ReadTrees(folder_ / "run2.trees").value();
  const std::vector<TableRow> log = Table("run2.log");
  EXPECT_EQ(file.taxa, settings_.taxa);
  ASSERT_EQ(file.trees.size(), 600);
  ASSERT_EQ(log.size(), 601);
  Tree tree;
  for (int i = 0; i < 600; ++i) {
    draws_.runs[1].GetTree(i, tree);
    EXPECT_EQ(TopologyKey(file.trees[i].tree), TopologyKey(tree));
    EXPECT_NEAR(file.trees[i].tree.TotalLength() / tree.TotalLength(), 1, 1e-6);
    EXPECT_EQ(file.trees[i].name, "STATE_" + log[i + 1].cells[0]);
    EXPECT_NEAR(std::stod(log[i + 1].cells[1]), draws_.runs[1].Row(i)[0], 1e-4);
  }
  EXPECT_EQ(Table("parameters.tsv")[2].cells[1], "0.5");
}

TEST_F(ReportTest, NamesStayTextInEveryTable) {
  settings_.clades = {{"=named", {0, 1}}};
  settings_.outgroup = {3};
  Write(Kind::kUniform);
  for (const char* name : {"splits.tsv", "topologies.tsv", "clades.tsv"}) {
    const std::vector<TableRow> rows = Table(name);
    ASSERT_GT(rows.size(), 1);
    for (const TableRow& row : rows) EXPECT_EQ(row.cells.size(), rows[0].cells.size());
    EXPECT_EQ(Text(name).find("\n="), std::string::npos);
  }
  const Tree map =
      ParseTrees(Table("topologies.tsv")[1].cells[0], "", {.taxa = settings_.taxa})->trees[0].tree;
  const Tree consensus = ReadTrees(folder_ / "consensus.tre")->trees[0].tree;
  EXPECT_EQ(consensus.first_child[consensus.root], 3);
  EXPECT_GE(TopologyFrequency(SampleOf(draws_), map).count, 800);
  EXPECT_GE(TopologyFrequency(SampleOf(draws_), consensus).count, 800);
}

TEST_F(ReportTest, ATabInANameAddsNoColumnToALog) {
  Write(Kind::kUniform);
  draws_.columns[1] = "age.a\tb";
  ASSERT_TRUE(WriteReport(draws_, settings_, folder_).ok());
  EXPECT_TRUE(Text("run1.log").starts_with("state\tlog_posterior\tage.a b\n"));
}

TEST_F(ReportTest, PolytomiesGetTheirPriorBesideThePosterior) {
  settings_.inner_nodes_prior = InnerNodePrior({.kind = Kind::kPolytomy}, 6);
  Write(Kind::kPolytomy);
  const std::vector<TableRow> rows = Table("resolution.tsv");
  ASSERT_EQ(rows.size(), 5);
  const double topologies[] = {0, 1, 25, 105, 105};
  double total = 0;
  for (int nodes = 1; nodes <= 4; ++nodes) {
    EXPECT_NEAR(std::stod(rows[nodes].cells[1]), topologies[nodes] / 236, 1e-6);
    total += std::stod(rows[nodes].cells[2]);
  }
  EXPECT_NEAR(total, 1, 1e-6);
}

TEST_F(ReportTest, OnlyIndependentRunsOfThePosteriorConverge) {
  Write(Kind::kUniform);
  const std::string one = folder_ / "run1.trees", two = folder_ / "run2.trees";
  const auto says = [&](const std::vector<std::string>& paths, std::string_view words) {
    notices_.clear();
    Summary(paths, {{"ess", "50"}});
    EXPECT_NE(notices_.find(words), std::string::npos) << notices_;
    return notices_.find("Converged") != std::string::npos;
  };
  EXPECT_TRUE(says({one, two}, "2 independent runs"));
  EXPECT_FALSE(says({one, two, folder_ / "mcc.tre"}, "mcc.tre has too few draws"));
  EXPECT_FALSE(says({one, two, File("copy", Text("run1.trees"))}, "copy hold the same run"));
  settings_.warm_up = true;
  Write(Kind::kUniform);
  EXPECT_FALSE(says({one, two}, "during warm-up"));
}

TEST_F(ReportTest, UnequalWeightsAreRefused) {
  const auto weighted = [&](const std::string& first) {
    return Summary({File("w.nex", "#NEXUS begin trees; tree a = [&W " + first +
                                      "] ((a,b),c,d); tree b = [&W 0.1] ((a,c),b,d); end;")});
  };
  EXPECT_NE(weighted("0.9").find("different weights"), std::string::npos);
  EXPECT_TRUE(weighted("0.1").starts_with("("));
}

TEST_F(ReportTest, ItsOwnTreeFilesSummariseAsTheDrawsDid) {
  Write(Kind::kKingman, true);
  const std::vector<TableRow> nodes = Table("nodes.tsv");
  Summary({folder_ / "run1.trees", folder_ / "run2.trees"}, {{"out", folder_ / "again"}});
  const std::vector<TableRow> again = Table("again/nodes.tsv");
  ASSERT_EQ(again.size(), 12);
  for (size_t row = 2; row < 12; ++row) {
    for (size_t cell = 2; cell < 11; ++cell) {
      EXPECT_NEAR(std::stod(again[row].cells[cell]), std::stod(nodes[row].cells[cell]), 1e-5);
    }
    EXPECT_NEAR(std::stod(nodes[row].cells[8]), 0.75, 0.02);
  }
  EXPECT_NE(Text("mcc.tre").find("height_95%_HPD={"), std::string::npos);
  EXPECT_NE(Summary({folder_ / "run1.trees"}, {{"out", folder_ / "again"}}).find("--force"),
            std::string::npos);
}

TEST_F(ReportTest, SummarisesAnUnfinishedMrBayesFileAfterBurnIn) {
  const std::string path = File("a.run1.t", R"(#NEXUS
[ID: 1]
begin trees;
   translate 1 a, 2 b, 3 c, 4 d;
   tree gen.0 = [&U] ((2:9,3:9):9,4:9,1:9);
   tree gen.1 = [&U] ((3:1,4:1):2.0e-01,2:1,1:1);
   tree gen.2 = [&U] ((1:2,2:1):4.0e-01,4:1,3:1);
   tree gen.3 = [&U] ((2:1,4:1):7,3:1,1:3);
   tree gen.4 = [&U] ((2:1,4)");
  EXPECT_EQ(Summary({path}), "((c:1,d:1)0.6667:0.3,a:2,b:1);\n");
  EXPECT_NE(notices_.find("ends inside"), std::string::npos);
  EXPECT_EQ(Summary({path}, {{"outgroup", "a"}}), "(a:1,((c:1,d:1)0.6667:0.3,b:1)1:1);\n");
  EXPECT_EQ(Summary({path}, {{"burnin", "0"}}), "(a:3.75,b:3,c:3,d:3);\n");
  EXPECT_EQ(Summary({path}, {{"burnin", "0"}, {"tree", "map"}, {"clade", "x=b,d"}}),
            "((c:3,d:3)0.5:0.3,a:3.75,b:3);\n");
  EXPECT_NE(notices_.find("\"x\" has probability 0.25"), std::string::npos);
}

TEST_F(ReportTest, GivesAgesOnlyToClockTrees) {
  const std::string dated = File("dated.trees", "((a:1,b:2):1,c:1);((a:2,b:3):2,c:3);");
  EXPECT_NE(Summary({dated}, {{"format", "nexus"}}).find("height=4,height_95%_HPD={3,5}"),
            std::string::npos);
  const std::string free = File("free.trees", "((a:1,b:2):1,c:1);((a:4,b:3):2,c:3);");
  EXPECT_EQ(Summary({free}, {{"format", "nexus"}}).find("height"), std::string::npos);
  EXPECT_EQ(Summary({File("bare.trees", "((a,b),c);((a,b),c);")}), "((a,b)1,c);\n");
}

TEST_F(ReportTest, NamesWhatIsWrong) {
  const std::string good = File("good.nwk", "(a,b,(c,d));(a,c,(b,d));");
  const std::string mixed = File("mixed.nwk", "((a,b),(c,d));\n(a,c,(b,d));");
  const std::pair<std::string, std::string> cases[] = {
      {Summary({good}, {{"burnin", "25"}}), "--burnin 25"},
      {Summary({good}, {{"min-support", "0.3"}}), "--min-support"},
      {Summary({good}, {{"outgroup", "zebra"}}), "zebra"},
      {Summary({good}, {{"clade", "a,b"}}), "NAME="},
      {Summary({mixed}), "line 2"},
      {Summary({good, File("other.nwk", "(a,b,(c,zebra));")}), "zebra"},
      {Summary({File("broken.nwk", "(a,b,(c,d));\n(a,b,(c));\n(a,b,(c,d));")}), "line 2"},
      {Summary({File("empty.nwk", "")}), "empty.nwk"},
      {Summary({good, File("none.nex", "#NEXUS\nbegin trees;\nend;")}), "none.nex"},
      {Summary({folder_ / "absent"}), "absent"},
      {Summary({good, folder_}), "folder"}};
  for (const auto& [message, cause] : cases) {
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  }
  EXPECT_EQ(Summary({mixed}, {{"rooting", "unrooted"}}), "(a,b,c,d);\n");
}

}  // namespace
}  // namespace coppice
