#include <algorithm>
#include <filesystem>

#include "tests/cli/program.h"

namespace coppice {
namespace {

class OptionsTest : public ProgramTest {
 protected:
  // The dry run, with single spaces.
  static std::string Resolved(const std::string& words) {
    std::string text = Succeeds("run --dry-run " + words);
    const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
    text.erase(std::unique(text.begin(), text.end(), both_spaces), text.end());
    return text;
  }
  static void Resolves(const std::string& words, const std::vector<std::string>& pieces) {
    const std::string text = Resolved(words);
    for (const std::string& piece : pieces)
      EXPECT_TRUE(Has(text, piece)) << words << "\nlacks " << piece << ":\n" << text;
  }
  static void RunRefuses(const std::string& options, const std::vector<std::string>& pieces) {
    Refuses("run lizards.fasta " + options, pieces);
    EXPECT_FALSE(std::filesystem::exists("lizards.coppice")) << options;
  }
};

TEST_F(OptionsTest, HelpAndVersion) {
  EXPECT_TRUE(Has(Succeeds("--help"), "coppice run ALIGNMENT"));
  EXPECT_TRUE(Has(Succeeds("run --help"), "--max-seconds"));
  EXPECT_EQ(Succeeds("help run"), Succeeds("run -h"));
  EXPECT_TRUE(Has(Coppice("--version", "export COPPICE_SIMD=scalar").out, "scalar"));
  EXPECT_EQ(Coppice("--version", "export COPPICE_SIMD=fast").status, 2);
  Refuses("", {"command"});
  Refuses("walk", {"walk"});
  Refuses("run", {"ALIGNMENT"});
  Refuses("run absent.fasta", {"absent.fasta"});
}

TEST_F(OptionsTest, BadValuesAreNamed) {
  RunRefuses("--speed 3", {"--speed"});
  RunRefuses("virus.fasta", {"virus.fasta"});
  RunRefuses("--ess", {"--ess"});
  for (const std::string value : {"0", "-5", "nan", "inf", "many", "''"})
    RunRefuses("--ess " + value, {"--ess"});
  RunRefuses("--seed 1.5", {"--seed", "1.5"});
  RunRefuses("--seed 1 --seed 2", {"twice"});
  RunRefuses("--threads 0", {"--threads"});
  RunRefuses("--runs 1", {"--runs"});
  RunRefuses("--prior coalescence", {"coalescence", "birth-death"});
  RunRefuses("--ess 1e15", {"memory"});
}

TEST_F(OptionsTest, BadModelsAreNamed) {
  RunRefuses("-m HKZ", {"HKZ"});
  RunRefuses("-m LG", {"LG", "DNA"});
  RunRefuses("-m JC -m HKY", {"both"});
  RunRefuses("-m gene=JC", {"gene"});
  RunRefuses("-m GTR{1,2,3,4,5}+G4", {"quotes", "GTR{1,2,3,4,5}+G4"});
  RunRefuses("--model=HKY+F{.3,.2,.2,.3}", {"quotes"});
  RunRefuses("-m 'Q{-1,1,0,0;0,-1,1,0;0,0,-1,1;1,0,0,-1}'", {"reversible", "rooted-uniform"});
  RunRefuses("--ordered 3", {"Site 3", "DNA"});
  Refuses("run inputs/morph.nex -m JC2", {"states"});
}

TEST_F(OptionsTest, BadParametersAreNamed) {
  RunRefuses("--param kappa", {"NAME=VALUE"});
  RunRefuses("--param kappa=2", {"kappa", "alpha"});
  RunRefuses("--param pop_size=2", {"pop_size"});
  RunRefuses("--param alpha=-1", {"alpha"});
  RunRefuses("--param alpha=1 --param alpha=2", {"twice"});
  RunRefuses("--param rate=0", {"rate", "above 0"});
  RunRefuses("--param 'alpha=exp(-1)'", {"alpha"});
  RunRefuses("--param 'alpha=uniform(-2,-1)'", {"alpha", "above 0"});
  RunRefuses("--param 'alpha=dirichlet(1,1)'", {"one number"});
  RunRefuses("--param 'freqs=dirichlet(1,1)'", {"4 components"});
  RunRefuses("-m JC+I --param 'pinv=exp(1)'", {"between 0 and 1"});
  RunRefuses("--prior kingman --param 'branch=exp(1)'", {"branch"});
  RunRefuses("--prior birth-death --param 'sampling_fraction=beta(1,1)'", {"sampling_fraction"});
  RunRefuses("-p codon --param part_rates=1,2", {"pos1, pos2 and pos3"});
}

TEST_F(OptionsTest, DefaultsFollowTheData) {
  Resolves("lizards.fasta", {"model GTR+G4", "tree_prior uniform", "gammadir(1,0.1,1,1)",
                             "exp(1) [median 0.693, 95% interval 0.0253 to 3.69]"});
  Resolves("inputs/protein.fasta", {"model LG+G4"});
  Resolves("inputs/morph.nex", {"model MK+ASC+G4"});
  Resolves("inputs/ambiguous-heavy.fasta", {"data_type DNA"});
  Resolves("virus.fasta --dates virus-dates.tsv",
           {"tree_prior coalescent", "clock strict", "oldest_tip_date 2001 [v16_2001]",
            "newest_tip_date 2020 [v01_2020]"});
  Resolves("lizards.fasta --calibrate 'root=302+exp(mean=94)'", {"birth-death", "median 367"});
  Resolves("lizards.fasta --prior yule", {"fixed.rate 1", "substitutions per site"});
  EXPECT_FALSE(std::filesystem::exists("lizards.coppice"));
}

TEST_F(OptionsTest, APartsOwnSettingComesFirst) {
  Resolves(
      "lizards.fasta -p codon -m HKY+G4 -m pos2=JC --param pos3.alpha=2 --param 'alpha=exp(4)'",
      {"model.pos1 HKY+G4 [200 sites", "model.pos2 JC [", "model.pos3 HKY+G4{2}",
       "prior.pos1.alpha exp(4)"});
  Write("parts.txt", "K80, left = 1-100\nDNA, right = 101-600\n");
  Resolves("lizards.fasta -p parts.txt", {"model.left K80", "model.right GTR+G4"});
  Resolves("lizards.fasta -p parts.txt -m JC", {"model.left JC"});
  RunRefuses("-p absent.txt", {"absent.txt"});
}

TEST_F(OptionsTest, BlocksAreObeyedOrListed) {
  Resolves("lizards.nex", {"model.scales MK+ASC+G4", "model.gene GTR+G4", "outgroup Island"});
  EXPECT_TRUE(Has(Coppice("run lizards.nex --dry-run").err, "lset"));
  Resolves("lizards.nex", {"33 with 2 states and 7 with 3 states", "prior.scales.alpha"});
  Resolves("lizards.nex --delete mountain --exclude scales",
           {"taxa 5", "sites 300", "model GTR+G4"});
  Resolves("lizards.nex --constrain mountain", {"constraint.mountain Ridge, Scree, Summit"});
  Resolves("lizards.nex --ignore-blocks", {"model.morph", "model.dna"});
  EXPECT_FALSE(Has(Resolved("lizards.nex --ignore-blocks"), "outgroup"));
  EXPECT_FALSE(Has(Resolved("lizards.nex --outgroup none"), "outgroup"));
}

TEST_F(OptionsTest, BadTaxaAndSitesAreNamed) {
  RunRefuses("--outgroup Iland", {"--outgroup", "Iland", "Island"});
  RunRefuses("--delete Dune,Shore,Marsh,Ridge,Scree,Summit,Forest", {"2 taxa"});
  RunRefuses("--delete Island -o Island", {"--outgroup"});
  RunRefuses("--exclude 590-601", {"--exclude", "601"});
  RunRefuses("--exclude 1-600", {"Every site"});
  RunRefuses("--clade Dune,Shore", {"NAME="});
  RunRefuses("--constrain coast", {"coast", "--clade"});
}

TEST_F(OptionsTest, ConstraintsMustBeCompatible) {
  const std::string two = "--constrain a,b --clade a=Dune,Shore,Marsh,Ridge,Scree --clade b=";
  RunRefuses(two + "Scree,Summit", {"\"a\"", "\"b\""});
  // Together these hold every taxon, so they are compatible as splits but not as clades.
  Resolved("lizards.fasta " + two + "Ridge,Scree,Summit,Forest,Island");
  RunRefuses(two + "Ridge,Scree,Summit,Forest,Island --prior yule", {"\"a\"", "\"b\""});
  const std::string odd = "--clade odd=Dune,Island --constrain odd ";
  RunRefuses(odd + "--prior yule -o Island", {"odd", "ingroup"});
  RunRefuses(odd + "-g lizards.nwk", {"odd", "constraint tree"});
  RunRefuses(odd + "-t lizards.nwk", {"odd", "--start-tree"});
}

TEST_F(OptionsTest, GivenTreesAreChecked) {
  RunRefuses("--fixed-topology lizards.nwk --prior yule", {"unrooted", "--outgroup"});
  RunRefuses("--fixed-topology lizards.nwk -t lizards.nwk", {"--start-tree"});
  Refuses("run inputs/dna.fasta --fixed-topology inputs/polytomy.nwk",
          {"polytomy", "--constraint-tree"});
  Refuses("run inputs/dna.fasta -t inputs/bad-tree-minus.nwk", {"negative", "Platypus"});
  Refuses("run inputs/dna.fasta -t inputs/bad-tree-fewer.nwk", {"Zebrafish"});
}

TEST_F(OptionsTest, ImpossibleTimesAreRefused) {
  const std::string dated = "run virus.fasta --dates names ";
  Refuses(dated + "--prior yule", {"same age"});
  Refuses(dated + "--prior uniform", {"no clock"});
  Refuses(dated + "--calibrate 'root=uniform(5,10)'", {"root", "at most 10"});
  Refuses(dated + "--ages virus-dates.tsv", {"one way"});
  Refuses(dated + "--prior skyline --skyline-groups 16", {"15 mergers"});
  RunRefuses("--dates virus-dates.tsv", {"v01_2020"});
  RunRefuses("--date-offset 1900", {"--dates"});
  RunRefuses("--calibrate root=10", {"uniform"});
  RunRefuses("--calibrate 'coast=exp(1)'", {"coast", "--clade"});
  RunRefuses("--calibrate 'root=exp(1)' --calibrate 'root=exp(2)'", {"same node"});
  RunRefuses("--clade a=Dune,Shore --calibrate 'a=20+exp(1)' --calibrate 'root=uniform(5,10)'",
             {"root", "\"a\"", "at least 20"});
}

TEST_F(OptionsTest, AYearIsNoAge) {
  const std::string run = "run virus.fasta --dates names --dry-run --calibrate ";
  Refuses(run + "'root=normal(1995,2)'", {"year 1995 is the age 25"});
  Succeeds(run + "'root=normal(25,2)'");
  Succeeds(run + "'root=exp(mean=2500)'");
}

TEST_F(OptionsTest, AReversedSequenceIsCalledOut) {
  std::string fasta = Read("lizards.fasta"),
              last = fasta.substr(fasta.find('\n', fasta.rfind('>')));
  EXPECT_FALSE(Has(Succeeds("check lizards.fasta"), "by chance"));
  std::ranges::reverse(last);
  Write("stray.fasta", fasta + ">Backwards\n" + last);
  EXPECT_TRUE(Has(Succeeds("check stray.fasta"), "by chance: \"Backwards\"."));
  EXPECT_TRUE(Has(Coppice("run stray.fasta --dry-run").err, "Backwards"));
}

TEST_F(OptionsTest, CheckNamesWhatIsOdd) {
  EXPECT_TRUE(Has(Succeeds("check lizards.fasta"), "Nothing odd"));
  Write("odd.fasta", ">a\nACGT-A\n>b\nACGT-A\n>c\nTCGA-C\n>d\nTCGA-G\n>e\n-----A\n>f\n------\n");
  const std::string report = Succeeds("check odd.fasta");
  for (const char* piece : {"informative sites     2", "constant sites        3", "without data: 5",
                            "No data: \"f\"", "missing: \"e\"", "all kept: \"a\" and \"b\""}) {
    EXPECT_TRUE(Has(report, piece)) << piece << "\n" << report;
  }
}

}  // namespace
}  // namespace coppice
