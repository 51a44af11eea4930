#include "core/summary/verdict.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/base/text.h"
#include "core/math/elementary.h"
#include "core/math/normal.h"
#include "core/summary/column_check.h"
#include "core/summary/tally.h"

namespace coppice {
namespace {

constexpr double kUncertain = 0.1;  // A split is uncertain between this and 1 less this.

// The chance that sound runs are said to disagree, shared among all the comparisons.
constexpr double kFalseAlarm = 1e-4;

// "the split {a, b, c and 4 more}", by the smaller side if it is unrooted.
std::string SplitName(std::vector<int> tips, int num_tips, bool rooted,
                      std::span<const std::string> taxa) {
  if (!rooted) tips = SmallerSide(std::move(tips), num_tips);
  std::string name = Concat(rooted ? "the clade " : "the split ", taxa.empty() ? "of taxa {" : "{");
  const size_t shown = tips.size() <= 4 ? tips.size() : 3;
  for (size_t i = 0; i < shown; ++i) {
    name += Concat(i == 0 ? "" : ", ", taxa.empty() ? Concat(tips[i] + 1) : taxa[tips[i]]);
  }
  return name + (shown < tips.size() ? Concat(" and ", tips.size() - shown, " more}") : "}");
}

// Keeps the worst of what it is shown. A subject is a number that the caller can name.
class Examiner {
 public:
  Examiner(int runs, int64_t draws) : runs_(runs), draws_(draws) {
    verdict_.min_ess = verdict_.parameter_ess = verdict_.tree_ess = static_cast<double>(draws);
    verdict_.max_rhat = 1;
  }

  // An error is at most the distance from 0 or 1, so splits nearer than this cannot lower min_ess.
  bool Matters(double p) const {
    return std::min(p, 1 - p) >= std::min(kUncertain, 0.5 / std::sqrt(verdict_.min_ess));
  }

  void AddColumn(int subject, const ColumnCheck& check) {
    if (check.constant) return;
    AddEss(subject, check.ess, subject >= Draws::kCommonColumns);
    if (check.rhat > verdict_.max_rhat) {
      verdict_.max_rhat = check.rhat;
      least_mixed_ = subject;
    }
    if (check.discord > column_.discord) column_ = {subject, check.discord};
  }

  void AddSplit(int subject, const Frequency& split) {
    const bool uncertain = std::min(split.probability, 1 - split.probability) >= kUncertain;
    AddEss(subject, uncertain ? split.ess : 0.25 / Square(split.mcse), false);
    const auto [low, high] = std::ranges::minmax(split.by_run);
    verdict_.max_split_gap = std::max(verdict_.max_split_gap, high - low);
    if (split.discord > split_.discord) split_ = {subject, split.discord, low, high};
  }

  Verdict Finish(double target, absl::FunctionRef<std::string(int)> name) {
    const double pairs = std::max(1, tests_) * std::max(1.0, runs_ * (runs_ - 1) / 2.0);
    const double max_discord = -NormalQuantile(kFalseAlarm / 2 / pairs);
    // R-hat is noisy below an ESS of 400, where 1.01 would ask for more than the target does.
    const double max_rhat = 1 + 4 / std::min(target, 400.0);
    Verdict& v = verdict_;
    const bool enough = draws_ >= int64_t{kMinDraws} * runs_;
    v.runs_agree = !enough || std::max(split_.discord, column_.discord) <= max_discord;
    v.converged = enough && v.runs_agree && v.min_ess >= target && v.max_rhat <= max_rhat;
    v.slowest = slowest_ == kNone ? "the number of draws" : name(slowest_);
    const std::string ess = absl::StrFormat("the smallest ESS is %.0f (%s; the target is %g)",
                                            std::floor(v.min_ess), v.slowest, target);
    if (!enough) {
      v.min_ess = std::min<double>(v.min_ess, runs_);
      v.message = "Not converged: there are too few draws to judge. Run for longer.";
    } else if (!v.runs_agree) {
      v.message = Concat(
          "Not converged: the runs disagree, and seem to be stuck on different peaks. ",
          split_.discord > max_discord
              ? absl::StrFormat("One gives %s a probability of %.2f, and another %.2f",
                                name(split_.subject), split_.low, split_.high)
              : Concat("They differ in ", name(column_.subject)),
          ". Do not use these results. Run for longer, or with more runs to find every peak.");
    } else if (v.min_ess < target) {
      v.message = Concat("Not converged: ", ess, ". Run for longer.");
    } else if (!v.converged) {
      v.message = absl::StrFormat(
          "Not converged: %s has an R-hat of %.3f, and the limit is %.3f. Run for longer.",
          name(least_mixed_), v.max_rhat, max_rhat);
    } else if (runs_ == 1) {
      v.message = Concat("Converged, as far as one run can show: ", ess,
                         ". Only a second run can show a missed peak.");
    } else {
      v.message = Concat("Converged: ", runs_, " independent runs agree, and ", ess, ".");
    }
    return v;
  }

