// Posteriors of small trees that were found by enumeration, without MCMC.
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>

#include "absl/strings/str_split.h"
#include "core/io/alignment_file.h"
#include "core/io/tree_reader.h"
#include "core/mcmc/evidence.h"
#include "core/mcmc/sampler.h"
#include "core/mcmc/support.h"
#include "core/mcmc/warm_up.h"
#include "core/moves/sweep.h"
#include "core/summary/ess.h"
#include "gtest/gtest.h"
#include "tests/support/scenario.h"

namespace coppice {
namespace {

constexpr char kFolder[] = "tests/mcmc/exact/";

struct Exact {
  explicit Exact(const std::string& name) {
    const Alignment alignment = ReadAlignment(kFolder + name + ".fasta").value().alignment;
    std::ifstream file(kFolder + name + ".tsv");
    std::map<std::string, std::string> header;
    for (std::string line; std::getline(file, line);) {
      if (line[0] == '#') {
        for (const auto word : absl::StrSplit(line, ' '))
          header.insert(std::pair<std::string, std::string>(absl::StrSplit(word, '=')));
      } else if (line[0] == '(') {
        const std::vector<std::string> cells = absl::StrSplit(line, '\t');
        trees.push_back(ParseTrees(cells[0], name, {.taxa = alignment.taxa}).value().trees[0].tree);
        std::ranges::fill(trees.back().length, 1);
        probabilities[TopologyKey(trees.back())] = std::stod(cells[1]);
      }
    }
    const std::map<std::string, std::string> models = {
        {"binary", "JC2"},
        {"jc69", "JC"},
        {"cycle3", "Q{-1,1,0;0,-2,2;0.5,0,-0.5}+ROOT{0.6,0.3,0.1}"}};
    model = ModelOf({.prior = header["prior"],
                     .models = {models.at(header["model"])},
                     .taxa = alignment.num_taxa(),
                     .rate = header["rate"]});
    std::vector<int> sites(alignment.num_sites());
    std::iota(sites.begin(), sites.end(), 0);
    model.parts[0].patterns =
        CountPatterns(alignment, sites, model.parts[0].substitution.num_states());
    log_evidence = std::stod(header["log_marginal_likelihood"]);
    tree_length = std::stod(header["mean_tree_length"]);
  }

  double WorstError(const Draws& draws) const {
    std::map<uint64_t, double> errors = probabilities;
    for (const RunDraws& run : draws.runs) {
      for (int i = 0; i < run.size(); ++i)
        errors[run.Flat(i).topology] -= 1 / static_cast<double>(run.size() * draws.runs.size());
    }
    double worst = 0;
    for (const auto& [key, error] : errors) worst = std::max(worst, std::abs(error));
    return worst;
  }

  // In standard errors, of which the reference has a little too.
  double LengthError(const Draws& draws) const {
    const Precision length = PrecisionOf(draws.Column(3), static_cast<int>(draws.runs.size()));
    return std::abs(length.mean - tree_length) / std::hypot(length.mcse(), 0.001 * tree_length);
  }

  Model model;
  std::vector<Tree> trees;
  std::map<uint64_t, double> probabilities;
  double log_evidence = 0, tree_length = 0;
};

std::vector<std::string> Names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kFolder)) {
    if (entry.path().extension() == ".tsv") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

class EachCase : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Exact, EachCase, testing::ValuesIn(Names()));

TEST_P(EachCase, TheSamplerMeetsIt) {
  const Exact exact(GetParam());
  Sampler sampler = Sampler::Start(exact.model, {.seed = 1, .ess = 20000}, 1).value();
  while (!sampler.finished()) sampler.Step();
  EXPECT_TRUE(sampler.last_verdict().converged);
  EXPECT_LT(exact.WorstError(sampler.draws()), 0.015);
  EXPECT_LT(exact.LengthError(sampler.draws()), 4);
  RecordProperty("worst_error", std::to_string(exact.WorstError(sampler.draws())));
}

TEST_P(EachCase, TheMarginalLikelihoodMeetsIt) {
  const Exact exact(GetParam());
  const Evidence evidence = EstimateEvidence(exact.model, 1, 0.0125, 8, 1, {}).value();
  EXPECT_TRUE(evidence.converged);
  EXPECT_NEAR(evidence.log_marginal_likelihood, exact.log_evidence, 0.05) << evidence.method;
  EXPECT_NEAR(evidence.log_marginal_likelihood, exact.log_evidence,
              4 * std::hypot(evidence.standard_error, 0.003));
}

