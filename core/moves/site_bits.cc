#include "core/moves/site_bits.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace coppice {
namespace {

constexpr int kBlockBits = 64 * kLanes;

struct Site {
  const SiteBlocks* blocks;
  int lane;
  double weight;
};

// Whether two states each occur twice.
bool Informative(const SiteBlocks& sites, int lane) {
  StateSet once = 0, twice = 0;
  for (int tip = 0; tip < sites.num_tips; ++tip) {
    const int code = sites.Codes(tip)[lane];
    const StateSet state = code < sites.num_states ? sites.code_sets[code] : 0;
    twice |= once & state;
    once |= state;
  }
  return (twice & (twice - 1)) != 0;
}

}  // namespace

SiteBits::SiteBits(const Target& target, int limit, Random* bootstrap) {
  std::vector<Site> candidates;
  double total = 0, all_sites = 0;
  for (int part = 0; part < target.model().parts.size(); ++part) {
    const SiteBlocks& sites = target.sites(part);
    states = std::max(states, sites.num_states);
    all_sites += sites.num_sites;
    for (int lane = 0; lane < sites.padded_size(); ++lane) {
      if (sites.weights[lane] == 0 || sites.constant[lane] != 0) continue;
      if (bootstrap == nullptr && !Informative(sites, lane)) continue;
      candidates.push_back({&sites, lane, sites.weights[lane]});
      total += sites.weights[lane];
    }
  }
  share = total == 0 ? 0 : total / all_sites;
  const double wanted = std::min<double>(limit, std::round(total));
  if (bootstrap != nullptr) {
    const double scale = wanted / total;
    total = 0;
    for (Site& site : candidates) {
      // Thinning is random enough for the light patterns.
      const double weight = site.weight * scale;
      total += site.weight =
          weight < 1 ? 2 * weight * bootstrap->Uniform() : bootstrap->Gamma(weight);
    }
  }

  const int tips = target.model().num_taxa;
  blocks = std::max(1, (static_cast<int>(wanted) + kBlockBits - 1) / kBlockBits);
  sets.assign(tips * size(), ~uint64_t{0});
  known.assign(static_cast<size_t>(tips) * blocks * kLanes, 0);
  double due = 0.5;
  for (const auto& [sites, lane, weight] : candidates) {
    for (due += weight * wanted / total; due >= 1 && count < wanted; --due, ++count) {
      const size_t block = count / kBlockBits, word = count % kBlockBits / 64;
      const uint64_t bit = uint64_t{1} << (count % 64);
      for (size_t tip = 0; tip < tips; ++tip) {
        const StateSet set = sites->code_sets[sites->Codes(static_cast<int>(tip))[lane]];
        if (set == AllStates(sites->num_states)) continue;
        known[(tip * blocks + block) * kLanes + word] |= bit;
        uint64_t* words = &sets[tip * size() + block * states * kLanes + word];
        for (StateSet absent = ~set & AllStates(states); absent != 0; absent &= absent - 1) {
          words[static_cast<size_t>(std::countr_zero(absent)) * kLanes] &= ~bit;
        }
      }
    }
  }
}

}  // namespace coppice