 private:
  struct Gap {
    int subject = kNone;
    double discord = 0, low = 0, high = 0;
  };

  void AddEss(int subject, double ess, bool of_parameter) {
    ++tests_;
    double& least = of_parameter ? verdict_.parameter_ess : verdict_.tree_ess;
    least = std::min(least, ess);
    if (ess >= verdict_.min_ess) return;
    verdict_.min_ess = ess;
    slowest_ = subject;
  }

  int runs_;
  int64_t draws_;
  int tests_ = 0, slowest_ = kNone, least_mixed_ = kNone;
  Gap split_, column_;
  Verdict verdict_;
};

// Follows the splits that matter, and shows them from the least certain on, while they still do.
Tally ExamineSplits(const TreeSample& sample, int first_subject, Examiner& examiner) {
  Census census(sample.max_distinct);
  sample.for_each([&](const FlatTree& tree) {
    for (const uint64_t key : tree.splits) census.Add(key);
  });
  Tally tally(sample);
  const auto total = static_cast<double>(sample.size());
  std::vector<std::pair<double, int>> by_certainty;
  for (int id = 0; id < census.keys().size(); ++id) {
    const double p = static_cast<double>(census.counts()[id]) / total;
    if (!examiner.Matters(p)) continue;
    by_certainty.emplace_back(std::max(p, 1 - p),
                              tally.Follow(census.keys().key(id), census.counts()[id]));
  }
  if (by_certainty.empty()) return tally;
  sample.for_each([&](const FlatTree& tree) {
    for (const uint64_t key : tree.splits) tally.See(key);
    tally.EndDraw();
  });
  std::ranges::sort(by_certainty);
  for (const auto& [p, id] : by_certainty) {
    if (examiner.Matters(p)) examiner.AddSplit(first_subject + id, tally.Result(id));
  }
  return tally;
}

std::vector<int> TipsOf(const Draws& draws, uint64_t key) {
  for (const RunDraws& run : draws.runs) {
    for (int draw = 0; draw < run.size(); ++draw) {
      const FlatTree tree = run.Flat(draw);
      const auto place = std::ranges::find(tree.splits, key) - tree.splits.begin();
      if (place == std::ssize(tree.splits)) continue;
      return tree.TipsBelow(tree.num_tips + 1 + static_cast<int>(place));
    }
  }
  return {};
}

}  // namespace

Verdict Judge(const Draws& draws, double target_ess, std::span<const std::string> taxa) {
  const auto runs = static_cast<int>(draws.runs.size());
  if (runs == 0 || draws.runs[0].size() == 0) {
    return Examiner(std::max(runs, 1), 0).Finish(target_ess, [](int) { return std::string(); });
  }
  const TreeSample sample = SampleOf(draws);
  Examiner examiner(runs, sample.size());
  Ranker ranker(sample.size());
  const auto columns = static_cast<int>(draws.columns.size());
  for (int column = 0; column < columns; ++column) {
    examiner.AddColumn(column,
                       CheckColumn(draws.columns[column], draws.Column(column), runs, ranker));
  }
  const Tally tally = ExamineSplits(sample, columns, examiner);
  return examiner.Finish(target_ess, [&](int subject) {
    if (subject < columns) return draws.columns[subject];
    return SplitName(TipsOf(draws, tally.keys().key(subject - columns)), sample.num_tips,
                     sample.rooted, taxa);
  });
}

Verdict Judge(const TreeSummary& trees, double target_ess, std::span<const std::string> taxa) {
  Examiner examiner(static_cast<int>(trees.topologies[0].frequency.by_run.size()), trees.num_trees);
  for (int split = 0; split < std::ssize(trees.splits); ++split) {
    const Frequency& frequency = trees.splits[split].frequency;
    if (examiner.Matters(frequency.probability)) examiner.AddSplit(split, frequency);
  }
  return examiner.Finish(target_ess, [&](int split) {
    return SplitName(trees.splits[split].tips, trees.num_tips, trees.rooted, taxa);
  });
}

}  // namespace coppice