TEST_P(EachCase, SupportMeetsItWithinItsError) {
  const Exact exact(GetParam());
  const TopologyDraws draws = SampleTopologies(exact.model, 1).value();
  EXPECT_TRUE(draws.converged);
  for (const Tree& tree : exact.trees) {
    const Support support = SupportOf(draws, tree);
    EXPECT_NEAR(support.probability, exact.probabilities.at(TopologyKey(tree)),
                4.5 * support.mcse + 0.005);
  }
}

// One move of the topology, with only what makes it irreducible.
Draws RunAlone(const Model& model, MoveKind kind, Phase phase) {
  Ensemble ensemble(model, 1);
  WarmUp warm_up = WarmUp::Start(ensemble, 2, 4, 2000).value();
  EXPECT_TRUE(warm_up.Finish(ensemble, [] { return false; }).ok());
  warm_up.tuning.schedule = {.interchanges = kind == kSweep,
                             .sweeps = kind == kWholeTree ? 0.0 : 1.0,
                             // Hops skip the nearest places, and so need a few regrafts.
                             .regrafts = kind == kRegraft ? 6.0
                                         : kind == kHop   ? 3.0
                                                          : 0.0,
                             .hops = kind == kHop ? 40.0 : 0.0,
                             .whole_trees = kind == kWholeTree ? 4.0 : 0.0};
  Draws draws = ensemble.NoDraws(4);
  ensemble.Advance(warm_up.chains, warm_up.tuning, phase, 0, 15000, draws);
  return draws;
}

TEST_P(EachCase, EachMoveMeetsItAlone) {
  const Exact exact(GetParam());
  const bool polytomy = exact.model.tree_prior.kind == TreePrior::Kind::kPolytomy;
  for (const MoveKind kind : {kSweep, kRegraft, kHop, kWholeTree}) {
    if (polytomy && kind != kSweep) continue;  // Only the sweep adds and removes edges.
    const Draws draws = RunAlone(exact.model, kind, Phase::kFrozen);
    EXPECT_LT(exact.WorstError(draws), 0.015) << int{kind};
    EXPECT_LT(exact.LengthError(draws), 4) << int{kind};
  }
}

TEST(Exact, HopsMissItWithoutTheirOwnHastingsRatio) {
  for (const char* name : {"uniform-binary-n6-k60", "kingman-binary-n6-k100"}) {
    const Exact exact(name);
    Ensemble ensemble(exact.model, 1);
    WarmUp warm_up = WarmUp::Start(ensemble, 2, 4, 2000).value();
    EXPECT_TRUE(warm_up.Finish(ensemble, [] { return false; }).ok());
    warm_up.tuning.schedule = {};
    for (const Phase phase : {Phase::kFrozen, Phase::kClimb}) {
      Random random(1);
      Hopper hopper;
      Draws draws = ensemble.NoDraws(4);
      std::vector<double> row;
      const auto hop = [&](int chain, int64_t /*iteration*/, Posterior& posterior) {
        const MoveContext context{posterior, random, warm_up.tuning.memory, phase};
        for (int i = 0; i < 200; ++i)
          hopper.Propose(context, random.Below(posterior.tree().num_nodes()));
        posterior.FillRow(row);
        draws.runs[chain].Append(posterior.tree(), row);
      };
      ensemble.Advance(warm_up.chains, warm_up.tuning, Phase::kFrozen, 0, 5000, hop);
      EXPECT_EQ(exact.WorstError(draws) < 0.015 && exact.LengthError(draws) < 4,
                phase == Phase::kFrozen)
          << name;
    }
  }
}

TEST(Exact, EachMoveMissesItWithoutItsHastingsRatio) {
  for (const char* name : {"uniform-jc69-n6-k60", "kingman-binary-n5-k100"}) {
    const Exact exact(name);
    for (const MoveKind kind : {kSweep, kRegraft, kWholeTree}) {
      EXPECT_GT(exact.WorstError(RunAlone(exact.model, kind, Phase::kClimb)), 0.015)
          << name << int{kind};
    }
  }
}

}  // namespace
}  // namespace coppice
