#include <cmath>

#include "core/io/file.h"
#include "core/io/table.h"
#include "core/io/tree_reader.h"
#include "core/io/tree_writer.h"
#include "tests/io/expect.h"

namespace coppice {
namespace {

const std::string kInputs = "tests/inputs/";
using Names = std::vector<std::string>;

absl::StatusOr<TreeFile> Parse(const std::string& text, const TreeReadOptions& options = {}) {
  return ParseTrees(text, "f", options);
}
std::string Text(const TreeFile& file) { return NewickText(file.trees[0].tree, file.taxa); }

TEST(Inputs, EveryVariantIsTheCleanTree) {
  const TreeFile clean = Must(ReadTrees(kInputs + "tree.nwk"));
  const std::string table = Must(ReadText(kInputs + "cases.tsv"));
  int compared = 0;
  for (const TableRow& row : Must(ParseTable(table, '\t', "cases"))) {
    const std::string& name = row.cells[1];
    const absl::StatusOr<TreeFile> file = ReadTrees(kInputs + name, {.taxa = clean.taxa});
    if (name.starts_with("bad-") && name != "bad-tree-minus.nwk") {
      EXPECT_TRUE(Refused(file, name));
    } else if (name.starts_with("tree-") && !Must(file).trees[0].tree.rooted) {
      EXPECT_EQ(file->trees[0].tree.parent, clean.trees[0].tree.parent) << name;
      EXPECT_EQ(file->trees[0].tree.length, clean.trees[0].tree.length) << name;
      ++compared;
    }
  }
  EXPECT_EQ(compared, 13);
}

TEST(Reader, RootingFollowsTheFlagAndElseTheRoot) {
  const TreeFile file = Must(Parse("(a,(b,c));\n[&U] (a,(b,c));\n[&R] (a,b,c);\n(a,b,c)"));
  std::vector<bool> rooted;
  rooted.reserve(file.trees.size());
  for (const TreeRecord& record : file.trees) rooted.push_back(record.tree.rooted);
  EXPECT_EQ(rooted, (std::vector<bool>{true, false, true, false}));
  EXPECT_EQ(file.trees[2].line, 3);
  EXPECT_TRUE(std::isnan(file.trees[0].tree.length[0]));
}

TEST(Reader, NumbersFollowTheLatestTaxaBlock) {
  const TreeFile file = Must(Parse(R"(#NEXUS
      begin taxa; taxlabels a b c; end; begin trees; tree one = (1:1,2:2,3:3); end;
      begin taxa; taxlabels c b a; end; begin trees; tree two = (1:1,2:2,3:3); end;)"));
  EXPECT_EQ(file.trees[0].tree.length[0], 1);
  EXPECT_EQ(file.trees[1].tree.length[0], 3);
}

TEST(Reader, ReadsSamplesOfBeastAndMrBayes) {
  const TreeFile file = Must(Parse(R"(#NEXUS
      [ID: 1; 'x] Begin trees; Translate 1 z, 2 "y y", 3 x;
      tree STATE_0 [&lnP=-1,a=b] = [&R] ((3[&rate=0.5]:1,1:[&x={1,2},rate=2E-1]1)9:2,2[&mrate=7]:3):0.0;
      tree * gen.1[&B Igr] = [&R] [&clockrate=1] (1:1[&B Igr 0.1],(2:1,3:1):1);
      End;)",
                                   {.keep_labels = true}));
  EXPECT_EQ(file.taxa, (Names{"z", "y y", "x"}));
  EXPECT_EQ(file.trees[0].name, "STATE_0");
  EXPECT_EQ(file.trees[0].tree.rate, (std::vector<double>{0.2, 1, 0.5, 1, 1}));
  EXPECT_EQ(file.trees[0].labels[4], "9");
  EXPECT_EQ(file.trees[0].annotations[0], "x={1,2},rate=2E-1");
  EXPECT_EQ(file.trees[1].name, "gen.1");
  EXPECT_TRUE(file.trees[1].tree.rate.empty());
}

TEST(Reader, TakesNamesAsPeopleTypeThem) {
  EXPECT_EQ(Must(Parse("( O'Neil : 1 ,\n Homo sapiens:+2, 'a;b' );")).taxa,
            (Names{"O'Neil", "Homo sapiens", "a;b"}));
  EXPECT_EQ(
      Text(Must(Parse("#NEXUS begin taxa; taxlabels x y z; end; begin trees; tree t=(3,1,2);"))),
      "(z,x,y);");
  EXPECT_TRUE(Refused(Parse("(a,b,c)\n(a,b,c)"), "line 2: the tree is followed by"));
  EXPECT_TRUE(Refused(Parse("(a,,c);"), "no name"));
  EXPECT_TRUE(Refused(Parse("(a:nan,b,c);"), "not a number"));
  EXPECT_TRUE(Refused(Parse("(a,b,c);\n(a,b,d);"), "line 2: the tip \"d\""));
  EXPECT_TRUE(Refused(Parse(">a\nACGT\n"), "no tree"));
}

TEST(Reader, PrunesDeletedTaxa) {
  const std::string text = "((a:1,x:1):2,((b:1,c:1):1,y:1):4);";
  EXPECT_EQ(Text(Must(Parse(text, {.dropped = {"x", "y"}}))), "(a:3,(b:1,c:1):5);");
  EXPECT_EQ(Text(Must(Parse(text, {.dropped = {"a", "x"}}))), "((b:1,c:1):1,y:1);");
}

TEST(Reader, LeavesOutOnlyALastTreeThatIsCutShort) {
  const std::string start = "#NEXUS\nbegin trees;\ntree a = (x:1,y:1,z:1);\n";
  const std::string last = "tree b = [&U] (x:1e-3,'y'[&rate=1]:1,z:1";
  for (size_t size = 4; size <= last.size(); ++size) {
    const TreeFile file = Must(Parse(start + last.substr(0, size)));
    EXPECT_EQ(file.trees.size(), 1);
    EXPECT_TRUE(file.cut_short) << size;
  }
  EXPECT_TRUE(Refused(Parse(start + last + ";\nend;"), "line 4"));
}

TEST(Reader, HasNoLimitOnDepth) {
  constexpr int kTips = 100'000;
  std::string text = std::string(kTips - 1, '(') + "t0";
  for (int tip = 1; tip < kTips; ++tip) text += ",t" + std::to_string(tip) + ")";
  EXPECT_EQ(Text(Must(Parse(text))), text + ";");
}

Tree RandomTree(int tips, uint64_t seed) {
  Tree tree(tips, true);
  std::vector<int> loose(tips);
  for (int tip = 0; tip < tips; ++tip) loose[tip] = tip;
  while (loose.size() > 1) {
    tree.root = tree.AddNode();
    for (int child = 0; child < 2 + (Mix(++seed) % 4 == 0) && !loose.empty(); ++child) {
      std::swap(loose[Mix(++seed) % loose.size()], loose.back());
      tree.Attach(loose.back(), tree.root);
      tree.length[loose.back()] = 1 / static_cast<double>(1 + Mix(++seed) % 100'000);
      loose.pop_back();
    }
    loose.push_back(tree.root);
  }
  return tree;
}

TEST(Writer, AFileOfManyTreesWithAwkwardNamesStreamsBackExactly) {
  const Names taxa = {"a b", "a_b",    "O'Neil", "x[1];",       "(2:3,4)", "2",
                      "1",   "#=\"\\", "end",    "C\xC3\xB4te", "''",      " x"};
  std::string text = NexusTreesHead(taxa, "a ] comment; (");
  for (int i = 0; i < 2000; ++i)
    AppendNexusTree("t", RandomTree(12, uint64_t{100} * i), {.digits = 17}, text);
  const std::string path = testing::TempDir() + "/many.trees";
  ASSERT_TRUE(WriteFile(path, text + std::string(kNexusTreesTail)).ok());
  TreeReader reader = Must(TreeReader::Open(path));
  TreeRecord record;
  for (int i = 0; i < 2000; ++i) {
    ASSERT_TRUE(Must(i % 3 == 0 ? reader.Skip() : reader.Next(record)));
    if (i % 3 == 0) continue;
    ASSERT_EQ(NewickText(record.tree, reader.taxa(), 17),
              NewickText(RandomTree(12, uint64_t{100} * i), taxa, 17));
    ASSERT_EQ(record.line, 35 + i);
  }
  EXPECT_FALSE(Must(reader.Next(record)));
  const std::string newick = NewickText(RandomTree(12, 1), taxa);
  EXPECT_EQ(Text(Must(Parse(newick, {.taxa = taxa}))), newick);
}

TEST(Writer, WritesLabelsAnnotationsAndRates) {
  Tree tree = Must(Parse("((a:1,b:0.25):1.5,c:3);")).trees[0].tree;
  const Names labels = {"", "", "", "", "0.9 x"}, annotations = {"h={1,2}", "", "", "r=]", ""};
  std::string text;
  AppendNewick(tree, {.labels = labels, .annotations = annotations}, text);
  EXPECT_EQ(text, "((1[&h={1,2}]:1,2:0.25)'0.9 x':1.5,3:3)[&r=}];");
  tree.rate = {1, 2, 3, 4, 5};
  text.clear();
  AppendNewick(tree, {.lengths = false, .rate_scale = 0.5}, text);
  EXPECT_EQ(text, "((1[&rate=0.5],2[&rate=1])[&rate=2.5],3[&rate=1.5]);");
}

}  // namespace
}  // namespace coppice
