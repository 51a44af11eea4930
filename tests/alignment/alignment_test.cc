#include <algorithm>
#include <map>
#include <numeric>

#include "core/alignment/alphabet.h"
#include "core/alignment/build.h"
#include "core/alignment/edit.h"
#include "core/alignment/labels.h"
#include "core/alignment/message.h"
#include "core/alignment/patterns.h"
#include "core/random/random.h"
#include "gtest/gtest.h"

namespace coppice {
namespace {

using Column = std::vector<StateSet>;

Alignment Rows(const std::vector<TextRow>& rows) { return AlignmentFromText(rows).value(); }

std::string RowText(const Alignment& alignment, int taxon) {
  std::string text;
  for (int site = 0; site < alignment.num_sites(); ++site) {
    AppendStates(alignment.alphabets[alignment.site_alphabet[site]], alignment.At(taxon, site),
                 text);
  }
  return text;
}

Alignment RandomDna(int taxa, int sites, uint64_t seed) {
  constexpr std::string_view kLetters = "AAAAAAAACCCCCGGTTRYB-";
  std::vector<TextRow> rows;
  for (int taxon = 0; taxon < taxa; ++taxon) {
    rows.push_back({std::to_string(taxon), ""});
    for (int site = 0; site < sites; ++site)
      rows.back().cells += kLetters[Mix(++seed) % kLetters.size()];
  }
  return Rows(rows);
}

Patterns AllPatterns(const Alignment& alignment) {
  std::vector<int> sites(alignment.num_sites());
  std::iota(sites.begin(), sites.end(), 0);
  return CountPatterns(alignment, sites, 4);
}

Column SetsOf(const Patterns& patterns, int pattern) {
  Column column;
  for (const uint8_t code : patterns.Column(pattern)) column.push_back(patterns.code_sets[code]);
  return column;
}

// The least of a column's 24 renamings.
Column Canonical(const Column& column) {
  Column least = column;
  std::vector<int> names = {0, 1, 2, 3};
  while (std::ranges::next_permutation(names).found) {
    Column renamed(column.size());
    for (size_t taxon = 0; taxon < column.size(); ++taxon) {
      for (int state = 0; state < 4; ++state)
        renamed[taxon] |= (column[taxon] >> state & 1) << names[state];
    }
    least = std::min(least, renamed);
  }
  return least;
}

TEST(Patterns, EqualAPlainCountInOrderOfFirstOccurrence) {
  for (const int taxa : {1, 2, 3, 4, 7, 8, 9, 17}) {
    const Alignment alignment = RandomDna(taxa, 3000, taxa);
    std::map<Column, double> counts;
    std::vector<Column> order;
    for (int site = 0; site < alignment.num_sites(); ++site) {
      Column column;
      for (int taxon = 0; taxon < taxa; ++taxon) column.push_back(alignment.At(taxon, site) & 15);
      if (counts[column]++ == 0) order.push_back(column);
    }
    const Patterns patterns = AllPatterns(alignment);
    ASSERT_EQ(patterns.size(), order.size());
    for (int pattern = 0; pattern < patterns.size(); ++pattern) {
      EXPECT_EQ(SetsOf(patterns, pattern), order[pattern]);
      EXPECT_EQ(patterns.weights[pattern], counts[order[pattern]]);
    }
  }
}

TEST(Patterns, FoldingKeepsTheWeightOfEachClassOfRenamings) {
  const Patterns patterns = AllPatterns(RandomDna(4, 2000, 1));
  const Patterns folded = FoldSymmetric(patterns);
  const auto classes = [](const Patterns& some) {
    std::map<Column, double> weights;
    for (int i = 0; i < some.size(); ++i) weights[Canonical(SetsOf(some, i))] += some.weights[i];
    return weights;
  };
  EXPECT_EQ(classes(folded), classes(patterns));
  EXPECT_EQ(FoldSymmetric(AllPatterns(Rows({{"a", "ACGTA"}, {"b", "ACTAC"}}))).weights,
            (std::vector<double>{2, 3}));
}

TEST(Patterns, SitesCountByTheirWeights) {
  const Alignment alignment =
      AlignmentFromSets({"a", "b"}, DnaAlphabet(), {1, 2}, {0, 1, 0, 0, 1, 0}, {2, 0, 0.5}).value();
  EXPECT_EQ(AllPatterns(alignment).weights, std::vector<double>{2.5});
}

TEST(Alphabet, LettersStandForSets) {
  EXPECT_EQ(LetterStates(DnaAlphabet(), 'r'), 0b0101);
  EXPECT_EQ(LetterStates(DnaAlphabet(), 'U'), 0b1000);
  EXPECT_EQ(LetterStates(DnaAlphabet(), 'X'), Alignment::kMissing);
  EXPECT_EQ(LetterStates(DnaAlphabet(), 'E'), 0);
  EXPECT_EQ(LetterStates(ProteinAlphabet(), 'B'), 0b1100);
  EXPECT_EQ(LetterStates(ProteinAlphabet(), 'N'), 0b0100);
  EXPECT_EQ(LetterStates(MorphologyAlphabet(12), 'b'), 1 << 11);
  for (StateSet set = 1; set < 15; ++set) {
    std::string letter;
    AppendStates(DnaAlphabet(), set, letter);
    EXPECT_EQ(LetterStates(DnaAlphabet(), letter[0]), set);
  }
}

TEST(Build, DetectsTheType) {
  const auto type = [](const char* cells) {
    return DetectType(std::vector<TextRow>{{"a", cells}});
  };
  EXPECT_EQ(type("acgunnnnnnnn--"), DataType::kDna);
  EXPECT_EQ(type("ACGTACGTEACGT"), DataType::kDna);
  EXPECT_EQ(type("GYTWTRGRCYAW"), DataType::kDna);
  EXPECT_EQ(type("MKVLAEGTPQ"), DataType::kProtein);
  EXPECT_EQ(type("01?{01}2"), DataType::kMorphology);
}

TEST(Build, MorphologyHasTheStatesUpToTheHighestButNoStrayLetter) {
  EXPECT_EQ(Rows({{"a", "00"}, {"b", "0?"}}).alphabets[0].symbols, "01");
  EXPECT_EQ(Rows({{"a", "0(13)"}, {"b", "0?"}}).alphabets[0].symbols, "0123");
  EXPECT_EQ(Rows({{"a", "0123456789ab"}}).alphabets[0].symbols, "0123456789AB");
  EXPECT_FALSE(AlignmentFromText(std::vector<TextRow>{{"a", "0101O1"}}).ok());
}

TEST(Build, SetsAreChecked) {
  EXPECT_FALSE(AlignmentFromSets({"a", "a"}, DnaAlphabet(), {1}, {0, 0}).ok());
  EXPECT_FALSE(AlignmentFromSets({"a", "b"}, DnaAlphabet(), {1}, {0, 1}).ok());
  EXPECT_FALSE(AlignmentFromSets({"a", "b"}, DnaAlphabet(), {1}, {0, 0, 0}).ok());
  EXPECT_FALSE(AlignmentFromSets({"a", "b"}, DnaAlphabet(), {1}, {0, 0}, {-1}).ok());
  EXPECT_EQ(AlignmentFromSets({"a"}, DnaAlphabet(), {15}, {0})->At(0, 0), Alignment::kMissing);
}

TEST(Edit, JoinsGenesAndFillsWhatTheyLack) {
  const std::vector<Alignment> genes = {Rows({{"a", "ACG"}, {"b", "RT-"}}),
                                        Rows({{"c", "01"}, {"a", "12"}})};
  const Alignment joined = Concatenate(genes).value();
  EXPECT_EQ(joined.taxa, (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_EQ(RowText(joined, 0), "ACG12");
  EXPECT_EQ(RowText(joined, 1), "RT???");
  const Alignment some = SelectSites(SelectTaxa(joined, std::vector{2, 1}), std::vector{4, 2});
  EXPECT_EQ(RowText(some, 0), "1?");
  EXPECT_EQ(TaxaWithoutData(some), std::vector{1});
}

TEST(Labels, MatchExactlyThenBySpacesThenByFirstWord) {
  const std::vector<std::string> taxa = {"Pan paniscus", "Pan troglodytes", "a_b", "a b",
                                         "Gorilla cytb"};
  const TaxonIndex index(taxa);
  EXPECT_EQ(index.Find("a b"), 3);
  EXPECT_EQ(index.Find("a_b"), 2);
  EXPECT_EQ(index.Find("Pan_troglodytes"), 1);
  EXPECT_EQ(index.Find("Gorilla"), 4);
  EXPECT_LT(index.Find("Pan"), 0);
  EXPECT_NE(index.Match("pan panisus").status().message().find("\"Pan paniscus\"?"),
            std::string::npos);
}

TEST(Labels, ACommaInANameDoesNotSplitAList) {
  using Names = std::vector<std::string>;
  const Names taxa = {"a", "Pan, complete genome", "x,y,z"};
  const TaxonIndex index(taxa);
  EXPECT_EQ(index.Split("a, Pan, complete genome ,x,y,z"), taxa);
  EXPECT_EQ(index.Split("x,y,,a,"), (Names{"x", "y", "a"}));
  EXPECT_TRUE(index.Split(" , ").empty());
}

TEST(Message, QuotedTextIsShortAndPrintable) {
  EXPECT_EQ(Quoted("C\xC3\xB4te\x1B\xFF"), "\"C\xC3\xB4te\\x1b\\xff\"");
  EXPECT_LT(Quoted(std::string(5000, 'x')).size(), 120);
}

}  // namespace
}  // namespace coppice
