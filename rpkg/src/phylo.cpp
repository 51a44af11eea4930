// ape's trees, in and out.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "bridge.h"
#include "core/alignment/labels.h"

namespace coppice::r {
namespace {

template <typename... Pieces>
[[noreturn]] void Malformed(std::string_view argument, const Pieces&... why) {
  Refuse(argument, "is not a valid phylo: ", why..., ". See ape::checkValidPhylo().");
}

std::vector<std::string> ReadTipLabels(SEXP phylo, std::string_view argument) {
  if (TYPEOF(phylo) != VECSXP || !Rf_inherits(phylo, "phylo")) {
    Refuse(argument, "must be a tree of class phylo.");
  }
  std::vector<std::string> labels =
      ReadStrings(Field(phylo, "tip.label"), Concat(argument, "$tip.label"));
  if (labels.size() < 2) Malformed(argument, "it needs at least two tip labels");
  std::vector<std::string_view> sorted(labels.begin(), labels.end());
  std::ranges::sort(sorted);
  if (sorted[0].empty()) Malformed(argument, "a tip has no label");
  if (const auto twin = std::ranges::adjacent_find(sorted); twin != sorted.end()) {
    Malformed(argument, "two tips are called \"", *twin, "\"");
  }
  return labels;
}

// Tip i + 1 of `phylo` becomes tip_numbers[i].
Tree ReadEdges(SEXP phylo, std::span<const int> tip_numbers, std::string_view argument) {
  const auto malformed = [&](const auto&... why) { Malformed(argument, why...); };
  SEXP matrix = Field(phylo, "edge");
  if (!Rf_isMatrix(matrix) || Rf_ncols(matrix) != 2) malformed("`edge` must have two columns");
  const int edges = Rf_nrows(matrix), nodes = edges + 1;
  const int tips = static_cast<int>(tip_numbers.size());
  const std::vector<double> ends = ReadNumbers(matrix, Concat(argument, "$edge"));
  const std::vector<double> inner = ReadNumbers(Field(phylo, "Nnode"), Concat(argument, "$Nnode"));
  if (inner.size() != 1 || inner[0] < 1 || tips + inner[0] != nodes) {
    malformed("`Nnode` does not fit ", tips, " tips and ", edges, " edges");
  }
  for (const double end : ends) {
    if (!(end >= 1 && end <= nodes) || end != static_cast<int>(end)) {
      malformed("`edge` holds ", end, ", but the nodes are 1 to ", nodes);
    }
  }
  std::vector<double> lengths =
      ReadNumbers(Field(phylo, "edge.length"), Concat(argument, "$edge.length"));
  if (lengths.empty()) lengths.assign(edges, std::numeric_limits<double>::quiet_NaN());
  if (lengths.size() != edges)
    malformed("it has ", lengths.size(), " lengths for ", edges, " edges");

  Tree tree(tips, false);
  while (tree.num_nodes() < nodes) tree.AddNode();
  // Backwards, so that each child goes in first and a wide polytomy takes linear time.
  for (int edge = edges - 1; edge >= 0; --edge) {
    const int parent = static_cast<int>(ends[edge]) - 1;
    const int given = static_cast<int>(ends[edges + edge]) - 1;
    const int child = given < tips ? tip_numbers[given] : given;
    if (tree.IsTip(parent)) malformed("tip ", parent + 1, " has a child");
    if (tree.parent[child] != kNone) malformed("node ", given + 1, " has two parents");
    if (std::isinf(lengths[edge])) malformed("edge ", edge + 1, " is infinitely long");
    tree.parent[child] = parent;
    tree.next_sibling[child] = std::exchange(tree.first_child[parent], child);
    tree.length[child] = lengths[edge];
  }
  for (int node = tips; node < nodes; ++node) {
    if (tree.first_child[node] == kNone) malformed("inner node ", node + 1, " has no child");
  }
  tree.root = static_cast<int>(std::ranges::find(tree.parent, kNone) - tree.parent.begin());
  if (tree.Preorder().size() != nodes) malformed("its edges form a cycle");
  tree.rooted = !Rf_isNull(Field(phylo, "root.edge")) || tree.NumChildren(tree.root) <= 2;
  return tree;
}

}  // namespace

Spec::LabelledTree ReadPhylo(SEXP phylo, std::string_view argument) {
  std::vector<std::string> labels = ReadTipLabels(phylo, argument);
  std::vector<int> numbers(labels.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return {std::move(labels), ReadEdges(phylo, numbers, argument)};
}

std::vector<int> MatchTaxa(std::span<const std::string> labels, std::span<const std::string> taxa,
                           std::string_view argument) {
  const TaxonIndex index(taxa);
  std::vector<int> numbers;
  std::vector<bool> seen(taxa.size());
  for (const std::string& label : labels) {
    const absl::StatusOr<int> taxon = index.Match(label);
    if (!taxon.ok()) Fail(BadInput("`", argument, "`: ", taxon.status().message()));
    if (seen[*taxon]) Refuse(argument, "names \"", taxa[*taxon], "\" twice.");
    seen[*taxon] = true;
    numbers.push_back(*taxon);
  }
  return numbers;
}

Tree PhyloReader::operator()(SEXP phylo) {
  SEXP labels = Field(phylo, "tip.label");
  if (!Rf_inherits(phylo, "phylo") || !Recall(labels)) {
    numbers_ = MatchTaxa(ReadTipLabels(phylo, argument_), taxa_, argument_);
    if (numbers_.size() != taxa_.size()) {
      Refuse(argument_, "has ", numbers_.size(), " tips, but there are ", taxa_.size(), " taxa.");
    }
    known_labels_ = labels;
    known_.clear();
    for (R_xlen_t i = 0; i < Rf_xlength(labels); ++i) known_[STRING_ELT(labels, i)] = numbers_[i];
  }
  return ReadEdges(phylo, numbers_, argument_);
}

bool PhyloReader::Recall(SEXP labels) {
  if (!Rf_isString(labels) || known_.empty() || Rf_xlength(labels) != taxa_.size()) return false;
  const SEXP* label = STRING_PTR_RO(labels);
  std::vector<bool> seen(taxa_.size());
  numbers_.resize(taxa_.size());
  for (int& number : numbers_) {
    const auto entry = known_.find(*label++);
    if (entry == known_.end() || seen[entry->second]) return false;
    seen[number = entry->second] = true;
  }
  return true;
}

PhyloMaker::PhyloMaker(SEXP tip_labels) : tip_labels_(tip_labels) {
  for (int kind = 0; kind < 4; ++kind) {
    std::vector<std::string> names = {"edge", "Nnode"};
    if (!Rf_isNull(tip_labels)) names.emplace_back("tip.label");
    if (kind & 1) names.emplace_back("edge.length");
    if (kind & 2) names.emplace_back("root.edge");
    names_[kind] = Strings(names);
  }
}

Rcpp::List PhyloMaker::operator()(const Tree& tree) {
  const int edges = tree.num_nodes() - 1;
  bool has_lengths = false;
  for (int node = 0; node <= edges && !has_lengths; ++node) {
    has_lengths = node != tree.root && !std::isnan(tree.length[node]);
  }
  // ape calls a tree rooted if its root has two children or an edge of its own.
  const bool has_root_edge = tree.rooted && tree.NumChildren(tree.root) > 2;
  SEXP names = VECTOR_ELT(names_, has_lengths + 2 * has_root_edge);
  const Rcpp::Shield<SEXP> phylo(Rf_allocVector(VECSXP, Rf_xlength(names)));
  R_xlen_t field = 0;
  const auto add = [&](SEXP value) { return SET_VECTOR_ELT(phylo, field++, value); };
  int* const ends = INTEGER(add(Rf_allocMatrix(INTSXP, edges, 2)));
  add(Rf_ScalarInteger(tree.num_nodes() - tree.num_tips));
  if (!Rf_isNull(tip_labels_)) add(tip_labels_);
  double* const lengths = has_lengths ? REAL(add(Rf_allocVector(REALSXP, edges))) : nullptr;
  if (has_root_edge) add(Rf_ScalarReal(0));

  number_.resize(tree.num_nodes());
  int last = number_[tree.root] = tree.num_tips + 1, edge = 0;
  for (int node = tree.first_child[tree.root]; node != kNone; node = tree.NextPreorder(node)) {
    ends[edge] = number_[tree.parent[node]];
    ends[edges + edge] = number_[node] = tree.IsTip(node) ? node + 1 : ++last;
    if (has_lengths) lengths[edge] = tree.length[node];
    ++edge;
  }
  static SEXP order = Rf_install("order");
  Rf_setAttrib(phylo, R_NamesSymbol, names);
  Rf_setAttrib(phylo, R_ClassSymbol, class_);
  Rf_setAttrib(phylo, order, order_);
  return static_cast<SEXP>(phylo);
}

Rcpp::List Phylo(const Tree& tree, std::span<const std::string> taxa) {
  return PhyloMaker(Strings(taxa))(tree);
}

Rcpp::List MultiPhylo(Rcpp::List trees, std::span<const std::string> taxa) {
  trees.attr("TipLabel") = Strings(taxa);
  trees.attr("class") = "multiPhylo";
  return trees;
}

}  // namespace coppice::r
