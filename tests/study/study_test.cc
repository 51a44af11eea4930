#include "core/analysis/study.h"

#include <gtest/gtest.h>

#include <filesystem>

#include "core/analysis/study_file.h"
#include "core/base/status.h"
#include "core/io/alignment_file.h"
#include "core/io/file.h"
#include "tests/study/helpers.h"

namespace coppice {
namespace {

absl::StatusOr<Study> Plan(const Settings& changes) {
  return Study::Plan(MakeSpec(
      StudyOptions(),
      {{"taxa", "4,6"}, {"sites", "10,300"}, {"rates", "0.1"}, {"replicates", "2"}, {"seed", "5"}},
      changes));
}

absl::StatusOr<std::string> Csv(const Settings& changes, const Hooks& hooks = {}) {
  ASSIGN_OR_RETURN(const Study study, Plan(changes));
  ASSIGN_OR_RETURN(const auto rows, study.Run(study.ShardCells(), hooks));
  return study.Csv(rows);
}

TEST(Study, TheDefaultIsThePapersGrid) {
  const Study study = *Study::Plan(Spec(StudyOptions()));
  EXPECT_EQ(study.size(), 30000);
  EXPECT_EQ(study.Cell(0).Name(), "kingman-n4-mu0.0125-k1-r1");
  EXPECT_EQ(study.Cell(29999).Name(), "uniform-n16-mu0.2-k100000-r100");
  EXPECT_EQ(study.TruthOf(study.Cell(29999)).PriorText(), "uniform branch=exp(1)");
}

TEST(Study, ARowDependsOnlyOnItsCellAndTheSeeds) {
  const Study one =
      *Plan({{"prior", "uniform"}, {"taxa", "6"}, {"sites", "300"}, {"replicates", "1"}});
  const std::string row = RowText(one.Run({{0}}, {})->at(0));
  EXPECT_NE(Csv({{"threads", "3"}})->find(row), std::string::npos) << row;
  const Study other = *Plan({{"sampler-seed", "6"}});
  const StudyCell cell = one.Cell(0);
  EXPECT_EQ(other.Data(cell)->codes, one.Data(cell)->codes);
  EXPECT_NE(other.ChainSeed(cell), one.ChainSeed(cell));
  EXPECT_NE(Plan({{"seed", "6"}})->Data(cell)->codes, one.Data(cell)->codes);
}

// One site at a negligible rate leaves one over the number of equally likely topologies.
TEST(Study, WithoutSignalTheSupportIsThePrior) {
  const Study study = *Plan({{"prior", "kingman,uniform,rooted-uniform"},
                             {"taxa", "4"},
                             {"sites", "1"},
                             {"rates", "1e-9"},
                             {"replicates", "8"}});
  const std::vector<StudyRow> rows = *study.Run(study.ShardCells(), {}, {{1}});
  std::array<double, 3> means{};
  for (int i = 0; i < 24; ++i)
    means[i / 8] += (i < 8 ? rows[i].ranked : rows[i].support).probability / 8;
  EXPECT_NEAR(means[0], 1.0 / 18, 0.012);
  EXPECT_NEAR(means[1], 1.0 / 3, 0.024);
  EXPECT_NEAR(means[2], 1.0 / 15, 0.013);
  EXPECT_TRUE(std::isnan(rows[8].ranked.probability));
  EXPECT_TRUE(rows[0].log_likelihood.empty());
  EXPECT_GE(rows[1].log_likelihood.size(), 2);
}

TEST(Study, ManySitesFindTheTruthUnderOtherModelsAndPriors) {
  for (const Settings& changes : std::vector<Settings>{
           {{"prior", "polytomy"}, {"polytomy-weights", "classes"}, {"model", "HKY{3}+G4{1}"}},
           {{"prior", "birth-death,skyline"}, {"param", "turnover=0.5"}, {"param", "pop_size=1,2"}},
           {{"prior", "kingman,uniform"}, {"coupled", "true"}, {"model", "MK{3}"}}}) {
    Settings all = {
        {"taxa", "5"}, {"sites", "100000"}, {"replicates", "4"}, {"fresh-trees", "true"}};
    all.insert(all.end(), changes.begin(), changes.end());
    const Study study = *Plan(all);
    const std::vector<StudyRow> rows = *study.Run(study.ShardCells(), {});
    double sum = 0;
    for (const StudyRow& row : rows) sum += row.support.probability;
    EXPECT_GT(sum, 0.7 * study.size()) << changes[0].second;
    EXPECT_NE(*study.TrueTree(study.Cell(0)), *study.TrueTree(study.Cell(1)));
  }
}

TEST(Study, KeepsTheDataOfEachRow) {
  const std::string folder = TempPath("kept");
  ASSERT_TRUE(Csv({{"keep-data", folder}}).ok());
  const Alignment shorter = ReadAlignment(folder + "/uniform-n6-mu0.1-k10-r2.fasta")->alignment;
  const Alignment longer = ReadAlignment(folder + "/uniform-n6-mu0.1-k300-r2.fasta")->alignment;
  ASSERT_EQ(longer.num_sites(), 300);
  for (int taxon = 0; taxon < 6; ++taxon) {
    for (int site = 0; site < 10; ++site)
      EXPECT_EQ(shorter.At(taxon, site), longer.At(taxon, site));
  }
  EXPECT_TRUE(std::filesystem::exists(folder + "/kingman-n4-mu0.1-k10-r1.nwk"));
  ExpectRefusal(Csv({{"keep-data", folder}, {"seed", "6"}}).status(), "--force");
}

TEST(Study, GoesOnFromAJournalCutAnywhere) {
  const std::string whole = *Csv({}), path = TempPath("cut.csv");
  for (const size_t size : {size_t{0}, size_t{90}, whole.size() - 300, whole.size() - 1}) {
    std::filesystem::remove(path);
    ASSERT_TRUE(WriteFile(path + ".partial", whole.substr(0, size)).ok());
    ASSERT_TRUE(Csv({{"out", path}, {"seed", size > 0 ? "" : "5"}}).ok());
    EXPECT_EQ(*ReadFile(path), whole);
    EXPECT_FALSE(std::filesystem::exists(path + ".partial"));
  }
}

TEST(Study, UsesItsJournalAndLosesNothingElse) {
  const std::string path = TempPath("journal.csv"), head = Plan({})->Csv({});
  const std::string row = "uniform,4,0.1,10,2,0.123,0.456,false,NA,NA\n";
  ASSERT_TRUE(WriteFile(path + ".partial", head + row).ok());
  EXPECT_TRUE(
      absl::IsCancelled(Csv({{"out", path}}, {.interrupted = [] { return true; }}).status()));
  ExpectRefusal(Csv({{"out", path}, {"seed", "6"}}).status(), "--force");
  {
    const auto held = StudyFile::Open(path, head, false);
    ExpectRefusal(Csv({{"out", path}}).status(), "Another study");
  }
  EXPECT_NE(Csv({{"out", path}})->find(row), std::string::npos);
  ExpectRefusal(Csv({{"out", path}, {"replicates", "3"}}).status(), "--force");
  EXPECT_NE(Csv({{"out", path}})->find(row), std::string::npos);
  EXPECT_EQ(*Csv({{"out", path}, {"force", "true"}}), *Csv({}));
}

TEST(Study, ShardsMergeIntoTheWhole) {
  const auto shard = [](int index, int count, const std::string& seed = "5") {
    std::string path = TempPath(Concat("shard-", index, "-", count, "-", seed));
    EXPECT_TRUE(Csv({{"shard", Concat(index, "/", count)}, {"out", path}, {"seed", seed}}).ok());
    return path;
  };
  const auto merge = [](const std::vector<std::string>& paths) {
    return MergeShards(paths, Options(MergeOptions()));
  };
  const std::string whole = *Csv({});
  for (const int count : {1, 3, 20}) {  // The last has more shards than rows.
    std::vector<std::string> paths;
    for (int index = count; index > 0; --index) paths.push_back(shard(index, count));
    EXPECT_EQ(*merge(paths), whole);
  }
  ExpectRefusal(merge({shard(1, 3), shard(3, 3)}).status(), "Shard 2 of 3 is missing");
  ExpectRefusal(merge({shard(2, 3)}).status(), "Shards 1,3 of 3 are missing");
  ExpectRefusal(merge({shard(1, 3), shard(2, 3), shard(3, 3), shard(2, 3)}).status(),
                "Shard 2 of 3 is repeated");
  ExpectRefusal(merge({shard(1, 2), shard(2, 2, "6")}).status(), "seed: 6");
  ExpectRefusal(merge({shard(1, 2), shard(2, 3)}).status(), "3 shards");
  const std::string text = *ReadFile(shard(1, 1)), cut = TempPath("cut-shard");
  for (size_t size = 0; size < text.size(); size += size + 100 < text.size() ? 7 : 1) {
    ASSERT_TRUE(WriteFile(cut, text.substr(0, size)).ok());
    EXPECT_TRUE(absl::IsInvalidArgument(merge({cut}).status())) << size;
  }
  const auto edited = [&](const std::string& from, const std::string& to) {
    EXPECT_TRUE(WriteFile(cut, std::string(text).replace(text.rfind(from), from.size(), to)).ok());
    return merge({cut});
  };
  EXPECT_EQ(edited("\n", "\n  \n").value_or(""), whole);
  EXPECT_EQ(edited(",true,", ",TRUE,").value_or(""), whole);
  ExpectRefusal(edited(",support,mcse,", ",mcse,support,").status(), "not as coppice wrote it");
}

TEST(Study, NamesTheFault) {
  for (const auto& [changes, words] : std::vector<std::pair<Settings, std::string>>{
           {{{"taxa", "2"}}, "from 3"},
           {{{"taxa", "4,4"}}, "twice"},
           {{{"sites", "1.5"}}, "whole"},
           {{{"rates", "0"}}, "above 0"},
           {{{"rates", "fast"}}, "numbers"},
           {{{"param", "rate=1"}}, "--rates"},
           {{{"prior", "yule,yule"}}, "twice"},
           {{{"prior", "polytomy"}, {"coupled", "true"}}, "Nested"},
           {{{"replicates", "1e9"}}, "limit"},
           {{{"taxa", "900"}, {"sites", "1e8"}}, "memory"},
           {{{"shard", "0/4"}}, "from 1 to N"},
           {{{"shard", "5/4"}}, "from 1 to N"},
           {{{"shard", "1/4"}, {"seed", ""}}, "--seed"}}) {
    ExpectRefusal(Plan(changes).status(), words);
  }
}

}  // namespace
}  // namespace coppice
