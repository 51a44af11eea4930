#include "core/priors/tree_prior.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/base/status.h"
#include "core/math/elementary.h"
#include "core/math/special.h"
#include "core/priors/topology_counts.h"

namespace coppice {
namespace {

// In the order of TreePrior::Kind.
constexpr std::array<std::string_view, 9> kNames = {"uniform", "rooted-uniform", "polytomy",
                                                    "kingman", "coalescent",     "growth",
                                                    "skyline", "yule",           "birth-death"};

// The log mass of one unrooted topology with `inner` inner nodes.
double LogPolytomyMass(int tips, int inner, bool equal_classes) {
  struct Table {
    int tips = 0;
    bool equal_classes = false;
    std::vector<double> masses;
  };
  thread_local Table table;  // It takes tips^2 steps to fill.
  if (table.tips != tips || table.equal_classes != equal_classes) {
    table = {tips, equal_classes, LogPolytomyClassMasses(tips, equal_classes)};
    const std::vector<double> counts = LogPolytomyCounts(tips);
    for (size_t m = 0; m < counts.size(); ++m) table.masses[m] -= counts[m];
  }
  return table.masses[inner - 1];
}

// Integrates the number of pairs of lineages over time, from one merger on to a later one.
class PairTime {
 public:
  explicit PairTime(const Timeline& timeline) : tips_(timeline.tips), mergers_(timeline.mergers) {}

  // Goes on through merger `end - 1`. Time runs by `clock`, which increases with age.
  template <typename Clock>
  double Until(int end, const Clock& clock) {
    double sum = 0;
    const auto advance = [&](double age) {
      const double time = clock(age);
      sum += lineages_ * (lineages_ - 1) * (time - now_);
      now_ = time;
    };
    if (tip_ == 0 && tips_.front() == tips_.back()) {
      now_ = clock(tips_[0]);
      lineages_ = static_cast<double>(tip_ = tips_.size());
    }
    for (; merger_ < end; ++merger_, lineages_ -= 1) {
      for (; tip_ < tips_.size() && tips_[tip_] <= mergers_[merger_]; ++tip_, lineages_ += 1) {
        if (tip_ == 0 || tips_[tip_] != tips_[tip_ - 1]) advance(tips_[tip_]);
      }
      advance(mergers_[merger_]);
    }
    return sum / 2;
  }

