#include "core/analysis/simulation.h"

#include <algorithm>
#include <filesystem>

#include "core/alignment/message.h"
#include "core/analysis/simulation_truth.h"
#include "core/analysis/version.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/alignment_file.h"
#include "core/io/file.h"
#include "core/io/table.h"
#include "core/io/tree_writer.h"
#include "core/priors/draw_tree.h"
#include "core/simulate/site_simulator.h"

namespace coppice {
namespace {

using enum Option::Type;

constexpr double kMaxCells = 1e9;      // Taxa times sites.
constexpr double kMaxGrownTips = 2e7;  // Over all nested trees.

// clang-format off
constexpr Option kOptions[] = {
    {"taxa", kCount, "N", "Tips of the tree to draw"},
    {"sites", kCount, "N", "Sites to simulate", "1000"},
    {"prior", kText, "NAME", "Tree prior to draw from, as for run", "uniform"},
    {"tree", kText, "FILE", "Simulates on this tree, and draws none", "", 't'},
    {"model", kText, "MODEL", "Substitution model with values in braces, such as 'HKY{2}+G4{0.5}' (default: JC)", "", 'm'},
    kTrueParamOption,
    {"tip-ages", kList, "A,B,...", "Each tip's time before the latest, under a coalescent"},
    {"clock", kChoice, "strict|lognormal", "With lognormal, each branch draws a rate; set rate_sd", "strict"},
    kTruePolytomyOption,
    kSeedOption,
    {"out", kText, "DIR", "Folder for the alignment and its tree", "simulated"},
    kForceOption,
};
// clang-format on

absl::StatusOr<Truth> ResolveTruth(const Spec& spec, std::string_view branch) {
  ASSIGN_OR_RETURN(std::vector<Truth> truths,
                   Truth::Resolve(spec, {{spec.options.Text("prior")}}, {"JC", branch}));
  return std::move(truths[0]);
}

// Lognormal, with mean 1.
void DrawRates(Tree& tree, double sd, uint64_t seed) {
  Random random(seed, "branch rates");
  tree.rate.assign(tree.num_nodes(), 1);
  for (const int node : tree.Preorder()) {
    if (node != tree.root) tree.rate[node] = Exp(sd * random.Normal() - sd * sd / 2);
  }
}

absl::StatusOr<Spec::LabelledTree> DrawLabelledTree(const Options& options, const Truth& truth,
                                                    uint64_t seed) {
  ASSIGN_OR_RETURN(std::vector<double> ages, NumberList(options, "tip-ages"));
  const int tips = options.Given("taxa") ? options.Count("taxa") : static_cast<int>(ages.size());
  if (tips == 0) return BadInput("Give the number of tips with --taxa, or a tree with --tree.");
  if (!ages.empty() && std::ranges::min(ages) != 0) {
    return BadInput("--tip-ages are times before the latest tip, so the least must be 0.");
  }
  RETURN_IF_ERROR(truth.CheckRooting());
  Random random(seed, "tree");
  ASSIGN_OR_RETURN(Tree tree, DrawTree(truth.prior, tips, random, truth.tree_values, ages));
  if (truth.rate_sd) DrawRates(tree, *truth.rate_sd, seed);
  return Spec::LabelledTree{NumberedTaxa(tips), std::move(tree)};
}

absl::Status CheckGivenTree(const Options& options, const Truth& truth, const Tree& tree) {
  for (const std::string_view name : {"taxa", "prior", "tip-ages"}) {
    if (options.Given(name))
      return BadInput("--", name, " draws a tree, but --tree gives one. Keep one.");
  }
  if (!truth.process.reversible && !tree.rooted) {
    return BadInput("The model ", truth.substitution.ToString(), " is not reversible from its ",
                    "root distribution, and the tree is unrooted. Root the tree.");
  }
  return absl::OkStatus();
}

absl::Status CheckSize(double cells) {
  if (cells <= kMaxCells) return absl::OkStatus();
  return BadInput("Taxa times sites is ", cells, ", and the limit is ", kMaxCells,
                  ". Ask for fewer.");
}

// In portions, so as to heed an interrupt.
absl::StatusOr<Alignment> TakeSites(SiteSimulator& simulator, int sites,
                                    const std::vector<std::string>& taxa, const Alphabet& alphabet,
                                    const Hooks& hooks) {
  const int portion = std::max(256, 20'000'000 / static_cast<int>(taxa.size()));
  if (sites <= portion) return simulator.Take(sites, taxa, alphabet);
  Alignment whole = simulator.Take(0, taxa, alphabet);
  whole.site_alphabet.resize(sites);
  whole.codes.resize(taxa.size() * sites);
  for (int done = 0; done < sites; done += portion) {
    if (hooks.interrupted()) return absl::CancelledError("Interrupted.");
    hooks.progress(static_cast<double>(done) / sites, "simulating sites");
    const int count = std::min(portion, sites - done);
    const Alignment part = simulator.Take(count, {}, alphabet);
    for (size_t taxon = 0; taxon < taxa.size(); ++taxon) {
      std::copy_n(&part.codes[taxon * count], count, &whole.codes[taxon * sites + done]);
    }
  }
  return whole;
}

void Describe(const Truth& truth, uint64_t seed, bool drawn, Simulation& simulation) {
  simulation.provenance = {{"version", std::string(kVersion)},
                           {"seed", Concat(seed)},
                           {"prior", drawn ? truth.PriorText() : "none: the tree was given"},
                           {"model", truth.substitution.ToString()},
                           {"rate", ExactText(truth.rate.value_or(1))},
                           {"taxa", Concat(simulation.tree.labels.size())},
                           {"sites", Concat(simulation.alignment.num_sites())}};
  if (truth.rate_sd) simulation.provenance.emplace_back("rate_sd", ExactText(*truth.rate_sd));
}

std::string TableText(std::string head, std::span<const std::pair<std::string, std::string>> rows) {
  for (const auto& [name, value] : rows) {
    AppendCell(name, '\t', head);
    head += '\t';
    AppendCell(value, '\t', head);
    head += '\n';
  }
  return head;
}

}  // namespace

OptionTable SimulateOptions() { return kOptions; }

absl::StatusOr<Spec::LabelledTree> SimulateTree(const Spec& spec) {
  ASSIGN_OR_RETURN(const Truth truth, ResolveTruth(spec, ""));
  return DrawLabelledTree(spec.options, truth, spec.options.Seed());
}

absl::StatusOr<Simulation> Simulate(const Spec& spec, const Hooks& hooks) {
  const uint64_t seed = spec.options.Seed();
  ASSIGN_OR_RETURN(const Truth truth, ResolveTruth(spec, ""));
  Simulation simulation;
  ASSIGN_OR_RETURN(simulation.tree, TreeToSimulateOn(spec));
  const bool drawn = simulation.tree.empty();
  Tree& tree = simulation.tree.tree;
  if (drawn) {
    ASSIGN_OR_RETURN(simulation.tree, DrawLabelledTree(spec.options, truth, seed));
  } else {
    RETURN_IF_ERROR(CheckGivenTree(spec.options, truth, tree));
    if (truth.rate_sd) DrawRates(tree, *truth.rate_sd, seed);
    if (!truth.rate_sd && !tree.rate.empty()) {
      hooks.notice("Each branch's length is multiplied by the rate that the tree gives it.");
    }
  }
  const int sites = spec.options.Count("sites");
  RETURN_IF_ERROR(CheckSize(static_cast<double>(sites) * tree.num_tips));
  ASSIGN_OR_RETURN(SiteSimulator simulator,
                   SiteSimulator::Create(tree, truth.process, truth.rate.value_or(1), seed));
  ASSIGN_OR_RETURN(simulation.alignment,
                   TakeSites(simulator, sites, simulation.tree.labels, truth.alphabet, hooks));
  Describe(truth, seed, drawn, simulation);
  return simulation;
}

absl::StatusOr<std::vector<Simulation>> GrowTrees(const Spec& spec, const std::vector<int>& sizes,
                                                  const Hooks& hooks) {
  if (sizes.empty()) return BadInput("Give at least one number of taxa.");
  if (spec.options.Given("tip-ages") || spec.options.Text("clock") != "strict") {
    return BadInput("Nested trees have tips of one age and a strict clock.");
  }
  const uint64_t seed = spec.options.Seed();
  ASSIGN_OR_RETURN(const Truth truth, ResolveTruth(spec, "exp(1)"));
  RETURN_IF_ERROR(truth.CheckRooting());
  ASSIGN_OR_RETURN(const NestedTrees trees, truth.Grow(std::ranges::max(sizes), seed));
  if (const int least = std::ranges::min(sizes); least < trees.min_tips()) {
    return BadInput("These nested trees start at ", trees.min_tips(), " taxa, not ", least, ".");
  }
  const int sites = spec.options.Given("sites") ? spec.options.Count("sites") : 0;
  double tips = 0;
  for (const int size : sizes) tips += size;
  if (tips > kMaxGrownTips) {
    return BadInput("The trees would have ", tips, " tips in all, and the limit is ", kMaxGrownTips,
                    ".");
  }
  RETURN_IF_ERROR(CheckSize(tips * sites));
  std::vector<Simulation> stages;
  for (const int size : sizes) {
    if (hooks.interrupted()) return absl::CancelledError("Interrupted.");
    Simulation& stage = stages.emplace_back();
    stage.tree = {NumberedTaxa(size), trees.Restricted(size)};
    if (sites > 0) {
      ASSIGN_OR_RETURN(
          SiteSimulator simulator,
          SiteSimulator::Coupled(trees, size, truth.process, truth.rate.value_or(1), seed));
      ASSIGN_OR_RETURN(stage.alignment,
                       TakeSites(simulator, sites, stage.tree.labels, truth.alphabet, hooks));
    }
    Describe(truth, seed, true, stage);
  }
  return stages;
}

absl::Status SimulateToFolder(const Spec& spec, const Hooks& hooks) {
  const std::filesystem::path folder = spec.options.Text("out");
  std::error_code error;
  if (exists(folder, error) && !is_empty(folder, error) && !spec.options.Flag("force")) {
    return BadInput(Quoted(folder.string()),
                    " already exists. Choose another --out, or add --force.");
  }
  ASSIGN_OR_RETURN(const Simulation simulation, Simulate(spec, hooks));
  RETURN_IF_ERROR(MakeFolder(folder.string()));
  const auto& [taxa, tree] = simulation.tree;
  RETURN_IF_ERROR(WriteFile(folder / "alignment.fasta", FastaText(simulation.alignment)));
  RETURN_IF_ERROR(WriteFile(folder / "tree.nwk", NewickText(tree, taxa, 17) + "\n"));
  if (spec.options.Given("tip-ages") && tree.dated()) {
    std::vector<std::pair<std::string, std::string>> ages(taxa.size());
    for (size_t tip = 0; tip < taxa.size(); ++tip)
      ages[tip] = {taxa[tip], ExactText(tree.age[tip])};
    RETURN_IF_ERROR(WriteFile(folder / "ages.tsv", TableText("taxon\tage\n", ages)));
  }
  return WriteFile(folder / "summary.tsv", TableText("name\tvalue\n", simulation.provenance));
}

}  // namespace coppice
