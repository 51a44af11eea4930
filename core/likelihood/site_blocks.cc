#include "core/likelihood/site_blocks.h"

#include <algorithm>
#include <numeric>

namespace coppice {

SiteBlocks::SiteBlocks(const Patterns& patterns, bool ascertainment)
    : num_tips(patterns.num_taxa), num_states(patterns.num_states) {
  std::vector<int64_t> uses(patterns.code_sets.size());
  if (uses.size() > num_states) {
    for (const uint8_t code : patterns.codes) ++uses[code];
  }
  std::vector<int> by_use(uses.size()), renamed(uses.size());
  std::iota(by_use.begin(), by_use.end(), 0);
  std::stable_sort(by_use.begin() + num_states, by_use.end(),
                   [&](int a, int b) { return uses[a] > uses[b]; });
  for (const int code : by_use) {
    renamed[code] = static_cast<int>(code_sets.size());
    if (code < num_states || uses[code] > 0) code_sets.push_back(patterns.code_sets[code]);
  }

  const int leading = ascertainment ? num_states : 0;
  origin.assign(leading, -1);
  for (int pattern = 0; pattern < patterns.size(); ++pattern) {
    if (patterns.weights[pattern] > 0) origin.push_back(pattern);
  }
  std::stable_sort(origin.begin() + leading, origin.end(),
                   [&](int a, int b) { return patterns.weights[a] > patterns.weights[b]; });
  blocks = std::max(1, (static_cast<int>(origin.size()) + kLanes - 1) / kLanes);
  origin.resize(static_cast<size_t>(blocks) * kLanes, -1);

  groups = {{.blocks = blocks}};
  weights.assign(origin.size(), 0);
  constant.assign(origin.size(), AllStates(num_states));
  codes.assign((num_tips + 1) * origin.size(), 0);
  num_codes.assign(num_tips + 1, 1);
  for (size_t lane = 0; lane < origin.size(); ++lane) {
    const bool observed = origin[lane] >= 0;
    const int filler = lane < leading ? static_cast<int>(lane) : 0;
    for (int tip = 0; tip < num_tips; ++tip) {
      const int code = observed ? renamed[patterns.Column(origin[lane])[tip]] : filler;
      codes[tip * origin.size() + lane] = code;
      num_codes[tip] = std::max(num_codes[tip], code + 1);
      constant[lane] &= code_sets[code];
    }
    if (observed) num_sites += weights[lane] = patterns.weights[origin[lane]];
  }
}

void SiteBlocks::Regroup(const SiteBlocks& all, std::span<const std::vector<Share>> shares,
                         std::span<const double> rates) {
  groups.clear();
  weights.clear();
  std::vector<int> lanes;
  for (size_t i = 0; i < shares.size(); ++i) {
    if (shares[i].empty()) continue;
    const int size = (static_cast<int>(shares[i].size()) + kLanes - 1) / kLanes;
    groups.push_back({static_cast<int>(lanes.size() / kLanes), size, rates[i]});
    for (const auto& [lane, weight] : shares[i]) {
      lanes.push_back(lane);
      weights.push_back(weight);
    }
    // The padding repeats a pattern that is possible at this rate.
    lanes.resize((groups.back().first_block + size) * size_t{kLanes}, shares[i].back().lane);
    weights.resize(lanes.size(), 0);
  }
  blocks = static_cast<int>(lanes.size() / kLanes);
  codes.resize((num_tips + 1) * lanes.size());
  int32_t* code = codes.data();
  for (int tip = 0; tip <= num_tips; ++tip) {
    const int32_t* from = all.Codes(tip);
    for (const int lane : lanes) *code++ = from[lane];
  }
}

}  // namespace coppice
