// The options of the services that analyse an alignment.

#include <initializer_list>
#include <vector>

#include "core/analysis/options.h"

namespace coppice {
namespace {

using enum Option::Type;

// clang-format off
constexpr Option kReading[] = {
    {"seqtype", kChoice, "dna|aa|morph", "Type of the data (default: as declared, else from its letters)"},
    {"dots", kChoice, "match|gap", "What an undeclared \".\" means: the first sequence's state, or a gap"},
    {"ignore-blocks", kFlag, "", "Read a NEXUS file's matrix alone"},
    {"partitions", kText, "FILE|NAME|codon|none", "Parts with their own models and rates: a NEXUS or RAxML-style file, or a partition named in the alignment's file", "", 'p'},
    {"exclude", kList, "SITES", "Leave out sites: ranges such as 1-30,61-.\\3, or charsets"},
    {"delete", kList, "A,B", "Leave out taxa, or a taxset"},
    {"ordered", kList, "SITES", "Morphological characters that change by one step at a time"},
};

constexpr Option kModel[] = {
    {"model", kList, "[PART=]MODEL", "Substitution model, such as HKY+G4; braces fix values (default: GTR+G4 for DNA, LG+G4 for protein, else MK+ASC+G4)", "", 'm'},
    {"param", kList, "[PART.]NAME=VALUE", "A number fixes a parameter; a distribution such as exp(10) or lognormal(0,1) is its prior. `run --dry-run` lists them"},
};

constexpr Option kTree[] = {
    {"prior", kChoice, "uniform|rooted-uniform|polytomy|kingman|coalescent|growth|skyline|yule|birth-death", "Tree prior (default: uniform; coalescent with tip dates; birth-death with calibrations alone)"},
    {"polytomy-weights", kChoice, "topologies|classes", "What is equally likely under polytomy: each topology, or each number of inner nodes", "topologies"},
    {"skyline-groups", kCount, "N", "Population sizes in the skyline (default: 5, or fewer for few taxa)"},
    {"outgroup", kList, "A,B|none", "Roots the summaries; under a rooted prior it constrains the root", "", 'o'},
    {"clade", kList, "NAME=A,B,C", "Names a set of taxa"},
    {"constrain", kList, "NAME", "Makes a named clade or a taxset monophyletic"},
    {"constraint-tree", kText, "FILE", "Keeps every clade of this tree", "", 'g'},
    {"start-tree", kText, "FILE", "Starts from this tree", "", 't'},
    {"fixed-topology", kText, "FILE", "Keeps this topology, and samples the rest"},
    {"prior-only", kFlag, "", "Ignores the sequences, to show the prior"},
};

constexpr Option kTime[] = {
    {"dates", kText, "FILE|names|none", "Tip dates: a table of names and dates, or the ends of the names. 2014.2 and 2014-03-15 are points, 2014-03 is a range"},
    {"date-regex", kText, "REGEX", "Finds the date in each name, as its first group"},
    {"date-offset", kNumber, "YEARS", "Added to each date: 1900 for years since 1900"},
    {"ages", kText, "FILE", "Tip ages: a table of names and times before the present"},
    {"calibrate", kList, "NAME=PRIOR", "Prior on the age, before the latest tip, of a clade's crown, a tip or root, such as 'root=302+exp(mean=94)'"},
    {"clock", kChoice, "strict|lognormal", "Clock of a dated tree", "strict"},
};

constexpr Option kMaxSeconds = {"max-seconds", kPositive, "S", "Stop after this long, converged or not"};

constexpr Option kDryRun = {"dry-run", kFlag, "", "Print the data, dates, model and priors as resolved, and stop"};

constexpr Option kRun[] = {
    {"ess", kPositive, "N", "Effective draws to reach for every parameter and uncertain split", "625"},
    {"runs", kCount, "N", "Independent runs, at least 2", "2"},
    kMaxSeconds, kSeedOption, kThreadsOption,
    {"out", kText, "DIR", "Folder for the results (default: the alignment's name with .coppice)"},
    kForceOption, kDryRun,
};

constexpr Option kResume[] = {
    {"ess", kPositive, "N", "A new target of effective draws (default: the run's own)"},
    kMaxSeconds, kThreadsOption,
};

constexpr Option kEvidence[] = {
    {"error", kPositive, "SE", "Standard error to reach, on the log scale (default: 0.05 to 0.1, by the number of taxa; from 0.0125 if no parameter is sampled)"},
    {"runs", kCount, "N", "Independent chains; fewer than 8 count as 8", "8"},
    {"max-seconds", kPositive, "S", "Give up after this long, without an estimate"},
    kSeedOption, kThreadsOption, kDryRun,
};

constexpr Option kLoglik[] = {
    {"tree", kText, "FILE", "Trees with branch lengths, in Newick or NEXUS", "", 't'},
    {"model", kList, "[PART=]MODEL", "Substitution model with a value for every parameter, such as 'HKY{4}+G4{0.5}'", "", 'm'},
    {"param", kList, "[PART.]NAME=VALUE", "A parameter's value, such as kappa=4 or rate=0.1"},
    kThreadsOption,
};
// clang-format on

struct Group {
  std::string_view title;
  OptionTable options;
};

std::vector<Option> Joined(std::initializer_list<Group> groups) {
  std::vector<Option> table;
  for (const Group& group : groups) {
    for (const Option& option : group.options) table.emplace_back(option).group = group.title;
  }
  return table;
}

std::vector<Option> PosteriorOptions(OptionTable own) {
  return Joined(
      {{"Model", kModel}, {"Run", own}, {"Data", kReading}, {"Tree", kTree}, {"Time", kTime}});
}

}  // namespace

OptionTable RunOptions() {
  static const std::vector<Option> table = PosteriorOptions(kRun);
  return table;
}

OptionTable EvidenceOptions() {
  static const std::vector<Option> table = PosteriorOptions(kEvidence);
  return table;
}

OptionTable LoglikOptions() {
  static const std::vector<Option> table = Joined({{"Options", kLoglik}, {"Data", kReading}});
  return table;
}

OptionTable ResumeOptions() { return kResume; }

OptionTable CheckOptions() { return kReading; }

}  // namespace coppice
