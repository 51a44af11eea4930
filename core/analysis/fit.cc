#include "core/analysis/fit.h"

#include <cmath>

#include "core/analysis/sealed.h"
#include "core/analysis/version.h"
#include "core/base/archive.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/table.h"

namespace coppice {
namespace {

int DrawsPerRun(const Fit& fit) { return fit.draws.runs.empty() ? 0 : fit.draws.runs[0].size(); }

std::string EssText(double ess) { return NumberText(std::floor(ess * 10) / 10, 12); }

}  // namespace

std::string SaveFit(const Fit& fit) {
  ArchiveWriter archive;
  archive(fit);
  return Sealed(archive.Take());
}

absl::StatusOr<Fit> LoadFit(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string_view within, Unsealed(bytes, "The fit"));
  Fit fit;
  ArchiveReader archive(within);
  archive(fit);
  if (!archive.complete()) return BadInput("These bytes are not those of a fit.");
  return fit;
}

std::vector<Description::Row> SummaryRows(const Fit& fit) {
  const Verdict& verdict = fit.verdict;
  std::vector<Description::Row> rows = {
      {"converged", verdict.converged ? "true" : "false"},
      {"min_ess", EssText(verdict.min_ess)},
      {"slowest", verdict.slowest},
      {"target_ess", ExactText(fit.ess)},
      {"max_rhat", NumberText(verdict.max_rhat, 5)},
      {"max_split_gap", NumberText(verdict.max_split_gap, 3)},
      {"verdict", verdict.message},
      {"runs", Concat(fit.draws.runs.size())},
      {"draws_per_run", Concat(DrawsPerRun(fit))},
      {"iterations_per_draw", Concat(fit.draws.iterations_per_draw)},
      {"seed", Concat(fit.seed)},
      {"version", std::string(kVersion)},
      {"format", Concat(kRunFormat)},
  };
  rows.insert(rows.end(), fit.description.rows.begin(), fit.description.rows.end());
  return rows;
}

std::string MethodsText(const Fit& fit) {
  const Verdict& verdict = fit.verdict;
  const std::string_view group = fit.description.rooted ? "clade" : "split";
  std::string text = Concat(
      "Trees were sampled by Markov chain Monte Carlo with coppice ", kVersion, " (seed ", fit.seed,
      "). ", fit.description.methods, "After an automatic warm-up, ", fit.draws.runs.size(),
      " independent runs each gave ", DrawsPerRun(fit),
      " draws. The smallest effective sample size (ESS) of any parameter or uncertain ", group,
      " was ", NumberText(std::floor(verdict.min_ess), 12), ", for a target of ",
      ExactText(fit.ess), "; the largest rank-normalised R-hat (Vehtari et al. 2021) was ",
      NumberText(verdict.max_rhat, 4), "; and the runs differed by at most ",
      NumberText(verdict.max_split_gap, 2), " in the probability of any ", group, ". ",
      verdict.converged ? "By these measures the runs had converged."
                        : "THE RUNS HAD NOT CONVERGED, so these results should not be reported.");
  for (const Description::Row& row : fit.description.rows) {
    if (row.name != "date_signal" || row.value != "false") continue;
    text +=
        " The dates carried little or no signal about the rate, so the ages come mostly from the "
        "prior.";
  }
  text += "\n\nReferences\n\n";
  for (const std::string& citation : fit.description.citations) text += citation + "\n";
  return text +
         "Vehtari A, Gelman A, Simpson D, Carpenter B, Buerkner P-C (2021). Rank-normalization, "
         "folding, and localization: an improved R-hat for assessing convergence of MCMC. Bayesian "
         "Analysis 16:667-718.\n";
}

}  // namespace coppice
