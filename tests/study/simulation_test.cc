#include "core/analysis/simulation.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/analysis/study.h"
#include "core/io/alignment_file.h"
#include "core/io/file.h"
#include "tests/study/helpers.h"

namespace coppice {
namespace {

Spec Asking(const Settings& changes) {
  return MakeSpec(SimulateOptions(), {{"taxa", "6"}, {"sites", "300"}, {"seed", "1"}}, changes);
}

TEST(Simulate, TwoTipsDifferAsJukesAndCantorSay) {
  const auto simulation = Simulate(
      Asking({{"taxa", "2"}, {"sites", "100000"}, {"prior", "kingman"}, {"param", "rate=0.2"}}),
      {});
  ASSERT_TRUE(simulation.ok()) << simulation.status();
  int differences = 0;
  for (int site = 0; site < 100000; ++site) {
    differences += simulation->alignment.At(0, site) != simulation->alignment.At(1, site) ? 1 : 0;
  }
  const double distance = 0.2 * simulation->tree.tree.TotalLength();
  EXPECT_NEAR(differences / 1e5, 0.75 * (1 - std::exp(-4 * distance / 3)), 0.006);
}

TEST(Simulate, TheWrittenTreeGivesTheSameSitesAgain) {
  const Settings model = {{"model", "HKY+G"},
                          {"param", "kappa=3"},
                          {"param", "alpha=0.4"},
                          {"param", "freqs=.1,.2,.3,.4"}};
  Settings drawing = model, given = model;
  drawing.insert(drawing.end(), {{"out", TempPath("drawn")},
                                 {"prior", "growth"},
                                 {"param", "growth_rate=1"},
                                 {"tip-ages", "0,1,2,0,.5,0"}});
  given.insert(given.end(), {{"taxa", ""}, {"tree", TempPath("drawn/tree.nwk")}});
  ASSERT_TRUE(SimulateToFolder(Asking(drawing), {}).ok());
  const std::string written = *ReadFile(TempPath("drawn/alignment.fasta"));
  const Alignment again = Simulate(Asking(given), {})->alignment;
  const std::string text = FastaText(again);
  for (const std::string& taxon : again.taxa) {
    EXPECT_NE(written.find(text.substr(text.find(">" + taxon), 304)), std::string::npos) << taxon;
  }
  EXPECT_NE(ReadFile(TempPath("drawn/ages.tsv"))->find("t5\t0.5\n"), std::string::npos);
  EXPECT_NE(ReadFile(TempPath("drawn/summary.tsv"))->find("HKY{3}+F{0.1,0.2,0.3,0.4}+G4{0.4}"),
            std::string::npos);
  ExpectRefusal(SimulateToFolder(Asking(drawing), {}), "--force");
}

TEST(Simulate, RelaxedRatesHaveMeanOne) {
  const Tree tree = SimulateTree(Asking({{"taxa", "5000"},
                                         {"prior", "yule"},
                                         {"clock", "lognormal"},
                                         {"param", "rate_sd=0.5"}}))
                        ->tree;
  double mean = 0, squares = 0;
  for (const double rate : tree.rate) {
    mean += rate / tree.num_nodes();
    squares += rate * rate / tree.num_nodes();
  }
  EXPECT_NEAR(mean, 1, 0.02);
  EXPECT_NEAR(squares, std::exp(0.25), 0.06);
}

TEST(Simulate, GrownTreesAreThoseOfAStudy) {
  const Study study = *Study::Plan(MakeSpec(StudyOptions(), {{"seed", "1"}}));
  for (const auto kind : {TreePrior::Kind::kKingman, TreePrior::Kind::kUniform}) {
    const auto grown =
        *GrowTrees(Asking({{"prior", std::string(TreePrior{kind}.name())}}), {4, 13}, {});
    EXPECT_EQ(grown[0].tree.tree, *study.TrueTree({kind, 4}));
    EXPECT_EQ(grown[1].tree.tree, *study.TrueTree({kind, 13}));
    EXPECT_EQ(grown[1].alignment.num_sites(), 300);
  }
}

TEST(Simulate, NamesTheFault) {
  for (const auto& [changes, words] : std::vector<std::pair<Settings, std::string>>{
           {{{"taxa", ""}}, "--taxa"},
           {{{"taxa", "1"}}, "from 2"},
           {{{"sites", "2e9"}}, "limit"},
           {{{"model", "GTR"}}, "no value for rates"},
           {{{"model", "MK"}}, "MK{3}"},
           {{{"model", "Q{-1,1,0;0,-1,1;1,0,-1}"}}, "needs a root"},
           {{{"param", "rate"}}, "NAME=VALUE"},
           {{{"param", "rate=-1"}}, "above 0"},
           {{{"param", "rate=exp(1)"}}, "needs a value"},
           {{{"param", "rate=1"}, {"param", "rate=2"}}, "twice"},
           {{{"param", "kappa=2"}}, "kappa"},
           {{{"prior", "birth-death"}}, "turnover"},
           {{{"prior", "moran"}}, "no tree prior"},
           {{{"tip-ages", "0,1,0,0,0,0"}}, "one age"},
           {{{"clock", "lognormal"}}, "rate_sd"}}) {
    ExpectRefusal(Simulate(Asking(changes), {}).status(), words);
  }
}

}  // namespace
}  // namespace coppice
