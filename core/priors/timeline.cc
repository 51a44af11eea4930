#include "core/priors/timeline.h"

#include <algorithm>

namespace coppice {

void Timeline::Assign(const Tree& tree) {
  tips.assign(tree.age.begin(), tree.age.begin() + tree.num_tips);
  mergers.assign(tree.age.begin() + tree.num_tips, tree.age.end());
  if (!std::ranges::is_sorted(tips)) std::ranges::sort(tips);
  std::ranges::sort(mergers);
}

void Timeline::Move(bool tip, double from, double to) {
  std::vector<double>& ages = tip ? tips : mergers;
  // A binary search without branches, which would be mispredicted.
  size_t at = 0;
  for (size_t left = ages.size(); left > 1; left -= left / 2) {
    at += ages[at + left / 2] <= from ? left / 2 : 0;
  }
  for (; at + 1 < ages.size() && ages[at + 1] < to; ++at) ages[at] = ages[at + 1];
  for (; at > 0 && ages[at - 1] > to; --at) ages[at] = ages[at - 1];
  ages[at] = to;
}

}  // namespace coppice
