#include <cmath>

#include "tests/cli/program.h"

namespace coppice {
namespace {

class RunTest : public ProgramTest {
 protected:
  static Outcome Sample(const std::string& words) {
    Outcome outcome = Coppice("run --seed 1 --force --out run " + words);
    EXPECT_EQ(outcome.status, 0) << words << "\n" << outcome.err << outcome.out;
    return outcome;
  }
  static double Parameter(const std::string& name, const std::string& column = "mean") {
    return std::stod(Cell("run/parameters.tsv", name, column));
  }
  static void ExpectMean(const std::string& name, double mean) {
    EXPECT_NEAR(Parameter(name), mean, 4.5 * Parameter(name, "mcse")) << name;
  }
  static double Probability(const std::string& clade) {
    return std::stod(Cell("run/clades.tsv", clade, "probability"));
  }
  // The dates of virus-dates.tsv, each put through a function of its row and value.
  static void WriteDates(const std::string& path, auto&& date) {
    const std::vector<std::string> lines = Split(Read("virus-dates.tsv"), '\n');
    std::string text;
    for (size_t i = 1; i < lines.size(); ++i) {
      const std::vector<std::string> cells = Split(lines[i], '\t');
      text += cells[0] + "\t" + date(i, std::stod(cells[1])) + "\n";
    }
    Write(path, text);
  }
};

TEST_F(RunTest, TheSmallestDataConverge) {
  Write("two.fasta", ">a\nACGTACGTAA\n>b\nACGTACGTCC\n");
  Write("three.fasta", ">a\nACGTACGTAA\n>b\nACGTACGTCC\n>c\nACGAACGTCC\n");
  Write("one-site.fasta", ">a\nA\n>b\nA\n>c\nC\n>d\nC\n");
  for (const std::string data :
       {"two.fasta", "three.fasta", "one-site.fasta", "inputs/identical.fasta",
        "inputs/no-signal.fasta", "inputs/all-gap-taxon.fasta"}) {
    for (const char* prior : {"uniform", "rooted-uniform", "coalescent", "birth-death"}) {
      Sample(data + " --ess 100 --prior " + prior);
      EXPECT_TRUE(Has(Read("run/consensus.tre"), "tree "));
    }
  }
}

TEST_F(RunTest, TwoTaxaHaveOneBranch) {
  // With one differing site the density of t is proportional to exp(-t) (1 - exp(-2t)).
  Write("two.fasta", ">a\n0\n>b\n1\n");
  Sample("two.fasta -m JC2 --param 'branch=exp(1)' --ess 4000");
  ExpectMean("tree_length", 4.0 / 3);
  const std::vector<std::string> last =
      Split(Succeeds("evidence two.fasta -m JC2 --param 'branch=exp(1)' --seed 1"), '\t');
  EXPECT_NEAR(std::stod(last[0]), std::log(1.0 / 6), 4.5 * std::stod(last[1]));
}

TEST_F(RunTest, PriorOnlyGivesThePriors) {
  Sample(
      "lizards.fasta --prior-only --ess 2000 -m K80+I --param 'kappa=gamma(6,2)' --param "
      "'pinv=beta(1,3)' "
      "--param 'branch=exp(10)' --clade pair=Dune,Island");
  ExpectMean("kappa", 3);
  ExpectMean("pinv", 0.25);
  ExpectMean("tree_length", 1.3);
  EXPECT_NEAR(Probability("pair"), 1.0 / 11, 0.03);
}

TEST_F(RunTest, RelativeRatesAverageToOne) {
  Sample("lizards.nex --ess 100");
  EXPECT_NEAR(40 * Parameter("part_rates.scales") + 300 * Parameter("part_rates.gene"), 340, 1e-3);
}

TEST_F(RunTest, ConstraintsHoldAgainstTheData) {
  const std::string odd = "lizards.fasta -m JC --ess 100 --clade odd=Dune,Summit ";
  Sample(odd);
  EXPECT_EQ(Probability("odd"), 0);
  Write("star.nwk", "(Dune,Shore,Marsh,Ridge,Scree,Summit,Forest,Island);");
  Write("groups.nwk", "((Dune,Summit),Shore,Marsh,Ridge,Scree,Forest,Island);");
  Write("whole.nwk", "((((Dune,Summit),Shore),Marsh),(Ridge,Scree),(Forest,Island));");
  for (const char* prior : {"uniform", "rooted-uniform", "yule"}) {
    for (const char* way : {"--constrain odd", "--constrain odd -t star.nwk", "-g groups.nwk",
                            "--fixed-topology whole.nwk -o Island"}) {
      Sample(odd + way + " --prior " + prior);
      EXPECT_EQ(Probability("odd"), 1) << prior << way;
    }
    EXPECT_EQ(Split(Read("run/topologies.tsv"), '\n').size(), 2);
  }
  Sample(
      "lizards.fasta -m JC --ess 100 --prior yule -o Dune --clade "
      "rest=Shore,Marsh,Ridge,Scree,Summit,Forest,Island");
  EXPECT_EQ(Probability("rest"), 1);
}

TEST_F(RunTest, StartTreesAreRepairedWithANotice) {
  for (const char* tree : {"polytomy", "zero-inner", "zero-cherry", "no-lengths"}) {
    for (const char* prior : {"uniform", "kingman"}) {
      const Outcome outcome = Sample(std::string("inputs/dna.fasta -m JC --ess 100 -t inputs/") +
                                     tree + ".nwk --prior " + prior);
      EXPECT_TRUE(Has(outcome.err, "repaired")) << tree;
    }
  }
}

TEST_F(RunTest, EveryTreePriorRuns) {
  for (const char* prior : {"coalescent --clock lognormal", "growth", "skyline"}) {
    Sample(std::string("virus.fasta --dates names -m 'HKY{4}+FQ' --ess 100 --prior ") + prior);
    // The data were simulated at this rate.
    EXPECT_LT(Parameter("rate", "hpd_low"), 0.003);
    EXPECT_GT(Parameter("rate", "hpd_high"), 0.003);
    EXPECT_NEAR(Parameter("root_age") + Parameter("root_date"), 2020, 1e-3);
    EXPECT_EQ(Cell("run/summary.tsv", "date_signal", "value"), "true");
  }
  Sample("lizards.fasta -m JC --ess 100 --prior polytomy --polytomy-weights classes");
  EXPECT_LT(Parameter("inner_nodes"), 6);
}

TEST_F(RunTest, TheUnitOfTimeChangesNothingElse) {
  const std::string run = "virus.fasta -m JC --prior growth --ess 400 ";
  WriteDates("days.tsv", [](size_t, double year) { return std::to_string((2020 - year) * 365); });
  Sample(run + "--ages days.tsv");
  std::map<std::string, std::pair<double, double>> in_days;
  const std::map<std::string, double> years_per_day = {
      {"rate", 365}, {"growth_rate", 365}, {"root_age", 1 / 365.0}, {"log_likelihood", 1}};
  for (const auto& [name, factor] : years_per_day)
    in_days[name] = {factor * Parameter(name), factor * Parameter(name, "mcse")};
  Sample(run + "--dates names");
  for (const auto& [name, value] : in_days) {
    EXPECT_NEAR(Parameter(name), value.first,
                4.5 * std::hypot(value.second, Parameter(name, "mcse")))
        << name;
  }
}

TEST_F(RunTest, RangesAndCalibrationsBoundTheirAges) {
  WriteDates("ranges.tsv", [](size_t row, double year) {
    return row == 8 ? "2013-XX-XX" : row == 10 ? "NA" : std::to_string(year);
  });
  Sample(
      "virus.fasta -m JC --ess 100 --dates ranges.tsv --calibrate 'v10_2010=uniform(9,12)' "
      "--calibrate 'root=30+exp(1)'");
  EXPECT_GE(Parameter("age.v08_2013", "hpd_low"), 6);
  EXPECT_LE(Parameter("age.v08_2013", "hpd_high"), 7);
  EXPECT_GT(Parameter("age.v08_2013", "sd"), 0.2);
  EXPECT_GE(Parameter("age.v10_2010", "hpd_low"), 9);
  EXPECT_GE(Parameter("root_age", "hpd_low"), 30);
}

TEST_F(RunTest, DatesWithoutSignalAreCalledOut) {
  // The lizards were all simulated at one time.
  Write("dates.tsv",
        "Dune\t2001\nShore\t2005\nMarsh\t2003\nRidge\t2002\nScree\t2009\nSummit\t2004\nForest\t2010"
        "\nIsland\t2006\n");
  const Outcome outcome = Sample("lizards.fasta -m JC --ess 200 --dates dates.tsv");
  EXPECT_TRUE(Has(outcome.out, "no signal")) << outcome.out;
  EXPECT_EQ(Cell("run/summary.tsv", "date_signal", "value"), "false");
  EXPECT_TRUE(Has(Read("run/methods.txt"), "no signal"));
}

TEST_F(RunTest, AwkwardNamesSurviveEveryFile) {
  const std::vector<std::string> names = {"=SUM(A1)",   "O'Brien's \"frog\"", "a,b;c:(d)[e]",
                                          "Grüne Ähre", "under_score",        "2",
                                          "-x",         "tab\there"};
  const std::vector<std::string> lines = Split(Read("lizards.fasta"), '\n');
  std::string fasta;
  for (size_t i = 0; i < names.size(); ++i)
    fasta += ">" + names[i] + "\n" + lines[2 * i + 1] + "\n";
  Write("names.fasta", fasta);
  Sample(
      "names.fasta -m JC --ess 100 -o '=SUM(A1)' --clade '@pair=a,b;c:(d)[e]' --prior coalescent "
      "--calibrate '=SUM(A1)=uniform(0,1)'");
  for (const std::string file : {"run1.trees", "consensus.tre", "mcc.tre"})
    Succeeds("loglik names.fasta -m JC -t run/" + file);
  for (const auto& [file, text] : Files("run")) {
    if (!file.ends_with(".tsv") && !file.ends_with(".log")) continue;
    for (const char* formula : {"\n=", "\t=", "\n@", "\t@", "\t\"=", "\n\"=", "\t-x", "\n-x"})
      EXPECT_FALSE(Has(text, formula)) << file;
  }
  EXPECT_EQ(Cell("run/summary.tsv", "outgroup", "value"), "\"'=SUM(A1)\"");
  EXPECT_EQ(Probability("\"'@pair\""), 1);
}

TEST_F(RunTest, SummariesJudgeTheDrawsThatTheyUse) {
  Succeeds("run lizards.fasta -m JC --seed 1 --out whole");
  EXPECT_TRUE(Has(Coppice("summarize whole").err, "Converged"));
  EXPECT_TRUE(Has(Coppice("summarize whole --burnin 0.95").err, "Not converged"));
  EXPECT_EQ(Coppice("run lizards.fasta --seed 1 --max-seconds 1e-9 --out early").status, 3);
  EXPECT_TRUE(Has(Coppice("summarize early/run1.trees").err, "stopped during warm-up"));
}

TEST_F(RunTest, EvidenceTakesMoreRuns) {
  const std::string evidence = "evidence lizards.fasta -m JC --seed 1 --error 0.05";
  const std::string usual = Succeeds(evidence), more = Succeeds(evidence + " --runs 12");
  EXPECT_EQ(Succeeds(evidence + " --runs 2"), usual);
  EXPECT_NE(more, usual);
  EXPECT_NEAR(std::stod(more), std::stod(usual), 0.25);
}

TEST_F(RunTest, EvidenceComparesModels) {
  // Under K80 with kappa fixed at 1 the two models are the same.
  const std::vector<std::string> lines =
      Split(Succeeds("evidence lizards.fasta -m JC -m K80 --param kappa=1 -m F81 --seed 1"), '\n');
  ASSERT_EQ(lines.size(), 6);
  const std::vector<std::string> jc = Split(lines[1], '\t'), k80 = Split(lines[2], '\t'),
                                 f81 = Split(lines[3], '\t');
  EXPECT_NEAR(std::stod(jc[1]), std::stod(k80[1]),
              4.5 * std::hypot(std::stod(jc[2]), std::stod(k80[2])));
  EXPECT_NEAR(std::stod(jc[3]), std::stod(jc[1]) - std::stod(f81[1]), 2e-4);
  EXPECT_EQ(lines[5], f81[1] + "\t" + f81[2]);
  EXPECT_EQ(Succeeds("evidence lizards.fasta -m F81 --seed 1"), lines[5] + "\n");
  Refuses("evidence lizards.fasta -m JC -m JC+ASC", {"cannot be compared"});
  Refuses("evidence lizards.fasta -m JC -m F81 --param kappa=1", {"kappa"});
}

}  // namespace
}  // namespace coppice
