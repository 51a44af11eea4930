// The services that read files and analyse an alignment.

#include <algorithm>

#include "bridge.h"
#include "core/alignment/alphabet.h"
#include "core/alignment/edit.h"
#include "core/analysis/check.h"
#include "core/analysis/comparison.h"
#include "core/analysis/loglik.h"
#include "core/analysis/run.h"
#include "core/io/alignment_file.h"
#include "core/io/tree_reader.h"

using namespace coppice;
using namespace coppice::r;

namespace {

Rcpp::List Rows(const std::vector<Description::Row>& rows) {
  return Record()
      .Column("name", rows, &Description::Row::name)
      .Column("value", rows, &Description::Row::value)
      .DataFrame();
}

Rcpp::List FitObject(const Fit& fit) {
  const std::string saved = SaveFit(fit);
  const Description& description = fit.description;
  const Verdict& verdict = fit.verdict;
  std::vector<std::string> outgroup;
  outgroup.reserve(description.outgroup.size());
  for (const int taxon : description.outgroup) outgroup.push_back(description.taxa[taxon]);
  return Record()
      .Add("taxa", Strings(description.taxa))
      .Add("outgroup", Strings(outgroup))
      .Add("rooted", description.rooted)
      .Add("dated", description.dated)
      .Add("tip_ages", Rcpp::wrap(description.tip_ages))
      .Add("latest_date", description.has_dates ? description.latest_date : NA_REAL)
      .Add("inner_nodes_prior", Rcpp::wrap(description.inner_nodes_prior))
      .Add("runs", static_cast<int>(fit.draws.runs.size()))
      .Add("draws", fit.draws.runs.empty() ? 0 : fit.draws.runs[0].size())
      .Add("thin", fit.draws.iterations_per_draw)
      .Add("seed", Concat(fit.seed))
      .Add("description", description.text)
      .Add("settings", Rows(SummaryRows(fit)))
      .Add("methods", MethodsText(fit))
      .Add("verdict", Record()
                          .Add("converged", verdict.converged)
                          .Add("runs_agree", verdict.runs_agree)
                          .Add("min_ess", verdict.min_ess)
                          .Add("target_ess", fit.ess)
                          .Add("max_rhat", verdict.max_rhat)
                          .Add("max_split_gap", verdict.max_split_gap)
                          .Add("slowest", verdict.slowest)
                          .Add("message", verdict.message)
                          .List())
      .Add("state", Rcpp::RawVector(saved.begin(), saved.end()))
      .List();
}

// ape's node labels, in the order of its inner nodes, or NULL if there are none.
SEXP NodeLabels(const TreeRecord& record) {
  if (record.labels.empty()) return R_NilValue;
  const auto inner = std::span(record.labels).subspan(record.tree.num_tips);
  return std::ranges::all_of(inner, &std::string::empty) ? R_NilValue : SEXP(Strings(inner));
}

}  // namespace

Fit coppice::r::ReadFit(SEXP fit) {
  SEXP state = Field(fit, "state");
  if (TYPEOF(state) != RAWSXP) Refuse("fit", "must be what sample_trees() or read_run() returns.");
  absl::StatusOr<Fit> loaded =
      LoadFit({reinterpret_cast<const char*>(RAW(state)), static_cast<size_t>(Rf_xlength(state))});
  if (!loaded.ok()) Fail(BadInput("`fit`: ", loaded.status().message()));
  return *std::move(loaded);
}

// [[Rcpp::export(rng = false)]]
SEXP core_describe(SEXP spec) {
  Session session;
  const Description description =
      session.Finish(Describe(ReadSpec(spec, RunOptions()), session.hooks()));
  return Record().Add("text", description.text).Add("settings", Rows(description.rows)).List();
}

// [[Rcpp::export(rng = false)]]
SEXP core_run(SEXP spec, SEXP progress) {
  Session session(progress);
  return FitObject(session.Finish(Run(ReadSpec(spec, RunOptions()), session.hooks())));
}

// [[Rcpp::export(rng = false)]]
SEXP core_extend(SEXP fit, SEXP options, SEXP progress) {
  Session session(progress);
  const Options read = ReadOptionList(options, ResumeOptions());
  return FitObject(session.Finish(Extend(ReadFit(fit), read, session.hooks())));
}

// [[Rcpp::export(rng = false)]]
SEXP core_resume(SEXP dir, SEXP options, SEXP progress) {
  Session session(progress);
  const Options read = ReadOptionList(options, ResumeOptions());
  return FitObject(session.Finish(Resume(ReadString(dir, "dir"), read, session.hooks())));
}

// [[Rcpp::export(rng = false)]]
SEXP core_read_run(SEXP dir) { return FitObject(Value(ReadRun(ReadString(dir, "dir")))); }

// [[Rcpp::export(rng = false)]]
void core_write_run(SEXP fit, SEXP dir, bool force) {
  const absl::Status status = WriteRun(ReadFit(fit), ReadString(dir, "dir"), force);
  if (!status.ok()) Fail(status);
}

