#include "core/analysis/clades.h"

#include <algorithm>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/alignment/message.h"
#include "core/analysis/given_tree.h"
#include "core/analysis/wording.h"
#include "core/base/status.h"

namespace coppice {
namespace {

std::string Names(std::span<const int> tips, const Dataset& data) {
  return absl::StrJoin(tips, ", ", [&](std::string* out, int tip) { *out += data.taxa()[tip]; });
}

// Drops the sets that every tree has, and repeats. A split is taken as its side without the first
// taxon; then sets are compatible if they nest, and so, from the largest down, if each lies within
// one earlier set.
absl::StatusOr<std::vector<NamedSet>> Compatible(std::vector<NamedSet> sets, int num_taxa,
                                                 bool rooted) {
  std::set<uint64_t> keys;
  std::vector<NamedSet> kept;
  for (NamedSet& set : sets) {
    if (!rooted && !set.members.empty() && set.members[0] == 0) {
      set.members = OtherTips(set.members, num_taxa);
    }
    const auto size = std::ssize(set.members);
    if (size < 2 || size >= num_taxa - (rooted ? 0 : 1)) continue;
    if (keys.insert(CladeKey(set.members)).second) kept.push_back(std::move(set));
  }
  std::ranges::stable_sort(kept, std::greater(),
                           [](const NamedSet& set) { return set.members.size(); });
  std::vector<int> within(num_taxa, kNone);
  for (int i = 0; i < std::ssize(kept); ++i) {
    const auto [outer, inner] =
        std::ranges::minmax(kept[i].members, {}, [&](int tip) { return within[tip]; });
    if (within[outer] != within[inner]) {
      return BadInput("No tree has both ", kept[within[inner]].name, " and ", kept[i].name,
                      ": they overlap, and neither holds the other. Drop or change one.");
    }
    for (const int tip : kept[i].members) within[tip] = i;
  }
  return kept;
}

absl::Status AddOutgroup(const Options& options, const Dataset& data,
                         std::span<const NamedSet> clades, Analysis& analysis,
                         std::vector<NamedSet>& sets) {
  std::vector<int>& outgroup = analysis.description.outgroup;
  outgroup = data.blocks.outgroup;
  if (options.Text("outgroup") == "none" && std::ranges::count(data.taxa(), "none") == 0) {
    outgroup.clear();
  } else if (options.Given("outgroup")) {
    const auto given = FindTaxa(options.List("outgroup"), data, clades);
    if (!given.ok()) return At("--outgroup", given.status());
    if (given->empty()) return BadInput("--outgroup names no taxon that is still in the data.");
    outgroup = *given;
  }
  if (outgroup.empty()) return absl::OkStatus();
  const int num_taxa = analysis.model.num_taxa;
  if (std::ssize(outgroup) == num_taxa) return BadInput("--outgroup holds every taxon.");
  const bool rooted = analysis.description.rooted;
  analysis.Record("outgroup", Names(outgroup, data),
                  Concat(options.Given("outgroup") ? "" : "from the file; ",
                         rooted ? "constrains the root" : "roots the summaries"));
  analysis.description.methods += Concat(
      rooted ? "The root was constrained to the branch to " : "Summary trees were rooted on ",
      Names(outgroup, data), ". ");
  if (rooted) {
    sets.push_back({"the outgroup", outgroup});
    sets.push_back({"the ingroup that the outgroup leaves", OtherTips(outgroup, num_taxa)});
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<int> OtherTips(std::span<const int> tips, int num_taxa) {
  std::vector<int> others;
  size_t next = 0;
  for (int tip = 0; tip < num_taxa; ++tip) {
    if (next < tips.size() && tips[next] == tip) {
      ++next;
    } else {
      others.push_back(tip);
    }
  }
  return others;
}

absl::StatusOr<std::vector<NamedSet>> NamedClades(const Spec& spec, const Dataset& data) {
  std::vector<Spec::Clade> given = spec.clades;
  for (const std::string& text : spec.options.List("clade")) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
      return BadInput("--clade needs NAME=A,B,C, not ", Quoted(text), ".");
    }
    given.push_back({SplitAssignment(text.substr(0, equals)).value, {text.substr(equals + 1)}});
  }
  std::vector<NamedSet> clades = data.blocks.taxsets;
  for (const Spec::Clade& clade : given) {
    const std::string place = "--clade " + Quoted(clade.name);
    if (absl::EqualsIgnoreCase(clade.name, "root") ||
        std::ranges::count(data.taxa(), clade.name) > 0 ||
        FindSet(std::span(clades).subspan(data.blocks.taxsets.size()), clade.name) != nullptr) {
      return BadInput(place, ": the root, a taxon or another clade has that name. Choose another.");
    }
    const auto tips = FindTaxa(clade.taxa, data, clades);
    if (!tips.ok()) return At(place, tips.status());
    if (tips->empty()) return BadInput(place, " has no taxon that is still in the data.");
    clades.push_back({clade.name, *tips});
  }
  return clades;
}

absl::StatusOr<std::vector<NamedSet>> AddConstraints(const Inputs& inputs, const Dataset& data,
                                                     std::span<const NamedSet> clades,
                                                     const Hooks& hooks, Analysis& analysis) {
  const Options& options = inputs.spec.options;
  Model& model = analysis.model;
  std::vector<NamedSet> sets;
  RETURN_IF_ERROR(AddOutgroup(options, data, clades, analysis, sets));
  std::vector<std::string> named;
  const auto constrain = [&](const std::string& name, const std::vector<int>& tips) {
    if (std::ranges::count(named, name) > 0) return;
    named.push_back(name);
    sets.push_back({"the clade " + Quoted(name), tips});
    analysis.Record("constraint." + name, Names(tips, data));
  };
  for (const std::string& item : options.List("constrain")) {
    for (const std::string& name : CommaSeparated(item)) {
      const NamedSet* clade = FindSet(clades, name);
      if (clade == nullptr) {
        return BadInput("--constrain: there is no clade or taxset ", Quoted(name),
                        ". Name one with --clade NAME=A,B,C.");
      }
      constrain(clade->name, clade->members);
    }
  }
  for (const Calibration& calibration : model.calibrations) {
    const auto size = std::ssize(calibration.tips);
    if (size > 1 && size < model.num_taxa) constrain(calibration.name, calibration.tips);
  }
  for (const NamedSet& clade : clades.subspan(data.blocks.taxsets.size())) {
    analysis.description.clades.push_back({clade.name, clade.members});
    if (std::ranges::count(named, clade.name) > 0) continue;
    analysis.Record("clade." + clade.name, Names(clade.members, data), "named, not constrained");
  }
  std::string& methods = analysis.description.methods;
  if (!named.empty()) {
    methods += Concat("We constrained ", Listed(named, named.size()), " to be monophyletic. ");
  }
  ASSIGN_OR_RETURN(const std::optional<Tree> tree,
                   GivenTree(inputs, "constraint-tree", inputs.spec.constraint_tree, data, hooks));
  if (tree) {
    for (int node = tree->num_tips; node < tree->num_nodes(); ++node) {
      if (node == tree->root) continue;
      std::vector<int> tips = TipsBelow(*tree, node);
      sets.push_back({"the constraint tree's clade of " + ListedTaxa(tips, data.taxa()), tips});
    }
    analysis.Record("constraint_tree", TopologyText(*tree, data));
    methods += "Every tree kept the groups of a constraint tree. ";
  }
  ASSIGN_OR_RETURN(sets, Compatible(std::move(sets), model.num_taxa, analysis.description.rooted));
  for (const NamedSet& set : sets) model.constraints.push_back(set.members);
  return sets;
}

}  // namespace coppice
