// The services as R calls them: with values in memory, and no files.

#include <gtest/gtest.h>

#include "core/alignment/edit.h"
#include "core/analysis/loglik.h"
#include "core/analysis/run.h"
#include "core/io/alignment_file.h"
#include "core/io/tree_reader.h"

namespace coppice {
namespace {

constexpr char kLizards[] = "docs/examples/lizards.fasta", kTree[] = "docs/examples/lizards.nwk";

using Settings = std::vector<std::pair<std::string, std::string>>;

Options With(OptionTable table, const Settings& settings) {
  Options options(table);
  for (const auto& [name, value] : settings) EXPECT_TRUE(options.Set(name, value).ok()) << name;
  return options;
}

Spec InMemory(const std::string& path, OptionTable table, const Settings& settings) {
  Spec spec;
  spec.options = With(table, settings);
  spec.genes.emplace_back().alignment = ReadAlignment(path).value().alignment;
  return spec;
}

Spec::LabelledTree LizardTree() {
  const TreeFile file = ReadTrees(kTree).value();
  return {file.taxa, file.trees[0].tree};
}

const Settings kQuick = {{"model", "JC"}, {"seed", "1"}, {"ess", "100"}};

TEST(Services, MemoryAndFilesGiveTheSameDraws) {
  Spec memory = InMemory(kLizards, RunOptions(), kQuick), files = memory;
  memory.start_tree = LizardTree();
  memory.clades = {{"pair", {"Dune", "Shore"}}};
  files.genes = {{"", kLizards, {}}};
  ASSERT_TRUE(files.options.Set("start_tree", kTree).ok());
  ASSERT_TRUE(files.options.Set("clade", "pair=Dune,Shore").ok());
  for (Spec* spec : {&memory, &files}) ASSERT_TRUE(spec->options.Set("constrain", "pair").ok());
  EXPECT_EQ(coppice::Run(memory, {}).value().draws.Column(0),
            coppice::Run(files, {}).value().draws.Column(0));
}

TEST(Services, AFitSurvivesItsBytesAndItsFolder) {
  const Fit fit = coppice::Run(InMemory(kLizards, RunOptions(), kQuick), {}).value();
  const Options further = With(ResumeOptions(), {{"ess", "1000"}});
  const Fit extended = Extend(LoadFit(SaveFit(fit)).value(), further, {}).value();
  EXPECT_GE(extended.verdict.min_ess, 1000);

  const std::string folder = testing::TempDir() + "/fit";
  ASSERT_TRUE(WriteRun(fit, folder, true).ok());
  EXPECT_TRUE(absl::IsInvalidArgument(WriteRun(fit, folder, false)));
  EXPECT_TRUE(SaveFit(ReadRun(folder).value()) == SaveFit(fit));
  EXPECT_TRUE(SaveFit(Resume(folder, further, {}).value()) == SaveFit(extended));

  EXPECT_TRUE(absl::IsInvalidArgument(LoadFit("").status()));
  EXPECT_TRUE(absl::IsInvalidArgument(LoadFit(fit.inputs).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(LoadFit(SaveFit(fit).substr(1)).status()));
}

TEST(Services, AnInterruptAtAnyStepLosesNothing) {
  Spec spec = InMemory(kLizards, RunOptions(), kQuick);
  const std::string whole = SaveFit(coppice::Run(spec, {}).value()),
                    folder = testing::TempDir() + "/interrupted";
  ASSERT_TRUE(spec.options.Set("out", folder).ok());
  int polls = 0, sittings = 0;
  Hooks hooks;
  hooks.interrupted = [&] { return polls++ % 2 == 0; };
  absl::StatusOr<Fit> fit = coppice::Run(spec, hooks);
  for (; absl::IsCancelled(fit.status()); ++sittings) fit = Resume(folder, Options(), hooks);
  EXPECT_GT(sittings, 1);
  EXPECT_TRUE(SaveFit(fit.value()) == whole);
}

TEST(Services, GenesAreParts) {
  Spec spec = InMemory(kLizards, LoglikOptions(), {{"model", "JC"}});
  spec.trees = {LizardTree()};
  const Alignment all = spec.genes[0].alignment;
  const Alignment fewer = SelectTaxa(all, std::vector{7, 5, 4, 3, 2, 1, 0});
  double apart = Loglik(spec, {}).value()[0];
  Spec second = spec;
  second.options = With(LoglikOptions(), {{"model", "K80{3}"}, {"delete", all.taxa[6]}});
  apart += Loglik(second, {}).value()[0];

  spec.genes = {{"one", "", all}, {"two", "", fewer}};
  ASSERT_TRUE(spec.options.Set("model", "two=K80{3}").ok());
  EXPECT_NEAR(Loglik(spec, {}).value()[0], apart, 1e-8);
}

TEST(Services, ARateMatrixIsAModel) {
  Spec spec = InMemory(kLizards, LoglikOptions(), {});
  spec.trees = {LizardTree()};
  Spec named = spec;
  std::vector<double> q(16, 1.0 / 3);
  for (size_t i = 0; i < 16; i += 5) q[i] = -1;
  spec.rate_matrices = {{"", q, {}}};
  ASSERT_TRUE(named.options.Set("model", "JC").ok());
  EXPECT_NEAR(Loglik(spec, {}).value()[0], Loglik(named, {}).value()[0], 1e-8);
  spec.trees[0].labels[0] = spec.trees[0].labels[1];
  EXPECT_TRUE(absl::IsInvalidArgument(Loglik(spec, {}).status()));
}

TEST(Services, RootToTipDistancesGrowAtTheRate) {
  Spec spec = InMemory("docs/examples/virus.fasta", RunOptions(), kQuick);
  for (const std::string& taxon : spec.genes[0].alignment.taxa) {
    spec.dates.push_back({taxon, "", std::stod(taxon.substr(4))});
  }
  const Fit fit = coppice::Run(spec, {}).value();
  const std::vector<double> distances = RootToTipDistances(fit, {}).value();
  const std::vector<double>& ages = fit.description.tip_ages;
  double mean_age = 0, products = 0, squares = 0;
  for (const double age : ages) mean_age += age / static_cast<double>(ages.size());
  for (size_t i = 0; i < ages.size(); ++i) {
    products += (mean_age - ages[i]) * distances[i];
    squares += (mean_age - ages[i]) * (mean_age - ages[i]);
  }
  EXPECT_NEAR(products / squares, 0.003, 0.0015);  // The rate of the simulation.
}

}  // namespace
}  // namespace coppice