// [[Rcpp::export(rng = false)]]
SEXP core_root_to_tip(SEXP fit) {
  Session session;
  return Rcpp::wrap(session.Finish(RootToTipDistances(ReadFit(fit), session.hooks())));
}

// [[Rcpp::export(rng = false)]]
SEXP core_loglik(SEXP spec) {
  Session session;
  return Rcpp::wrap(session.Finish(Loglik(ReadSpec(spec, LoglikOptions()), session.hooks())));
}

// [[Rcpp::export(rng = false)]]
SEXP core_check(SEXP spec) {
  Session session;
  return String(session.Finish(CheckData(ReadSpec(spec, CheckOptions()), session.hooks())));
}

// [[Rcpp::export(rng = false)]]
SEXP core_evidence(SEXP spec, SEXP progress) {
  Session session(progress);
  using Row = const ModelEvidence&;
  const std::vector<ModelEvidence> rows =
      session.Finish(CompareModels(ReadSpec(spec, EvidenceOptions()), session.hooks()));
  return Record()
      .Column("model", rows, &ModelEvidence::model)
      .Column("log_evidence", rows, [](Row row) { return row.evidence.log_marginal_likelihood; })
      .Column("se", rows, [](Row row) { return row.evidence.standard_error; })
      .Column("log_bayes_factor", rows, &ModelEvidence::log_bayes_factor)
      .Column("log_bayes_factor_se", rows, &ModelEvidence::log_bayes_factor_error)
      .Column("probability", rows, &ModelEvidence::probability)
      .Column("method", rows, [](Row row) { return row.evidence.method; })
      .Column("converged", rows, [](Row row) { return row.evidence.converged; })
      .DataFrame();
}

// A phyDat for each alphabet in the file.
// [[Rcpp::export(rng = false)]]
SEXP core_read_alignment(SEXP path, SEXP options) {
  const TextOptions reading = ReadingOf(ReadOptionList(options, CheckOptions()));
  const AlignmentFile file =
      Value(ReadAlignment(ReadString(path, "path"), {.type = reading.type, .dots = reading.dots}));
  for (const std::string& notice : file.notices) Notify(notice);
  const Blocks& blocks = file.blocks;
  if (blocks.set_partition >= 0 || !blocks.dates.entries.empty() ||
      blocks.excluded.size() + blocks.ordered.size() + blocks.deleted.size() +
              blocks.outgroup.size() >
          0) {
    Notify(
        "Only the matrix was read. To obey the file's other blocks, give its path to "
        "sample_trees().");
  }
  const Alignment& whole = file.alignment;
  Record parts;
  for (size_t i = 0; i < whole.alphabets.size(); ++i) {
    const std::string name(DataTypeName(whole.alphabets[i].type));
    if (whole.alphabets.size() == 1) return parts.Add(name.c_str(), PhyDat(whole)).List();
    std::vector<int> sites;
    for (int site = 0; site < whole.num_sites(); ++site) {
      if (whole.site_alphabet[site] == i) sites.push_back(site);
    }
    Alignment part = SelectSites(whole, sites);
    part.alphabets = {whole.alphabets[i]};
    if (!sites.empty()) parts.Add(name.c_str(), PhyDat(part));
  }
  return parts.List();
}

// [[Rcpp::export(rng = false)]]
SEXP core_read_trees(SEXP path) {
  const std::string name = ReadString(path, "path");
  TreeReader reader = Value(TreeReader::Open(name, {.keep_labels = true}));
  PhyloMaker make;
  Rcpp::List trees(64);
  std::vector<std::string> names;
  for (TreeRecord record; Value(reader.Next(record));) {
    if (record.tree.num_tips < 2) Fail(BadInput(name, ": a tree needs at least two tips."));
    Rcpp::List tree = make(record.tree);
    if (const Rcpp::RObject labels = NodeLabels(record); !labels.isNULL()) {
      Rcpp::List labelled = Rcpp::clone(tree);
      labelled.push_back(labels, "node.label");
      Rf_copyMostAttrib(tree, labelled);
      tree = labelled;
    }
    if (std::ssize(names) == trees.size()) trees = Rf_xlengthgets(trees, 2 * trees.size());
    SET_VECTOR_ELT(trees, std::ssize(names), tree);
    names.push_back(record.name);
    if (names.size() % 1024 == 0) Rcpp::checkUserInterrupt();
  }
  if (reader.cut_short()) Notify(name + " ends inside a tree, which was left out.");
  trees = Rf_xlengthgets(trees, std::ssize(names));
  if (!names[0].empty()) trees.attr("names") = Strings(names);
  return MultiPhylo(trees, reader.taxa());
}

// [[Rcpp::export(rng = false)]]
SEXP core_run_options() {
  std::vector<std::string> names;
  for (const Option& option : RunOptions()) names.emplace_back(option.name);
  return Strings(names);
}
