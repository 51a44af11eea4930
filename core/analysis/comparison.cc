#include "core/analysis/comparison.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/analysis/analysis.h"
#include "core/analysis/wording.h"
#include "core/base/status.h"
#include "core/math/elementary.h"
#include "core/mcmc/sampler.h"

namespace coppice {
namespace {

// An analysis for each --model that names no part, or just one if there are none. All are resolved
// before any is run, so that a mistake in the last costs no time.
absl::StatusOr<std::vector<Analysis>> Candidates(const Spec& spec, const Hooks& hooks) {
  const int runs = spec.options.Count("runs");
  if (runs > kMostRuns) return BadInput("--runs must be at most ", kMostRuns, ".");
  ASSIGN_OR_RETURN(Inputs inputs, ReadInputs(spec));
  ASSIGN_OR_RETURN(const Dataset data, ResolveDataset(inputs, hooks));
  std::vector<std::string> general, for_parts;
  for (const std::string& model : spec.options.List("model")) {
    (SplitAssignment(model).name.empty() ? general : for_parts).push_back(model);
  }
  if (general.empty()) general.emplace_back();
  // A --param need not apply to every model, but must apply to one.
  ASSIGN_OR_RETURN(ParameterSettings settings,
                   ParameterSettings::Parse(spec.options.List("param")));
  std::vector<Analysis> analyses;
  for (const std::string& model : general) {
    Options& options = inputs.spec.options;
    options.Clear("model");
    if (!model.empty()) RETURN_IF_ERROR(options.Set("model", model));
    for (const std::string& text : for_parts) RETURN_IF_ERROR(options.Set("model", text));
    ASSIGN_OR_RETURN(Analysis analysis,
                     ResolveAnalysis(inputs, data, settings, analyses.empty() ? hooks : Hooks()));
    RETURN_IF_ERROR(
        CheckMemory(Sampler::BytesNeeded(analysis.model, {.runs = runs}, spec.options.Threads())));
    analyses.push_back(std::move(analysis));
  }
  RETURN_IF_ERROR(settings.CheckAllTaken());
  return analyses;
}

// The models of its parts, each once.
std::string ModelName(const Analysis& analysis) {
  std::vector<std::string> models;
  for (const auto& [name, value] : analysis.description.rows) {
    if ((name == "model" || name.starts_with("model.")) && std::ranges::count(models, value) == 0) {
      models.push_back(value);
    }
  }
  return Listed(models, models.size());
}

double SitesUsed(const Model& model) {
  double sites = 0;
  for (const Part& part : model.parts) {
    for (const double weight : part.patterns.weights) sites += weight;
  }
  return sites;
}

void AddBayesFactors(std::vector<ModelEvidence>& rows) {
  const auto best = std::ranges::max_element(
      rows, {}, [](const ModelEvidence& row) { return row.evidence.log_marginal_likelihood; });
  double total = 0;
  for (ModelEvidence& row : rows) {
    row.log_bayes_factor =
        row.evidence.log_marginal_likelihood - best->evidence.log_marginal_likelihood;
    if (&row != &*best) {
      row.log_bayes_factor_error =
          std::sqrt(Square(row.evidence.standard_error) + Square(best->evidence.standard_error));
    }
    total += Exp(row.log_bayes_factor);
  }
  for (ModelEvidence& row : rows) row.probability = Exp(row.log_bayes_factor) / total;
}

// Fine enough to check a small, fixed model against an exact answer, and else for a Bayes factor.
double DefaultError(const Model& model) {
  const bool fixed = std::ranges::none_of(
      model.parameters, [](const Parameter& parameter) { return parameter.prior.has_value(); });
  return std::clamp(0.0025 * model.num_taxa, fixed ? 0.0125 : 0.05, 0.1);
}

}  // namespace

absl::StatusOr<std::string> DescribeModels(const Spec& spec, const Hooks& hooks) {
  ASSIGN_OR_RETURN(const std::vector<Analysis> analyses, Candidates(spec, hooks));
  std::string text;
  for (const Analysis& analysis : analyses)
    text += (text.empty() ? "" : "\n") + analysis.description.text;
  return text;
}

absl::StatusOr<std::vector<ModelEvidence>> CompareModels(const Spec& spec, const Hooks& hooks) {
  const Options& options = spec.options;
  const auto start = std::chrono::steady_clock::now();
  const auto late = [&] {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return options.Given("max-seconds") && elapsed.count() >= options.Number("max-seconds");
  };
  ASSIGN_OR_RETURN(const std::vector<Analysis> analyses, Candidates(spec, hooks));
  for (const Analysis& analysis : analyses) {
    if (SitesUsed(analysis.model) == SitesUsed(analyses[0].model)) continue;
    return BadInput("--model: ", ModelName(analyses[0]), " and ", ModelName(analysis),
                    " cannot be compared, as +ASC sets constant characters aside under only one. "
                    "--exclude them under both.");
  }
  Hooks timed = hooks;
  timed.interrupted = [&] { return late() || hooks.interrupted(); };
  const uint64_t seed = options.Seed();
  std::vector<ModelEvidence> rows;
  for (const Analysis& analysis : analyses) {
    hooks.notice(Concat(analysis.description.text, DescriptionLine("seed", Concat(seed))));
    const std::string name = ModelName(analysis);
    // A model's estimate does not depend on the others, and its error is independent of theirs.
    const double error =
        options.Given("error") ? options.Number("error") : DefaultError(analysis.model);
    auto evidence = EstimateEvidence(analysis.model, DeriveSeed(seed, name), error,
                                     options.Count("runs"), options.Threads(), timed);
    if (absl::IsCancelled(evidence.status()) && late()) {
      return absl::DeadlineExceededError(
          Concat("--max-seconds passed before there was an estimate for ", name,
                 ". Allow more time, or a larger --error."));
    }
    RETURN_IF_ERROR(evidence.status());
    rows.push_back({.model = name, .evidence = *std::move(evidence), .seed = seed});
  }
  AddBayesFactors(rows);
  return rows;
}

}  // namespace coppice
