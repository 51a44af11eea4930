// Plans a study: its grid, and each cell's tree, data and posterior.

#include "core/analysis/study.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/alignment/message.h"
#include "core/analysis/study_file.h"
#include "core/analysis/version.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/tree_writer.h"
#include "core/priors/draw_tree.h"

namespace coppice {
namespace {

using enum Option::Type;

constexpr int kMaxTaxa = 1'000, kMaxSites = 1'000'000'000;
constexpr double kMaxPosteriors = 5e6;

// clang-format off
constexpr Option kOptions[] = {
    {"prior", kList, "NAME,...", "Priors that the true trees are drawn from and inferred under", "kingman,uniform"},
    {"taxa", kList, "N,...", "Numbers of taxa, n", "4,7,10,13,16"},
    {"sites", kList, "K,...", "Numbers of sites, k; a replicate's data sets are the first k of one stream", "1,10,100,1000,10000,100000"},
    {"rates", kList, "MU,...", "Rates, mu, which are known in inference", "0.0125,0.025,0.05,0.1,0.2"},
    {"replicates", kCount, "N", "Data sets for each prior, n and mu", "100"},
    {"model", kText, "MODEL", "Substitution model, with a value for each parameter (default: JC2)", "", 'm'},
    kTrueParamOption,
    kTruePolytomyOption,
    {"coupled", kFlag, "", "Nested trees share their mutations, so that the sites are coupled across n"},
    {"fresh-trees", kFlag, "", "Each replicate has true trees of its own"},
    kSeedOption,
    kSamplerSeedOption,
    kThreadsOption,
    {"shard", kText, "I/N", "Does only the I-th of N equal shares, counted from 1; needs --seed"},
    {"keep-data", kText, "DIR", "Also writes each row's alignment and true tree"},
    {"out", kText, "FILE", "CSV file of the rows; the same command goes on with a stopped study (default: standard output)"},
    kForceOption,
};
// clang-format on

// In increasing order. With `most`, they are whole numbers from `least` to that.
absl::StatusOr<std::vector<double>> Axis(const Options& options, std::string_view name,
                                         int least = 0, int most = 0) {
  ASSIGN_OR_RETURN(std::vector<double> values, NumberList(options, name));
  for (const double value : values) {
    if (most > 0 && (value < least || value > most || value != std::floor(value))) {
      return BadInput("--", name, " needs whole numbers from ", least, " to ", most, ", not ",
                      ExactText(value), ".");
    }
    if (!(value >= 1e-100 && value <= 1e100)) {
      return BadInput("--", name, " needs numbers above 0, not ", value, ".");
    }
  }
  std::ranges::sort(values);
  if (const auto twice = std::ranges::adjacent_find(values); twice != values.end()) {
    return BadInput("--", name, " has ", ExactText(*twice), " twice.");
  }
  return values;
}

std::string_view NameOf(TreePrior::Kind kind) { return TreePrior{.kind = kind}.name(); }

uint64_t CellSeed(uint64_t seed, std::string_view purpose, const StudyCell& cell) {
  return DeriveSeed(seed, Concat(purpose, " ", NameOf(cell.prior)),
                    {static_cast<uint64_t>(cell.n), std::bit_cast<uint64_t>(cell.mu),
                     static_cast<uint64_t>(cell.k), static_cast<uint64_t>(cell.replicate)});
}

}  // namespace

OptionTable StudyOptions() { return kOptions; }

std::string StudyCell::Name() const {
  return Concat(NameOf(prior), "-n", n, "-mu", ExactText(mu), "-k", k, "-r", replicate);
}

absl::StatusOr<Study> Study::Plan(const Spec& spec) {
  Study study;
  study.options_ = spec.options;
  const std::vector<std::string> priors =
      absl::StrSplit(absl::StrJoin(spec.options.List("prior"), ","), ',');
  ASSIGN_OR_RETURN(study.truths_, Truth::Resolve(spec, priors, {"JC2", "exp(1)"}));
  RETURN_IF_ERROR(study.ReadGrid());
  // A stopped study goes on with the seed that it drew.
  const bool resumable = !spec.options.Given("seed") && !spec.options.Flag("force");
  study.seed_ = (resumable ? SeedOfStoppedStudy(spec.options.Text("out")) : std::nullopt)
                    .value_or(spec.options.Seed());
  study.sampler_seed_ = SamplerSeed(spec.options, study.seed_);
  RETURN_IF_ERROR(study.Describe());
  return study;
}

absl::Status Study::ReadGrid() {
  ASSIGN_OR_RETURN(taxa_, Axis(options_, "taxa", 3, kMaxTaxa));
  ASSIGN_OR_RETURN(sites_, Axis(options_, "sites", 1, kMaxSites));
  ASSIGN_OR_RETURN(rates_, Axis(options_, "rates"));
  if (const std::optional<double> rate = truths_[0].rate) {
    if (options_.Given("rates")) return BadInput("The rate is given twice. Keep only --rates.");
    rates_ = {*rate};
  }
  replicates_ = options_.Count("replicates");
  double posteriors = replicates_;
  for (const size_t size : {truths_.size(), taxa_.size(), sites_.size(), rates_.size()}) {
    posteriors *= static_cast<double>(size);
  }
  if (posteriors > kMaxPosteriors) {
    return BadInput("The study has ", posteriors, " posteriors, and the limit is ", kMaxPosteriors,
                    ". Split it by prior, taxa or rates, which changes no row.");
  }
  for (const Truth& truth : truths_) {
    RETURN_IF_ERROR(truth.CheckRooting());
    RETURN_IF_ERROR(truth.CheckSize(static_cast<int>(taxa_.back()), sites_.back()));
    if (&truth != &TruthOf({.prior = truth.prior.kind})) {
      return BadInput("--prior has ", truth.prior.name(), " twice.");
    }
    if (options_.Flag("coupled")) RETURN_IF_ERROR(truth.Grow(3, 0).status());
  }
  if (!options_.Given("shard")) return absl::OkStatus();
  const std::optional<Shard> shard = ParseShard(options_.Text("shard"));
  if (!shard) {
    return BadInput("--shard needs I/N with I from 1 to N, as in 3/40, not ",
                    Quoted(options_.Text("shard")), ".");
  }
  if (!options_.Given("seed")) {
    return BadInput("--shard needs --seed, so that all shards are of the same study.");
  }
  shard_ = shard->index;
  shards_ = shard->count;
  return absl::OkStatus();
}

absl::Status Study::Describe() {
  provenance_ = {std::string(kStudyFormat), Concat("version: ", kVersion), Concat("seed: ", seed_),
                 Concat("sampler-seed: ", sampler_seed_),
                 "model: " + truths_[0].substitution.ToString()};
  for (const Truth& truth : truths_) provenance_.push_back("prior: " + truth.PriorText());
  provenance_.insert(
      provenance_.end(),
      {"taxa: " + ExactText(taxa_), "sites: " + ExactText(sites_), "rates: " + ExactText(rates_),
       Concat("replicates: ", replicates_), Concat("posteriors: ", size()),
       Concat("coupled: ", options_.Flag("coupled") ? "true" : "false"),
       Concat("fresh-trees: ", options_.Flag("fresh-trees") ? "true" : "false")});
  for (const Truth& truth : truths_) {
    for (const double n : options_.Flag("fresh-trees") ? std::vector<double>() : taxa_) {
      ASSIGN_OR_RETURN(const Tree tree, TrueTree({truth.prior.kind, static_cast<int>(n)}));
      provenance_.push_back(Concat("tree ", truth.prior.name(), "-n", tree.num_tips, ": ",
                                   NewickText(tree, NumberedTaxa(tree.num_tips))));
    }
  }
  if (shards_ > 0) provenance_.push_back(Concat("shard: ", shard_, "/", shards_));
  return absl::OkStatus();
}

int Study::size() const {
  return static_cast<int>(truths_.size() * taxa_.size() * rates_.size() * sites_.size()) *
         replicates_;
}

StudyCell Study::Cell(int index) const {
  size_t rest = index;
  const auto digit = [&rest](size_t base) { return std::exchange(rest, rest / base) % base; };
  StudyCell cell;
  cell.replicate = static_cast<int>(digit(replicates_)) + 1;
  cell.k = static_cast<int>(sites_[digit(sites_.size())]);
  cell.mu = rates_[digit(rates_.size())];
  cell.n = static_cast<int>(taxa_[digit(taxa_.size())]);
  cell.prior = truths_[rest].prior.kind;
  return cell;
}

std::vector<int> Study::ShardCells() const {
  std::vector<int> cells;
  for (int64_t cell = std::max(shard_ - 1, 0); cell < size(); cell += std::max(shards_, 1)) {
    cells.push_back(static_cast<int>(cell));
  }
  return cells;
}

const Truth& Study::TruthOf(const StudyCell& cell) const {
  return *std::ranges::find(truths_, cell.prior,
                            [](const Truth& truth) { return truth.prior.kind; });
}

absl::StatusOr<Tree> Study::TrueTree(const StudyCell& cell) const {
  const Truth& truth = TruthOf(cell);
  const int replicate = options_.Flag("fresh-trees") ? cell.replicate : 0;
  if (NestedTrees::CanGrow(truth.prior)) {
    ASSIGN_OR_RETURN(const NestedTrees trees, truth.Grow(cell.n, seed_, replicate));
    return trees.Restricted(cell.n);
  }
  Random random(CellSeed(seed_, "tree", {cell.prior, cell.n, 0, 0, replicate}));
  return DrawTree(truth.prior, cell.n, random, truth.tree_values);
}

absl::StatusOr<SiteSimulator> Study::Simulator(const StudyCell& cell) const {
  const Truth& truth = TruthOf(cell);
  const bool coupled = options_.Flag("coupled");
  const uint64_t seed =
      CellSeed(seed_, "sites", {cell.prior, coupled ? 0 : cell.n, cell.mu, 0, cell.replicate});
  if (coupled) {
    ASSIGN_OR_RETURN(const NestedTrees trees,
                     truth.Grow(cell.n, seed_, options_.Flag("fresh-trees") ? cell.replicate : 0));
    return SiteSimulator::Coupled(trees, cell.n, truth.process, cell.mu, seed);
  }
  ASSIGN_OR_RETURN(const Tree tree, TrueTree(cell));
  return SiteSimulator::Create(tree, truth.process, cell.mu, seed);
}

absl::StatusOr<Alignment> Study::Data(const StudyCell& cell) const {
  ASSIGN_OR_RETURN(SiteSimulator simulator, Simulator(cell));
  return simulator.Take(cell.k, NumberedTaxa(cell.n), TruthOf(cell).alphabet);
}

absl::StatusOr<Model> Study::Posterior(const StudyCell& cell) const {
  ASSIGN_OR_RETURN(SiteSimulator simulator, Simulator(cell));
  PatternCounter counter(cell.n, TruthOf(cell).process.num_states);
  simulator.Count(cell.k, counter);
  return TruthOf(cell).Posterior(counter.patterns(), cell.mu);
}

uint64_t Study::ChainSeed(const StudyCell& cell) const {
  return CellSeed(DeriveSeed(seed_, "sampler", {sampler_seed_}), "chains", cell);
}

std::string Study::Csv(std::span<const StudyRow> rows) const {
  std::string text = StudyHead(provenance_);
  for (const StudyRow& row : rows) text += RowText(row);
  return text;
}

}  // namespace coppice
