#ifndef CORE_ANALYSIS_FIT_H_
#define CORE_ANALYSIS_FIT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/summary/draws.h"
#include "core/summary/verdict.h"

namespace coppice {

// An analysis as it was resolved.
struct Description {
  struct Row {
    void Fields(auto& archive) { archive(name, value); }
    std::string name, value;
  };
  struct Clade {
    void Fields(auto& archive) { archive(name, tips); }
    std::string name;
    std::vector<int> tips;
  };
  void Fields(auto& archive) {
    archive(taxa, outgroup, rooted, dated, tip_ages, has_dates, latest_date, inner_nodes_prior,
            rows, text, methods, citations, clades);
  }

  std::vector<std::string> taxa;  // The tips of every tree, in order.
  std::vector<int> outgroup;
  std::vector<Clade> clades;  // Those that the user named.
  bool rooted = false, dated = false;
  std::vector<double> tip_ages;  // Empty if all are 0. The middle of a range.
  bool has_dates = false;
  double latest_date = 0;  // The date of age 0.
  // Under the polytomy prior, the prior probability of each number of inner nodes, from 0.
  std::vector<double> inner_nodes_prior;
  std::vector<Row> rows;  // The data, model and priors, as in summary.tsv.
  std::string text;       // The same for a reader, as --dry-run prints it.
  std::string methods;    // The same as sentences.
  std::vector<std::string> citations;
};

// A run and its results, whole: it needs no file to be summarised or extended.
struct Fit {
  void Fields(auto& archive) {
    archive(description, draws, warm_up, verdict, seed, ess, inputs, sampler);
  }

  Description description;
  Draws draws;
  bool warm_up = false;  // Whether the draws are those of warm-up.
  Verdict verdict;
  uint64_t seed = 0;
  double ess = 0;  // The target.
  // Opaque: the spec with the contents of its files, and the sampler's state.
  std::string inputs, sampler;
};

// Bytes with a version and a checksum, so that anything else is refused.
std::string SaveFit(const Fit& fit);
absl::StatusOr<Fit> LoadFit(std::string_view bytes);

// The rows of summary.tsv, and the paragraph of methods.txt.
std::vector<Description::Row> SummaryRows(const Fit& fit);
std::string MethodsText(const Fit& fit);

}  // namespace coppice

#endif  // CORE_ANALYSIS_FIT_H_
