#include "core/analysis/run.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

#include "core/analysis/analysis.h"
#include "core/analysis/clock.h"
#include "core/analysis/run_folder.h"
#include "core/analysis/sealed.h"

#include "core/base/numbers.h"
#include "core/base/status.h"

#include "core/mcmc/sampler.h"

namespace coppice {
namespace {

// A kill loses at most the larger of these, and one step.
constexpr double kCheckpointSeconds = 3, kCheckpointShare = 0.015;

SamplerSettings SettingsOf(const Options& options) {
  return {.seed = options.Seed(), .runs = options.Count("runs"), .ess = options.Number("ess")};
}

// One process's turn at a run: from its start or a checkpoint, until it ends or is stopped.
class Sitting {
 public:
  // `options` give the threads and the time limit.
  Sitting(const Options& options, const Hooks& hooks) : options_(options), hooks_(hooks) {}

  absl::StatusOr<Fit> Run(const Spec& spec);
  absl::StatusOr<Fit> GoOn(RunFolder::Saved saved, std::optional<RunFolder> folder);
  absl::StatusOr<Fit> Inspect(RunFolder::Saved saved);

 private:
  double Seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  absl::Status Restore(RunFolder::Saved saved);
  absl::Status Adopt(absl::StatusOr<Sampler> sampler) {
    if (!sampler.ok()) return sampler.status();
    sampler_ = std::make_unique<Sampler>(*std::move(sampler));
    return absl::OkStatus();
  }
  absl::Status Checkpoint();
  bool DrawsFillMemory() const;
  absl::Status StepUntilStopped();
  absl::StatusOr<Fit> Sample();
  Fit Result();
  absl::Status WithWayBack(const absl::Status& status) const;

