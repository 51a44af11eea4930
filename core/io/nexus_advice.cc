#include <utility>

#include "core/base/text.h"
#include "core/io/nexus_blocks.h"
#include "core/io/scan.h"

namespace coppice {
namespace {

using Advice = std::pair<std::string_view, std::string_view>;

// By a command's name, or by a block's.
constexpr Advice kCommands[] = {
    {"lset", "--model"},
    {"nucmodel", "--model"},
    {"prset", "--param"},
    {"link", "--partitions, whose parts have their own parameters"},
    {"unlink", "--partitions, whose parts have their own parameters"},
    {"mcmc", "--ess, --runs and --max-seconds"},
    {"mcmcp", "--ess, --runs and --max-seconds"},
    {"sump", "the parameters.tsv that every run writes"},
    {"sumt", "the trees that every run writes, or coppice summarize"},
    {"contree", "the trees that every run writes, or coppice summarize"},
    {"ss", "coppice evidence"},
    {"ssp", "coppice evidence"},
    {"lscores", "coppice loglik"},
    {"constraint", "--clade and --constrain"},
    {"constraints", "--clade and --constrain"},
    {"calibrate", "--calibrate"},
    {"startvals", "--start-tree"},
    {"trees", "--start-tree, --fixed-topology or --constraint-tree with this file"},
    {"codons", "--partitions codon"},
    {"codonposset", "--partitions codon"},
    {"exset", "--exclude, or put a * before its name"},
    {"typeset", "--ordered, or put a * before its name"},
    {"log", "--out"},
};

// By a setting within a command.
constexpr Advice kSettings[] = {
    {"nst", "--model"},
    {"rates", "--model"},
    {"coding", "--model with +ASC"},
    {"aamodelpr", "--model"},
    {"statefreqpr", "--model with +F, +FO or +FQ"},
    {"brlenspr", "--param branch=..., or --prior for a clock"},
    {"topologypr", "--constrain or --fixed-topology"},
    {"clockvarpr", "--clock"},
    {"clockratepr", "--param rate=..."},
    {"treeagepr", "--calibrate root=..."},
    {"nodeagepr", "--calibrate"},
    {"shapepr", "--param alpha=..."},
    {"pinvarpr", "--param pinv=..."},
    {"tratiopr", "--param kappa=..."},
    {"popsizepr", "--param pop_size=..."},
    {"ratepr", "--partitions, whose parts have their own rates"},
    {"seed", "--seed"},
};

// Settings, with their blanks removed, that ask for what we lack.
constexpr Advice kLacking[] = {
    {"nucmodel=codon", "codon models"},
    {"nucmodel=doublet", "doublet models"},
    {"covarion=y", "covarion models"},
    {"nst=mixed", "averaging over models"},
    {"aamodelpr=mixed", "averaging over models"},
    {"rates=adgamma", "autocorrelated rates across sites"},
    {"speciestree", "species trees"},
    {"speciespartition", "species trees"},
    {"unlinktopology", "separate trees for parts"},
    {"fossilization", "fossilised birth-death prior"},
};

}  // namespace

std::string AdviceFor(const Command& command) {
  std::string packed = command.name;
  AppendCells(Lower(command.rest), packed);
  for (const auto& [setting, feature] : kLacking) {
    if (Contains(packed, setting)) return Concat("coppice has no ", feature);
  }
  std::string options;
  for (const Word& word : Words(command.rest, "=")) {
    for (const auto& [setting, option] : kSettings) {
      if (!word.Is(setting) || Contains(options, option) || command.name.ends_with("link"))
        continue;
      options += Concat(options.empty() ? "" : "; ", option);
    }
  }
  const std::string& name = command.name == "begin" ? command.block : command.name;
  for (const auto& [known, option] : kCommands) {
    if (options.empty() && name == known) options = option;
  }
  return options.empty() ? "coppice has nothing like it" : "use " + options;
}

bool IsModelName(std::string_view word) {
  const std::string name = Lower(word);
  if (Contains(name, '+') || Contains(name, '{')) return true;
  for (const char* model :
       {"jc",   "jc69", "jc2", "gtr2", "mk",      "k80", "k2p", "f81", "hky",     "hky85", "tn",
        "tn93", "trn",  "sym", "gtr",  "poisson", "lg",  "wag", "jtt", "dayhoff", "mtrev"}) {
    if (name == model) return true;
  }
  return false;
}

}  // namespace coppice
