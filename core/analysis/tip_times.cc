#include "core/analysis/tip_times.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "core/alignment/message.h"
#include "core/analysis/clades.h"
#include "core/analysis/parameters.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/io/dates.h"
#include "core/io/file.h"
#include "core/io/table.h"

namespace coppice {
namespace {

DateTable FromMemory(std::span<const Spec::TipTime> times, bool ages) {
  DateTable table{.source = ages ? "--ages" : "--dates", .ages = ages, .entries = {}};
  for (const Spec::TipTime& time : times) {
    table.entries.push_back({time.taxon, time.text.empty() ? ExactText(time.value) : time.text});
  }
  return table;
}

// No entries if the options give no dates.
absl::StatusOr<DateTable> AskedDates(const Inputs& inputs, std::span<const std::string> taxa) {
  const Spec& spec = inputs.spec;
  const Inputs::File *dates = inputs.Find("dates"), *ages = inputs.Find("ages");
  const bool names = spec.options.Text("dates") == "names" || spec.options.Given("date-regex");
  const bool sources[] = {dates != nullptr || !spec.dates.empty(),
                          ages != nullptr || !spec.ages.empty(), names};
  if (std::ranges::count(sources, true) > 1) {
    return BadInput("Give the tips' times in one way: --dates, --ages or --date-regex.");
  }
  if (names) return DatesFromNames(taxa, spec.options.Text("date-regex"));
  if (dates != nullptr) return ParseDateTable(dates->text, dates->path);
  if (ages != nullptr) return ParseDateTable(ages->text, ages->path, true);
  return spec.ages.empty() ? FromMemory(spec.dates, false) : FromMemory(spec.ages, true);
}

// The value of --calibrate: a prior or, for a tip, an age.
struct Asked {
  Calibration calibration;
  std::optional<double> fixed;
};

absl::StatusOr<Asked> ParseCalibration(const std::string& text, const Dataset& data,
                                       std::span<const NamedSet> clades) {
  const Assignment assignment = SplitAssignment(text);
  if (assignment.name.empty())
    return BadInput("It needs NAME=PRIOR, such as 'root=uniform(60,70)'.");
  Asked asked;
  Calibration& calibration = asked.calibration;
  calibration.name = assignment.name;
  if (absl::EqualsIgnoreCase(assignment.name, "root")) {
    calibration.name = "root";
    calibration.tips = OtherTips({}, data.alignment.num_taxa());
  } else {
    auto tips = FindTaxa({&assignment.name, 1}, data, clades);
    if (!tips.ok()) return BadInput(tips.status().message(), " --clade NAME=A,B names a clade.");
    if (tips->empty()) return BadInput("Its taxa have been deleted.");
    calibration.tips = *std::move(tips);
  }
  if (const auto numbers = ParseNumbers(assignment.value)) {
    if (calibration.tips.size() > 1) {
      return BadInput("A node's age needs a prior, such as a narrow uniform(a,b), not a number.");
    }
    if (numbers->size() > 1 || numbers->front() < 0)
      return BadInput("An age is one number from 0.");
    asked.fixed = numbers->front();
    return asked;
  }
  ASSIGN_OR_RETURN(calibration.age, Distribution::Parse(assignment.value));
  if (calibration.age.on_simplex()) return BadInput("An age is one number, not a Dirichlet.");
  if (calibration.age.Cdf(0) > 0.999)
    return BadInput("An age is a time before the latest tip, above 0.");
  return asked;
}

std::string TimeText(const DateRange& range) {
  const std::string low = NumberText(range.low, 8);
  return range.low == range.high ? low : Concat(low, " to ", NumberText(range.high, 8));
}

// Dates the `tips`. Age 0 is the latest time that any of them may have.
absl::Status AddDates(const DateTable& table, const Options& options, std::span<const int> tips,
                      const Dataset& data, const Hooks& hooks, Analysis& analysis) {
  std::vector<std::string> names, dropped = data.deleted;
  for (const int tip : tips) names.push_back(data.taxa()[tip]);
  for (const int tip : OtherTips(tips, analysis.model.num_taxa))
    dropped.push_back(data.taxa()[tip]);
  DateOptions reading{.offset = std::nullopt, .dropped = dropped};
  if (options.Given("date-offset")) reading.offset = options.Number("date-offset");
  ASSIGN_OR_RETURN(const std::vector<DateRange> times, ResolveDates(table, names, reading));
  const auto least = std::ranges::min_element(times, {}, &DateRange::low) - times.begin();
  const auto most = std::ranges::max_element(times, {}, &DateRange::high) - times.begin();
  const double origin = table.ages ? times[least].low : times[most].high;
  Model& model = analysis.model;
  int ranges = 0;
  std::string all;
  for (size_t i = 0; i < times.size(); ++i) {
    const double young = table.ages ? times[i].low - origin : origin - times[i].high;
    const double old = table.ages ? times[i].high - origin : origin - times[i].low;
    model.tip_ages[tips[i]] = (young + old) / 2;
    all += Concat(ExactText(times[i].low), " ", ExactText(times[i].high), "\n");
    if (young == old) continue;
    model.calibrations.push_back(
        {names[i], {tips[i]}, Distribution(Distribution::Kind::kUniform, {young, old})});
    ++ranges;
  }
  const auto oldest = table.ages ? most : least, newest = table.ages ? least : most;
  const std::string kind = table.ages ? "age" : "date";
  analysis.Record("oldest_tip_" + kind, TimeText(times[oldest]), names[oldest]);
  analysis.Record("newest_tip_" + kind, TimeText(times[newest]), names[newest]);
  analysis.description.rows.push_back({kind + "s_checksum", Checksum(all)});
  if (ranges > 0) analysis.Record("tips_with_ranges", Concat(ranges), "uniform within each range");
  analysis.description.methods += Concat(
      "The tips had ", kind, "s from ", NumberText(times[least].low, 8), " to ",
      NumberText(times[most].high, 8),
      ranges > 0 ? Concat(", of which ", ranges, " were sampled uniformly within their ranges")
                 : "",
      ". ");
  if (!table.ages) {
    model.latest_date = analysis.description.latest_date = origin;
    analysis.description.has_dates = true;
  } else if (origin != 0) {
    hooks.notice(
        Concat("The latest tip has age ", NumberText(origin),
               ". Calibrations and results count time from that tip, not from the present."));
  }
  return absl::OkStatus();
}

// A node must be able to be older than every tip and calibrated node below it.
absl::Status CheckPossible(const Model& model, const Dataset& data) {
  std::vector<double> youngest = model.tip_ages;
  for (const Calibration& tip : model.calibrations) {
    if (tip.tips.size() == 1) youngest[tip.tips[0]] = std::max(tip.age.lower(), 0.0);
  }
  for (const Calibration& outer : model.calibrations) {
    if (outer.tips.size() == 1) continue;
    const auto refuse = [&](const std::string& name, double age) {
      return BadInput("--calibrate: ", Quoted(outer.name), " is at most ",
                      NumberText(outer.age.upper()), " old, but it holds ", Quoted(name),
                      ", which is at least ", NumberText(age),
                      " old. Ages are times before the latest tip.");
    };
    for (const int tip : outer.tips) {
      if (youngest[tip] >= outer.age.upper()) return refuse(data.taxa()[tip], youngest[tip]);
    }
    for (const Calibration& inner : model.calibrations) {
      if (inner.age.lower() >= outer.age.upper() && std::ranges::includes(outer.tips, inner.tips)) {
        return refuse(inner.name, inner.age.lower());
      }
    }
  }
  return absl::OkStatus();
}

// With tips of 2020, root=normal(1995,2) can only mean a year.
absl::Status CheckNotAYear(const Asked& asked, double latest_date) {
  const auto at = [&](double p) {
    return asked.fixed ? *asked.fixed : asked.calibration.age.Quantile(p);
  };
  if (latest_date < 1500 || at(0.05) < latest_date - 500 || at(0.5) > latest_date)
    return absl::OkStatus();
  return BadInput("--calibrate: ", Quoted(asked.calibration.name),
                  " seems to be given a year, but it needs an age before the latest tip. The year ",
                  NumberText(at(0.5)), " is the age ", NumberText(latest_date - at(0.5)),
                  ". If the age was meant, give the tips' times with --ages.");
}

void AddCalibrations(std::span<const Asked> all, TipTimes& times, Analysis& analysis) {
  std::vector<std::string> phrases;
  for (const auto& [calibration, fixed] : all) {
    const double age = fixed ? *fixed : QuantileAbove(calibration.age, 0, 0.5);
    const std::string text = fixed ? ExactText(*fixed) : calibration.age.ToString();
    analysis.Record((fixed ? "fixed.age." : "prior.age.") + calibration.name, text,
                    fixed ? "" : PriorRange(calibration.age, 0));
    phrases.push_back(Concat(calibration.name, fixed ? " = " : " ~ ", text));
    if (!fixed) analysis.model.calibrations.push_back(calibration);
    times.scale = std::max(times.scale, age);
    if (calibration.tips.size() == 1) {
      analysis.model.tip_ages[calibration.tips[0]] = age;
    } else {
      times.node_calibrated = true;
    }
  }
  if (phrases.empty()) return;
  analysis.description.methods +=
      Concat("Ages before the latest tip were calibrated as ", Listed(phrases, phrases.size()),
             "; calibration densities multiplied the tree prior. ");
}

}  // namespace

absl::StatusOr<TipTimes> AddTimes(const Inputs& inputs, const Dataset& data,
                                  std::span<const NamedSet> clades, const Hooks& hooks,
                                  Analysis& analysis) {
  const Options& options = inputs.spec.options;
  Model& model = analysis.model;
  std::vector<Asked> calibrations;
  std::vector<int> calibrated_tips;
  for (const std::string& text : options.List("calibrate")) {
    auto asked = ParseCalibration(text, data, clades);
    if (!asked.ok()) return At("--calibrate " + Quoted(text), asked.status());
    const std::vector<int>& tips = asked->calibration.tips;
    for (const Asked& earlier : calibrations) {
      if (earlier.calibration.tips != tips) continue;
      return BadInput("--calibrate: ", Quoted(earlier.calibration.name), " and ",
                      Quoted(asked->calibration.name), " are the same node. Keep one.");
    }
    if (tips.size() == 1) calibrated_tips.push_back(tips[0]);
    calibrations.push_back(*std::move(asked));
  }
  // A tip's calibration takes the place of its date.
  std::ranges::sort(calibrated_tips);
  const std::vector<int> tips = OtherTips(calibrated_tips, model.num_taxa);
  if (tips.empty())
    return BadInput("--calibrate: ages count from the latest tip, so leave it out.");
  std::vector<std::string> names;
  names.reserve(tips.size());
  for (const int tip : tips) names.push_back(data.taxa()[tip]);

  ASSIGN_OR_RETURN(DateTable table, AskedDates(inputs, names));
  TipTimes times{.asked = !table.entries.empty()};
  if (!times.asked && options.Text("dates") != "none" && !data.blocks.dates.entries.empty()) {
    const auto kind = TreePrior::ParseKind(options.Text("prior"));
    if (kind.ok() && *kind < TreePrior::Kind::kKingman) {
      hooks.notice("The file's tip dates are not used, as the tree prior has no clock.");
    } else {
      hooks.notice("Using the file's tip dates. --dates none ignores them.");
      table = data.blocks.dates;
    }
  }
  times.given = !table.entries.empty();
  if (!times.given && options.Given("date-offset")) return BadInput("--date-offset needs --dates.");
  model.tip_ages.assign(model.num_taxa, 0);
  if (times.given) RETURN_IF_ERROR(AddDates(table, options, tips, data, hooks, analysis));
  times.scale = std::ranges::max(model.tip_ages);
  if (times.given && times.scale == 0 && calibrations.empty()) {
    hooks.notice("Every tip has the same date, so the dates say nothing about the rate.");
  }
  for (const Asked& asked : calibrations)
    RETURN_IF_ERROR(CheckNotAYear(asked, model.latest_date.value_or(0)));
  AddCalibrations(calibrations, times, analysis);
  RETURN_IF_ERROR(CheckPossible(model, data));
  if (std::ranges::max(model.tip_ages) == 0) model.tip_ages.clear();
  analysis.description.tip_ages = model.tip_ages;
  return times;
}

}  // namespace coppice