 private:
  std::span<const double> tips_, mergers_;
  size_t tip_ = 0;
  int merger_ = 0;
  double lineages_ = 0, now_ = 0;
};

double SkylineDensity(const Timeline& timeline, std::span<const double> sizes) {
  const int groups = static_cast<int>(sizes.size());
  const int mergers = static_cast<int>(timeline.mergers.size());
  PairTime pair_time(timeline);
  double sum = 0;
  for (int group = 0, begin = 0; group < groups; ++group) {
    const int end = SkylineGroupEnd(group, groups, mergers);
    const double size = sizes[group];
    if (!(size > 0)) return -kInfinity;
    sum -= pair_time.Until(end, std::identity()) / size;
    if (size != 1) sum -= (end - begin) * Log(size);
    begin = end;
  }
  return sum;
}

double GrowthDensity(const Timeline& timeline, double size, double growth) {
  if (!(size > 0)) return -kInfinity;
  const int mergers = static_cast<int>(timeline.mergers.size());
  const double inverse = 1 / growth;
  const bool constant = std::abs(growth) < 1e-200;
  const double pair_time = PairTime(timeline).Until(
      mergers, [&](double age) { return constant ? age : Expm1(growth * age) * inverse; });
  if (!(pair_time < kInfinity)) return -kInfinity;
  double ages = 0;
  for (const double age : timeline.mergers) ages += age;
  return growth * ages - mergers * Log(size) - pair_time / size;
}

// The origin and the n - 1 ages are the order statistics of n draws with P(age > t) = 1 / W(t),
// where W(t) = 1 + c (exp(r t) - 1) (Gernhard 2008; Stadler 2009), and ranked topologies are
// equally likely. Yule has c = 1.
double BirthDeathDensity(const Timeline& timeline, double r, double c) {
  if (!(r > 0 && c > 0 && c < kInfinity)) return -kInfinity;
  const int mergers = static_cast<int>(timeline.mergers.size());
  const double present = timeline.tips[0], root = timeline.mergers.back() - present;
  double ages = root, log_bends = 0;
  for (const double age : timeline.mergers) ages += age - present;
  if (c != 1) {
    // W(t) exp(-r t), which lies between 1 and c.
    const auto bend = [&](double t) { return 1 + (1 - c) * Expm1(-r * t); };
    double product = bend(root);
    for (const double age : timeline.mergers) {
      product *= Square(bend(age - present));
      if (!(product > 1e-100 && product < 1e100)) log_bends += Log(std::exchange(product, 1));
    }
    log_bends += Log(product);
  }
  return mergers * Log(2 * c * r) - LogFactorial(mergers) - r * ages - log_bends;
}

// A later merger leaves k lineages for longer, and k - 1 for less long.
void CoalescentSlopes(const Timeline& timeline, std::span<const double> sizes, double growth,
                      std::span<double> slopes) {
  const int groups = static_cast<int>(sizes.size()), mergers = static_cast<int>(slopes.size());
  int tips = 0;
  for (int group = 0, merger = 0; group < groups; ++group) {
    const double here = 0.5 / sizes[group], next = 0.5 / sizes[std::min(group + 1, groups - 1)];
    for (const int end = SkylineGroupEnd(group, groups, mergers); merger < end; ++merger) {
      const double age = timeline.mergers[merger];
      while (tips <= mergers && timeline.tips[tips] <= age) ++tips;
      const double k = tips - merger;
      const double slope = (k - 1) * ((k - 2) * (merger + 1 == end ? next : here) - k * here);
      slopes[merger] = growth == 0 ? slope : growth + slope * Exp(growth * age);
    }
  }
}

// The c of BirthDeathDensity: the sampled share over one less the turnover.
double Bend(TreePrior::Kind kind, std::span<const double> values) {
  return kind == TreePrior::Kind::kYule ? 1 : values[2] / (1 - values[1]);
}

void BirthDeathSlopes(const Timeline& timeline, double r, double c, std::span<double> slopes) {
  for (size_t merger = 0; merger < slopes.size(); ++merger) {
    const double root = merger + 1 == slopes.size() ? 1 : 0;
    const double fading =
        c == 1 ? 0 : (1 - c) * Exp(-r * (timeline.mergers[merger] - timeline.tips[0]));
    slopes[merger] = r * ((2 + root) * fading / (c + fading) - 1 - root);
  }
}

}  // namespace

absl::StatusOr<TreePrior::Kind> TreePrior::ParseKind(std::string_view name) {
  const std::string plain = absl::StrReplaceAll(
      absl::AsciiStrToLower(absl::StripAsciiWhitespace(ToAbsl(name))), {{"_", "-"}});
  const auto found = std::ranges::find(kNames, plain);
  if (found != kNames.end()) return static_cast<Kind>(found - kNames.begin());
  std::string names;
  for (const std::string_view known : kNames) names += Concat(names.empty() ? "" : ", ", known);
  return BadInput("There is no tree prior called \"", name.substr(0, 80), "\". The priors are ",
                  names, ".");
}

std::string_view TreePrior::name() const { return kNames[static_cast<size_t>(kind)]; }

std::vector<std::string> TreePrior::ParameterNames() const {
  if (kind == Kind::kCoalescent || kind == Kind::kSkyline) return {"pop_size"};
  if (kind == Kind::kGrowth) return {"pop_size", "growth_rate"};
  if (kind == Kind::kYule) return {"birth_rate"};
  if (kind == Kind::kBirthDeath) return {"diversification", "turnover", "sampling_fraction"};
  return {};
}

double TreePrior::LogTopologyMass(const Tree& tree) const {
  if (kind == Kind::kRootedUniform) return -LogRootedTopologies(tree.num_tips);
  if (kind != Kind::kPolytomy || tree.num_tips < 4) return -LogUnrootedTopologies(tree.num_tips);
  // A node that stands for k binary ones has k + 2 edges, and so (2k - 1)!! resolutions.
  thread_local std::vector<int> merged;
  merged.assign(tree.num_nodes(), 1);
  int inner = 0;
  double log_resolutions = 0;
  for (int node = tree.FirstPostorder(); node != kNone; node = tree.NextPostorder(node)) {
    if (tree.IsTip(node)) continue;
    if (node != tree.root && tree.length[node] == 0) {
      merged[tree.parent[node]] += merged[node];
    } else {
      ++inner;
      log_resolutions += LogUnrootedTopologies(merged[node] + 2);
    }
  }
  return LogPolytomyMass(tree.num_tips, inner, equal_classes) - log_resolutions;
}

double TreePrior::LogDensity(const Timeline& timeline, std::span<const double> values) const {
  switch (kind) {
    case Kind::kKingman:
      return -PairTime(timeline).Until(static_cast<int>(timeline.mergers.size()), std::identity());
    case Kind::kGrowth:
      return GrowthDensity(timeline, values[0], values[1]);
    case Kind::kBirthDeath:
      if (!(values[1] >= 0 && values[2] <= 1)) return -kInfinity;
      [[fallthrough]];
    case Kind::kYule:
      return BirthDeathDensity(timeline, values[0], Bend(kind, values));
    default:
      return SkylineDensity(timeline, values);
  }
}

void TreePrior::Slopes(const Timeline& timeline, std::span<const double> values,
                       std::vector<double>& slopes) const {
  slopes.resize(timeline.mergers.size());
  if (kind == Kind::kYule || kind == Kind::kBirthDeath) {
    BirthDeathSlopes(timeline, values[0], Bend(kind, values), slopes);
  } else if (kind == Kind::kGrowth) {
    CoalescentSlopes(timeline, values.first(1), values[1], slopes);
  } else {
    constexpr std::array kUnit = {1.0};
    CoalescentSlopes(timeline, kind == Kind::kKingman ? kUnit : values, 0, slopes);
  }
}

}  // namespace coppice
