#ifndef RPKG_SRC_BRIDGE_H_
#define RPKG_SRC_BRIDGE_H_

#include <Rcpp/Lightest>

#include <exception>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/alignment/build.h"
#include "core/analysis/fit.h"
#include "core/analysis/spec.h"
#include "core/base/hooks.h"
#include "core/base/status.h"

// What every binding needs: R's values as the core's and back, errors as conditions, and hooks.
// A reader takes any R value at all. It raises a condition that names `argument` unless the value
// is well formed, so the core can trust what it is given.
namespace coppice::r {

// Raises a `coppice_error`, which for BadInput is also a `coppice_input_error`.
[[noreturn]] void Fail(const absl::Status& status);
template <typename... Pieces>
[[noreturn]] void Refuse(std::string_view argument, const Pieces&... pieces) {
  Fail(BadInput("`", argument, "` ", pieces...));
}
template <typename T>
T Value(absl::StatusOr<T> result) {
  if (!result.ok()) Fail(result.status());
  return *std::move(result);
}

// Hooks that report to R. Whatever R does to leave one (an interrupt, an error, a handler) stops
// the service first, and goes on from Finish.
class Session {
 public:
  // `progress` is NULL or a function(done, status).
  explicit Session(SEXP progress = R_NilValue);
  Session(const Session&) = delete;

  const Hooks& hooks() const { return hooks_; }
  template <typename T>
  T Finish(absl::StatusOr<T> result) {
    if (escape_) std::rethrow_exception(escape_);
    return Value(std::move(result));
  }

 private:
  void Guard(const std::function<void()>& call);

  Hooks hooks_;
  std::exception_ptr escape_;
};

// Shows a message of class `coppice_notice`.
void Notify(std::string_view message);

// A list's element of exactly this name, or NULL.
SEXP Field(SEXP list, std::string_view name);
// NULL reads as empty; NA is refused.
std::vector<std::string> ReadStrings(SEXP value, std::string_view argument);
std::string ReadString(SEXP value, std::string_view argument);
// NULL reads as empty; NA is NaN.
std::vector<double> ReadNumbers(SEXP value, std::string_view argument);
Rcpp::CharacterVector Strings(std::span<const std::string> texts);
Rcpp::CharacterVector String(std::string_view text);

// A named list that grows a field at a time. It compiles much faster than List::create.
class Record {
 public:
  Record& Add(const char* name, SEXP value);
  Record& Add(const char* name, double value) { return Add(name, Rf_ScalarReal(value)); }
  Record& Add(const char* name, int value) { return Add(name, Rf_ScalarInteger(value)); }
  Record& Add(const char* name, bool value) { return Add(name, Rf_ScalarLogical(value)); }
  Record& Add(const char* name, const std::string& value) { return Add(name, String(value)); }
  // Adds the column of `get(row)`, where `get` may be a pointer to a member.
  template <typename Rows, typename Get>
  Record& Column(const char* name, const Rows& rows, Get get) {
    using Cell = std::remove_cvref_t<std::invoke_result_t<Get, decltype(*rows.begin())>>;
    std::vector<Cell> cells;
    cells.reserve(rows.size());
    for (const auto& row : rows) cells.push_back(std::invoke(get, row));
    if constexpr (std::is_same_v<Cell, std::string>) {
      return Add(name, Strings(cells));
    } else {
      return Add(name, Rcpp::wrap(cells));
    }
  }
  Rcpp::List List() const { return fields_; }
  // The fields must be equally long.
  Rcpp::List DataFrame() const;

 private:
  Rcpp::List fields_;
};

// Each element of a named list of atomic vectors sets an option. NULL leaves the default.
Options ReadOptionList(SEXP list, OptionTable table);
// What as_spec() makes in R.
Spec ReadSpec(SEXP list, OptionTable table);
// What rate_model() makes in R.
Spec::RateMatrix ReadRateMatrix(SEXP model);

// A `coppice_fit`.
Fit ReadFit(SEXP fit);

// A `phylo`, which is rooted if ape would say so. Node i of ape is node i - 1. Lengths are NaN if
// it has none.
Spec::LabelledTree ReadPhylo(SEXP phylo, std::string_view argument);
// The number of each label among `taxa`. None may come twice.
std::vector<int> MatchTaxa(std::span<const std::string> labels, std::span<const std::string> taxa,
                           std::string_view argument);

// Reads each `phylo` with its tips renumbered to follow `taxa`, which must be exactly its labels.
class PhyloReader {
 public:
  PhyloReader(std::span<const std::string> taxa, std::string_view argument)
      : taxa_(taxa), argument_(argument) {}
  Tree operator()(SEXP phylo);

 private:
  // Sets `numbers_` if the labels are the known ones, in any order. R keeps one copy of each
  // string, so their addresses tell.
  bool Recall(SEXP labels);

  std::span<const std::string> taxa_;
  std::string_view argument_;
  Rcpp::RObject known_labels_;  // Keeps the keys of `known_` alive.
  absl::flat_hash_map<SEXP, int> known_;
  std::vector<int> numbers_;
};

// Makes `phylo` objects in cladewise order, whose inner nodes are numbered in preorder.
class PhyloMaker {
 public:
  // `tip_labels` is NULL for the trees of a MultiPhylo.
  explicit PhyloMaker(SEXP tip_labels = R_NilValue);
  Rcpp::List operator()(const Tree& tree);

 private:
  Rcpp::RObject tip_labels_;
  Rcpp::CharacterVector class_ = String("phylo"), order_ = String("cladewise");
  Rcpp::List names_ = Rcpp::List(4);  // By whether there are lengths and a root edge.
  std::vector<int> number_;
};
Rcpp::List Phylo(const Tree& tree, std::span<const std::string> taxa);
Rcpp::List MultiPhylo(Rcpp::List trees, std::span<const std::string> taxa);

// A DNAbin, AAbin, phyDat or character matrix. `options` may have --seqtype and --dots.
Alignment ReadSequences(SEXP data, const Options& options, std::string_view argument);
TextOptions ReadingOf(const Options& options);
// `alignment` has one alphabet.
Rcpp::List PhyDat(const Alignment& alignment);

}  // namespace coppice::r

#endif  // RPKG_SRC_BRIDGE_H_
