#ifndef CORE_ANALYSIS_SPEC_H_
#define CORE_ANALYSIS_SPEC_H_

#include <string>
#include <vector>

#include "core/alignment/alignment.h"
#include "core/analysis/options.h"
#include "core/tree/tree.h"

namespace coppice {

// What a user asks for, as given: options, and values in memory that stand in for files. The
// services check it, but trust that an Alignment or a Tree is well formed.
struct Spec {
  // An alignment in memory, or else the path of one.
  struct Gene {
    void Fields(auto& archive) { archive(name, path, alignment); }
    std::string name;
    std::string path;
    Alignment alignment;
  };
  // Tip i is labels[i], which is matched to the alignment's names.
  struct LabelledTree {
    bool empty() const { return labels.empty(); }
    void Fields(auto& archive) { archive(labels, tree); }
    std::vector<std::string> labels;
    Tree tree;
  };
  // `text`, read as a cell of a table of dates is, or else `value`.
  struct TipTime {
    void Fields(auto& archive) { archive(taxon, text, value); }
    std::string taxon;
    std::string text;
    double value = 0;
  };
  struct Clade {
    void Fields(auto& archive) { archive(name, taxa); }
    std::string name;
    std::vector<std::string> taxa;
  };
  struct Sites {
    void Fields(auto& archive) { archive(name, sites); }
    std::string name;
    std::vector<int> sites;  // From 0.
  };
  // The model Q{...}+ROOT{...}, for one part or, without a name, for all.
  struct RateMatrix {
    void Fields(auto& archive) { archive(part, q, root); }
    std::string part;
    std::vector<double> q;     // Square, row by row.
    std::vector<double> root;  // Empty for the stationary distribution.
  };

  Spec() = default;
  explicit Spec(OptionTable table) : options(table) {}
  void Fields(auto& archive) {
    archive(options, genes, start_tree, fixed_topology, constraint_tree, trees, dates, ages, clades,
            parts, rate_matrices);
  }

  // A value of a list of taxa (--outgroup, --delete) is first tried whole, so it may hold commas.
  Options options;
  // One alignment, or several as parts. A taxon that one lacks has missing data there.
  std::vector<Gene> genes;
  LabelledTree start_tree, fixed_topology, constraint_tree;
  std::vector<LabelledTree> trees;  // For --tree.
  std::vector<TipTime> dates, ages;
  std::vector<Clade> clades;
  std::vector<Sites> parts;  // For --partitions.
  std::vector<RateMatrix> rate_matrices;
};

}  // namespace coppice

#endif  // CORE_ANALYSIS_SPEC_H_
