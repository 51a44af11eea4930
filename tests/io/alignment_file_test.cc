#include "core/io/alignment_file.h"

#include <map>

#include "core/alignment/alphabet.h"
#include "core/io/file.h"
#include "core/io/table.h"
#include "core/io/tree_reader.h"
#include "tests/io/expect.h"

namespace coppice {
namespace {

const std::string kInputs = "tests/inputs/";
using Ints = std::vector<int>;

absl::StatusOr<AlignmentFile> Parse(const std::string& text, const ReadOptions& options = {}) {
  return ParseAlignment(text, "f", options);
}
std::string AsFasta(const std::string& text, const ReadOptions& options = {}) {
  return FastaText(Must(Parse(text, options)).alignment);
}

std::map<std::string, std::vector<StateSet>> Cells(const std::string& name) {
  const Alignment alignment = Must(ReadAlignment(kInputs + name)).alignment;
  std::map<std::string, std::vector<StateSet>> cells;
  for (int taxon = 0; taxon < alignment.num_taxa(); ++taxon) {
    for (int site = 0; site < alignment.num_sites(); ++site) {
      cells[alignment.taxa[taxon]].push_back(alignment.At(taxon, site));
    }
  }
  return cells;
}

TEST(Inputs, EveryVariantHasTheCellsOfItsCleanFile) {
  const std::string table = Must(ReadText(kInputs + "cases.tsv"));
  int compared = 0;
  for (const TableRow& row : Must(ParseTable(table, '\t', "cases"))) {
    const std::string& name = row.cells[0];
    if (name.starts_with("bad-")) {
      EXPECT_TRUE(Refused(ReadAlignment(kInputs + name), name));
    }
    for (const std::string clean : {"morph-poly.nex", "morph.nex", "dna.fasta", "protein.fasta"}) {
      if (!name.starts_with(clean.substr(0, clean.find('.')))) continue;
      EXPECT_EQ(Cells(name), Cells(clean)) << name;
      ++compared;
      break;
    }
  }
  EXPECT_GT(compared, 45);
  EXPECT_EQ(Cells("names-data.nex"), Cells("names.fasta"));
}

TEST(Inputs, MixedDataIsItsTwoHalves) {
  auto expected = Cells("morph.nex");
  for (const auto& [name, dna] : Cells("dna.fasta")) {
    expected[name].insert(expected[name].end(), dna.begin(), dna.end());
  }
  EXPECT_EQ(Cells("mixed.nex"), expected);
}

TEST(Fasta, MessagesNameThePlaceAndTheCause) {
  EXPECT_TRUE(Refused(Parse(">a\nACG\n>b\nACGT\n>c\nACGT"),
                      "f, line 1: \"a\" has 3 sites, but the other 2 sequences have 4"));
  EXPECT_TRUE(Refused(Parse(">a\nACGTACGT\n>b\nACGEACGT"), "line 3: \"b\" has \"E\" at site 4"));
  EXPECT_TRUE(Refused(Parse(">C\xF4te\nACGT"), "UTF-8"));
  EXPECT_TRUE(Refused(Parse(">\nACGT"), "no name"));
  EXPECT_TRUE(Refused(Parse("(a,b,c);"), "looks like a tree"));
  EXPECT_TRUE(Refused(Parse(">" + std::string(3000, 'a') + "\nA"), "limit"));
}

TEST(Fasta, DotsAreWhatTheUserSays) {
  const std::string text = ">a\nACGT\n>b\n.T..\n";
  EXPECT_TRUE(Refused(Parse(text), "--dots"));
  EXPECT_EQ(AsFasta(text, {.dots = Dots::kMatch}), ">a\nACGT\n>b\nATGT\n");
  EXPECT_EQ(AsFasta(text, {.dots = Dots::kGap}), ">a\nACGT\n>b\n?T??\n");
}

TEST(Phylip, ReadsEachLayout) {
  const std::string fasta = ">Homo sap\nACGTAC\n>Pan\nACGTTT\n";
  EXPECT_EQ(AsFasta("2 6\nHomo sap  ACGTAC\nPan       ACG TTT\n"), fasta);
  EXPECT_EQ(AsFasta("2 6\nHomo sap\tACGTAC\nPan\tACGTTT\n"), fasta);
  EXPECT_EQ(AsFasta("2 6 I\nHomo sap  ACG\nPan       ACG\n\nTAC\nTTT\n"), fasta);
  EXPECT_EQ(AsFasta("2 4\nx AC\ny AC\n\nx GT\ny GG\n"), ">x\nACGT\n>y\nACGG\n");
  EXPECT_TRUE(Refused(Parse("3 4\nx ACGT\ny ACG\nz ACGT\n"), "line 3: \"y\" has 3 sites"));
  EXPECT_TRUE(Refused(Parse("2000000000 4\nx ACGT\n"), "limit"));
}

TEST(Phylip, RefusesAFileThatReadsBothWays) {
  const std::string rows = "\nAAA CCC\nGGG TTT\nCCC AAA\nTTT GGG\n";
  EXPECT_TRUE(Refused(Parse("2 9" + rows), "sequential or interleaved"));
  EXPECT_EQ(AsFasta("2 9 S" + rows), ">AAA\nCCCGGGTTT\n>CCC\nAAATTTGGG\n");
}

TEST(Clustal, DropsCountsAndKeepsDuplicatesApart) {
  EXPECT_EQ(
      AsFasta("MUSCLE (3.8) multiple sequence alignment\n\na AC 2\nb A- 1\n  *\n\na G 3\nb G 2\n"),
      ">a\nACG\n>b\nA?G\n");
  EXPECT_TRUE(Refused(Parse("CLUSTAL\n\na AC\na AC\n"), "twice"));
}

std::string Nexus(const std::string& format, const std::string& matrix) {
  return "#NEXUS\nbegin data; dimensions ntax=2 nchar=4;\nformat " + format + ";\nmatrix\n" +
         matrix + ";\nend;\n";
}

TEST(Nexus, ReadsMatricesAsProgramsWriteThem) {
  const std::string fasta = ">a\nACGT\n>b\nACRT\n";
  EXPECT_EQ(AsFasta(Nexus("datatype=rna", "a ACGU b AC{AG}U")), fasta);
  EXPECT_EQ(AsFasta(Nexus("datatype=dna", "a\nAC[x; [y] 'z]\nGT\nb\nAC\nRT")), fasta);
  EXPECT_EQ(AsFasta(Nexus("datatype=dna equate=\"1 = (A G)\"", "a ACGT\nb AC1T")), fasta);
  EXPECT_EQ(AsFasta(Nexus("datatype=dna", "a AC\nb AC\n\na GT\nb RT")), fasta);
  EXPECT_EQ(AsFasta(Nexus("symbols=\"a~c\"", "O'Neil abc(a b)\nb ABC?")),
            ">O'Neil\nabc{ab}\n>b\nabc?\n");
  EXPECT_EQ(AsFasta(Nexus("datatype=dna", "a ACGT\nb ACRT") + Nexus("", "b 0101\na 0011")),
            ">a\nACGT0011\n>b\nACRT0101\n");
}

TEST(Nexus, RefusesWhatItWouldMisread) {
  EXPECT_TRUE(Refused(Parse(Nexus("transpose", "a 0101\nb 0101")), "transpose"));
  EXPECT_TRUE(Refused(Parse(Nexus("datatype=continuous", "a 1234\nb 1234")), "continuous"));
  EXPECT_TRUE(Refused(Parse(Nexus("datatype=mixed(dna:1-3)", "a ACGT\nb ACGT")), "site 4"));
  EXPECT_TRUE(Refused(Parse(Nexus("interleave", "a AC\nb AC\na GT\nB GT")), "line 8: ntax=2"));
  EXPECT_TRUE(Refused(Parse("#NEXUS\nbegin mrbayes; execute x.nex; end;"), "no matrix"));
}

absl::StatusOr<AlignmentFile> WithBlock(const std::string& block, const ReadOptions& options = {}) {
  return Parse(
      "#NEXUS\nbegin data; dimensions ntax=4 nchar=9; matrix\n"
      "Ant 010101010\nBee 010101010\n'Cod fish' 010101010\nx-1 010101010; end;\n" +
          block,
      options);
}

TEST(Blocks, ObeysMrBayes) {
  const Blocks blocks = Must(WithBlock(R"(begin mrbayes;
      charset 1st = 1 - . \ 3; charset rest = 2-9\3 [x] 3-9\3;
      partition p = 2: 1st, REST; partition q = 1: all; set autoclose=yes partition=p;
      exclude 1st 2; include 4; ctype ordered: 5-7; ctype unordered: 6;
      taxset two = bee Cod_fish; delete two x-1; restore 3; outgroup 2; outgroup Ant;
      lset nst=6; lset nucmodel=codon; plot;
      end;)"))
                            .blocks;
  ASSERT_EQ(blocks.set_partition, 0);
  EXPECT_EQ(blocks.partitions[0].parts[1].name, "rest");
  EXPECT_EQ(blocks.partitions[0].parts[1].sites, (Ints{1, 2, 4, 5, 7, 8}));
  EXPECT_EQ(blocks.excluded, (Ints{0, 1, 6}));
  EXPECT_EQ(blocks.ordered, (Ints{4, 6}));
  EXPECT_EQ(blocks.deleted, (Ints{1, 3}));
  EXPECT_EQ(blocks.outgroup, Ints{0});
  ASSERT_EQ(blocks.unused.size(), 5);
  EXPECT_EQ(blocks.unused[2].command, "lset nst=6");
  EXPECT_EQ(blocks.unused[2].advice, "use --model");
  EXPECT_EQ(blocks.unused[2].line, 12);
  EXPECT_EQ(blocks.unused[3].advice, "coppice has no codon models");
}

TEST(Blocks, ObeysOnlyWhatAStarPutsInForce) {
  const Blocks blocks = Must(WithBlock(R"(begin assumptions;
      options deftype=ord; typeset * t = unord: 1-7; exset spare = 1; exset * e (vector) = 000000011;
      charpartition * genes = left: 1-2, 5, right: 3 4 6-9; end;
      begin mesquite; exclude 1; end;)"))
                            .blocks;
  EXPECT_EQ(blocks.ordered, (Ints{7, 8}));
  EXPECT_EQ(blocks.excluded, (Ints{7, 8}));
  EXPECT_EQ(blocks.partitions[blocks.set_partition].parts[0].sites, (Ints{0, 1, 4}));
  EXPECT_EQ(blocks.unused.size(), 2);
}

TEST(Blocks, APartMayBeABareColon) {
  const Blocks blocks = Must(WithBlock("begin sets; charpartition p = a: 1-9, :; end;")).blocks;
  ASSERT_EQ(blocks.partitions.size(), 1);
  EXPECT_EQ(blocks.partitions[0].parts[0].sites.size(), 9);
}

TEST(Blocks, AFaultyDefinitionMattersOnlyIfItIsUsed) {
  const std::string block = "begin mrbayes; charset far = 5-12;";
  EXPECT_EQ(Must(WithBlock(block)).blocks.unused.size(), 1);
  EXPECT_TRUE(Refused(WithBlock(block + "exclude far;"), "site 12 is past the end"));
  EXPECT_TRUE(Refused(WithBlock("begin paup; outgroup Beee;"), "Did you mean \"Bee\""));
  EXPECT_TRUE(WithBlock(block + "exclude far;", {.ignore_blocks = true}).ok());
}

TEST(Blocks, ReadsTipDatesAndAges) {
  const auto dates = [](const std::string& block) {
    const AlignmentFile file = Must(WithBlock(block));
    return Must(ResolveDates(file.blocks.dates, file.alignment.taxa));
  };
  EXPECT_EQ(
      dates("begin calibration; options scale=years;"
            "tipcalibration 94 = 1994:Ant x-1, 86 = 1986.5:Bee 'Cod fish'; end;"),
      (std::vector<DateRange>{{1994, 1994}, {1986.5, 1986.5}, {1986.5, 1986.5}, {1994, 1994}}));
  const std::string fossils = "begin mrbayes; calibrate Ant=fixed(3) Bee = unif(5, 8);";
  EXPECT_EQ(dates(fossils + "prset nodeagepr=calibrated;"),
            (std::vector<DateRange>{{3, 3}, {5, 8}, {0, 0}, {0, 0}}));
  EXPECT_TRUE(Must(WithBlock(fossils)).blocks.dates.entries.empty());
}

TEST(Sites, TextReadsBack) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Ints sites;
    for (int site = 0; site < 40; ++site) {
      if (site % 3 == 0 ? Mix(seed) % 2 : Mix(seed * 64 + site) % 8 < seed % 8)
        sites.push_back(site);
    }
    EXPECT_EQ(Must(ParseSites(SitesText(sites), 40)), sites);
  }
  EXPECT_EQ(SitesText(Ints{0, 1, 2, 8, 11, 14, 17}), "1-3 9-18\\3");
  EXPECT_TRUE(Refused(ParseSites("0-3", 9), "count from 1"));
  EXPECT_TRUE(Refused(ParseSites("5-3", 9), "backwards"));
  EXPECT_TRUE(Refused(ParseSites("1-9\\0", 9), "neither"));
}

TEST(Partition, ReadsRaxmlAndIqtreeFiles) {
  const SitePartition raxml =
      Must(ParsePartition("# genes\nDNA, a b = 1-3, 7\nGTR{1,2,1,1,2}+G, c = 4-6 8-.\n", "f", 9));
  EXPECT_EQ(raxml.parts[0].name, "a b");
  EXPECT_EQ(raxml.parts[0].model, "");
  EXPECT_EQ(raxml.parts[1].model, "GTR{1,2,1,1,2}+G");
  EXPECT_EQ(raxml.parts[1].sites, (Ints{3, 4, 5, 7, 8}));
  const SitePartition iqtree = Must(ParsePartition(
      "#nexus\nbegin sets; charset a = 1-3; charset b = 4-9; charpartition m = HKY+G:a, JC:b; end;",
      "f", 9));
  EXPECT_EQ(iqtree.parts[1].name, "b");
  EXPECT_EQ(iqtree.parts[1].model, "JC");
}

TEST(Partition, EachSiteThatCountsIsInOnePart) {
  const auto read = [](const std::string& name) {
    return ParsePartition(Must(ReadText(kInputs + name)), name, 60);
  };
  const auto check = [&](const std::string& name, const Ints& excluded = {}) {
    return CheckPartition(Must(read(name)), 60, excluded);
  };
  EXPECT_TRUE(check("part-codon.txt").ok());
  EXPECT_TRUE(check("part-spare-charset.nex").ok());
  EXPECT_TRUE(Refused(check("part-overlap.txt"), "site 31"));
  EXPECT_TRUE(Refused(check("part-hole.txt"), "26-30"));
  EXPECT_TRUE(check("part-hole.txt", {25, 26, 27, 28, 29}).ok());
  EXPECT_TRUE(Refused(read("part-beyond.txt"), "line 2: site 66"));
}

}  // namespace
}  // namespace coppice