  const Options& options_;
  const Hooks& hooks_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Analysis analysis_;
  std::unique_ptr<Sampler> sampler_;
  std::optional<RunFolder> folder_;
  std::string sealed_inputs_, sealed_sampler_;
};

absl::Status CheckFits(const Model& model, SamplerSettings settings, const Options& options) {
  if (settings.runs < 2 || settings.runs > kMostRuns) {
    return BadInput("--runs must be from 2 to ", kMostRuns,
                    ": it takes two runs to see whether they agree.");
  }
  // Under a time limit the target may be out of reach on purpose. Memory is then watched instead.
  if (options.Given("max-seconds")) settings.ess = std::min(settings.ess, SamplerSettings().ess);
  return CheckMemory(Sampler::BytesNeeded(model, settings, options.Threads()));
}

// The sampler holds each part's share of all change. A reader wants its rate.
void ShowRelativeRates(const Model& model, Draws& draws) {
  if (model.part_rates == kNone) return;
  const Parameter& shares = model.parameters[model.part_rates];
  for (size_t part = 0; part < shares.labels.size(); ++part) {
    const auto column =
        std::ranges::find(draws.columns, Concat(shares.name, ".", shares.labels[part]));
    if (column == draws.columns.end()) continue;
    for (RunDraws& run : draws.runs) {
      run.ScaleColumn(column - draws.columns.begin(), 1 / model.group_shares[part]);
    }
  }
}

absl::StatusOr<Fit> Sitting::Run(const Spec& spec) {
  ASSIGN_OR_RETURN(Inputs inputs, ReadInputs(spec));
  const SamplerSettings settings = SettingsOf(options_);
  RETURN_IF_ERROR(inputs.spec.options.Set("seed", Concat(settings.seed)));
  ASSIGN_OR_RETURN(analysis_, ResolveAnalysis(inputs, hooks_));
  RETURN_IF_ERROR(CheckFits(analysis_.model, settings, options_));
  // An analysis that cannot start leaves no folder behind, and replaces none.
  RETURN_IF_ERROR(Adopt(Sampler::Start(analysis_.model, settings, options_.Threads())));
  sealed_inputs_ = SaveInputs(inputs);
  if (options_.Given("out")) {
    ASSIGN_OR_RETURN(folder_, RunFolder::Create(options_.Text("out"), options_.Flag("force")));
    RETURN_IF_ERROR(folder_->WriteInputs(inputs, sealed_inputs_));
  }
  inputs = {};
  hooks_.notice(Concat(analysis_.description.text, DescriptionLine("seed", Concat(settings.seed))));
  return Sample();
}

absl::Status Sitting::Restore(RunFolder::Saved saved) {
  ASSIGN_OR_RETURN(analysis_, ResolveAnalysis(saved.inputs, Hooks()));
  sealed_inputs_ = std::move(saved.sealed_inputs);
  SamplerSettings settings = SettingsOf(saved.inputs.spec.options);
  if (saved.sampler.empty()) {
    RETURN_IF_ERROR(Adopt(Sampler::Start(analysis_.model, settings, options_.Threads())));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(std::string_view state, Unsealed(saved.sampler, "The checkpoint"));
  const std::string_view mark = SealOf(sealed_inputs_);
  if (!state.ends_with(mark)) return BadInput("The checkpoint is that of another run.");
  state.remove_suffix(mark.size());
  RETURN_IF_ERROR(Adopt(Sampler::Restore(analysis_.model, state, options_.Threads())));
  sealed_sampler_ = std::move(saved.sampler);
  return absl::OkStatus();
}

absl::StatusOr<Fit> Sitting::GoOn(RunFolder::Saved saved, std::optional<RunFolder> folder) {
  folder_ = std::move(folder);
  RETURN_IF_ERROR(Restore(std::move(saved)));
  SamplerSettings settings = sampler_->settings();
  if (options_.Given("ess")) settings.ess = options_.Number("ess");
  RETURN_IF_ERROR(CheckFits(analysis_.model, settings, options_));
  // Asking again for the same target changes nothing, unless the sampler had given up on it.
  const bool gave_up = sampler_->finished() && !sampler_->last_verdict().converged;
  if (settings.ess != sampler_->settings().ess || (gave_up && options_.Given("ess"))) {
    sampler_->Extend(settings.ess);
    if (folder_) RETURN_IF_ERROR(Checkpoint());
  } else if (sampler_->finished()) {
    hooks_.notice("The run had already ended. --ess takes it further.");
  }
  return Sample();
}

absl::StatusOr<Fit> Sitting::Inspect(RunFolder::Saved saved) {
  if (saved.sampler.empty()) return BadInput("The run has no checkpoint yet. Wait, or resume it.");
  RETURN_IF_ERROR(Restore(std::move(saved)));
  return Result();
}

absl::Status Sitting::Checkpoint() {
  sealed_sampler_ = std::string();
  sealed_sampler_ = Sealed(std::move(sampler_->Save().append(SealOf(sealed_inputs_))));
  if (!folder_) return absl::OkStatus();
  return folder_->WriteCheckpoint(sealed_sampler_, Seconds() >= kCheckpointSeconds);
}

bool Sitting::DrawsFillMemory() const {
  // The sampler keeps up to eight draws for each effective one. This leaves room for twice as many.
  SamplerSettings settings = sampler_->settings();
  settings.ess = std::min(settings.ess, settings.runs * (sampler_->draws().runs[0].size() / 4.0));
  return !CheckMemory(Sampler::BytesNeeded(analysis_.model, settings, options_.Threads())).ok();
}

absl::Status Sitting::StepUntilStopped() {
  double saved_at = 0;
  while (!sampler_->finished()) {
    if (hooks_.interrupted()) {
      if (folder_) RETURN_IF_ERROR(Checkpoint());
      return absl::CancelledError("Interrupted.");
    }
    sampler_->Step();
    const double now = Seconds(), target = sampler_->settings().ess;
    if (sampler_->finished()) break;
    if (options_.Given("max-seconds") && now >= options_.Number("max-seconds")) {
      hooks_.notice(Concat("Stopped by --max-seconds ", options_.Text("max-seconds"), "."));
      break;
    }
    const Verdict& verdict = sampler_->last_verdict();
    const std::string status =
        verdict.slowest.empty() ? ""
                                : Concat(": ESS ", static_cast<int64_t>(verdict.min_ess),
                                         sampler_->warming_up() ? "" : " of " + ExactText(target),
                                         " for ", verdict.slowest.substr(0, 60));
    if (sampler_->warming_up()) {
      hooks_.progress(0, "warming up" + status);
    } else {
      hooks_.progress(std::min(verdict.min_ess / target, 0.99), "sampling" + status);
    }
    if (now - saved_at < std::max(kCheckpointSeconds, kCheckpointShare * now)) continue;
    saved_at = now;
    if (DrawsFillMemory()) {
      hooks_.notice("Stopped, as more draws would not fit in memory.");
      break;
    }
    if (folder_) RETURN_IF_ERROR(Checkpoint());
  }
  return Checkpoint();
}

absl::StatusOr<Fit> Sitting::Sample() {
  RETURN_IF_ERROR(WithWayBack(StepUntilStopped()));
  Fit fit = Result();
  if (folder_) RETURN_IF_ERROR(WithWayBack(folder_->WriteResults(fit, hooks_)));
  return fit;
}

Fit Sitting::Result() {
  Fit fit{.description = analysis_.description,
          .draws = sampler_->draws(),
          .warm_up = sampler_->warming_up(),
          .verdict = sampler_->finished() ? sampler_->last_verdict() : sampler_->CurrentVerdict(),
          .seed = sampler_->settings().seed,
          .ess = sampler_->settings().ess,
          .inputs = std::move(sealed_inputs_),
          .sampler = std::move(sealed_sampler_)};
  ShowRelativeRates(analysis_.model, fit.draws);
  if (analysis_.rate_from_dates && !analysis_.model.parts.empty() && !sampler_->warming_up()) {
    const std::optional<std::string> warning = MissingDateSignal(analysis_, fit.draws);
    fit.description.rows.push_back({"date_signal", warning ? "false" : "true"});
    if (warning) fit.verdict.message += " " + *warning;
  }
  sampler_.reset();
  return fit;
}

absl::Status Sitting::WithWayBack(const absl::Status& status) const {
  if (status.ok() || !folder_) return status;
  return {status.code(), Concat(status.message(), " The run in ", folder_->path(),
                                " can be resumed from its last checkpoint.")};
}

absl::StatusOr<RunFolder::Saved> SavedOf(const Fit& fit) {
  ASSIGN_OR_RETURN(Inputs inputs, LoadInputs(fit.inputs, "The fit"));
  return RunFolder::Saved{std::move(inputs), fit.inputs, fit.sampler};
}

}  // namespace

absl::StatusOr<Description> Describe(const Spec& spec, const Hooks& hooks) {
  ASSIGN_OR_RETURN(const Inputs inputs, ReadInputs(spec));
  ASSIGN_OR_RETURN(Analysis analysis, ResolveAnalysis(inputs, hooks));
  RETURN_IF_ERROR(CheckFits(analysis.model, SettingsOf(spec.options), spec.options));
  return std::move(analysis.description);
}

absl::StatusOr<Fit> Run(const Spec& spec, const Hooks& hooks) {
  return Sitting(spec.options, hooks).Run(spec);
}

absl::StatusOr<Fit> Extend(const Fit& fit, const Options& options, const Hooks& hooks) {
  ASSIGN_OR_RETURN(RunFolder::Saved saved, SavedOf(fit));
  return Sitting(options, hooks).GoOn(std::move(saved), std::nullopt);
}

absl::StatusOr<Fit> Resume(const std::string& folder, const Options& options, const Hooks& hooks) {
  ASSIGN_OR_RETURN(RunFolder locked, RunFolder::Open(folder));
  ASSIGN_OR_RETURN(RunFolder::Saved saved, RunFolder::Read(folder));
  RETURN_IF_ERROR(locked.CheckUnchanged(saved.inputs, hooks));
  return Sitting(options, hooks).GoOn(std::move(saved), std::move(locked));
}

absl::StatusOr<Fit> ReadRun(const std::string& folder) {
  ASSIGN_OR_RETURN(RunFolder::Saved saved, RunFolder::Read(folder));
  return Sitting(Options(), Hooks()).Inspect(std::move(saved));
}

absl::Status WriteRun(const Fit& fit, const std::string& folder, bool force) {
  ASSIGN_OR_RETURN(const RunFolder created, RunFolder::Create(folder, force));
  RETURN_IF_ERROR(created.WriteInputs({}, fit.inputs));
  RETURN_IF_ERROR(created.WriteCheckpoint(fit.sampler, false));
  return created.WriteResults(fit, Hooks());
}

std::string DefaultFolder(const std::string& alignment_path) {
  std::filesystem::path name = std::filesystem::path(alignment_path).filename();
  if (name.extension() == ".gz") name = name.stem();
  return name.stem().string() + ".coppice";
}

}  // namespace coppice
