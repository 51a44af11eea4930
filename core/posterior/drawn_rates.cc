#include "core/posterior/drawn_rates.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/math/elementary.h"

namespace coppice {
namespace {

constexpr int kDrawWork = 60;  // For a pattern in a category.

}  // namespace

DrawnRates::DrawnRates(const SiteBlocks& sites, const DirectedPartials& over_all_rates,
                       ThreadPool* pool)
    : all_(sites),
      drawn_(sites),
      whole_(sites, {sites.num_states}, pool),
      partials_(drawn_, {sites.num_states}, pool) {
  partials_.ShareMemory(over_all_rates);
}

bool DrawnRates::Suits(const Process& process, const SiteBlocks& sites) {
  return process.category_rates.size() > 1 && !process.ascertainment &&
         std::ranges::all_of(sites.weights, [](double weight) {
           return weight == std::floor(weight) && weight < 1e15;
         });
}

void DrawnRates::Draw(const Tree& tree, const Process& process, double rate, Random& random) {
  const std::vector<double>& rates = process.category_rates;
  Process plain = process;
  plain.category_rates = {1};
  plain.invariant = 0;
  one_category_.Assign(std::move(plain), all_);
  logs_.resize(rates.size());
  shares_.resize(rates.size());
  for (size_t category = 0; category < rates.size(); ++category) {
    logs_[category].resize(std::ranges::max(all_.origin) + 1);
    whole_.Evaluate(tree, one_category_, rate * rates[category], logs_[category]);
    shares_[category].clear();
  }

  const double odds =
      process.invariant / (1 - process.invariant) * static_cast<double>(rates.size());
  std::vector<double> chances(rates.size() + 1);
  for (int lane = 0; lane < all_.padded_size() && all_.origin[lane] >= 0; ++lane) {
    for (size_t category = 0; category < rates.size(); ++category)
      chances[category] = logs_[category][all_.origin[lane]];
    const double invariant = odds * SumOver(all_.constant[lane], process.root.data());
    chances.back() = invariant > 0 ? Log(invariant) : -kInfinity;
    const double best = std::ranges::max(chances);
    for (double& chance : chances) chance = Exp(chance - best);
    ShareOut(lane, chances, random);
  }
  drawn_.Regroup(all_, shares_, rates);
  partials_.SitesChange();
  work_ += 20'000 + static_cast<int64_t>(kDrawWork * rates.size() * all_.padded_size() +
                                         drawn_.codes.size());
}

void DrawnRates::ShareOut(int lane, std::span<const double> chances, Random& random) {
  auto left = static_cast<int64_t>(all_.weights[lane]);
  for (size_t category = 0; category < shares_.size() && left > 0; ++category) {
    const std::span<const double> rest = chances.subspan(category);
    const int64_t taken =
        random.Binomial(left, rest[0] / std::accumulate(rest.begin(), rest.end(), 0.0));
    if (taken > 0) shares_[category].push_back({lane, static_cast<double>(taken)});
    left -= taken;
  }
}

}  // namespace coppice
