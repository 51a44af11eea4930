#include "core/summary/tree_sample.h"

#include <algorithm>
#include <numeric>

namespace coppice {

int64_t TreeSample::size() const {
  return std::accumulate(run_sizes.begin(), run_sizes.end(), int64_t{0});
}

TreeSample SampleOf(const Draws& draws, double burnin) {
  const FlatTree first = draws.runs[0].Flat(0);
  const auto dropped = static_cast<int>(burnin * draws.runs[0].size());
  const auto rate = std::ranges::find(draws.columns, "rate") - draws.columns.begin();
  const bool scaled = rate < std::ssize(draws.columns);
  TreeSample sample = {.num_tips = first.num_tips, .rooted = first.rooted};
  for (const RunDraws& run : draws.runs) sample.run_sizes.push_back(run.size() - dropped);
  sample.for_each = [=, &draws](TreeSample::Visitor visit) {
    for (const RunDraws& run : draws.runs) {
      for (int draw = dropped; draw < run.size(); ++draw) {
        FlatTree tree = run.Flat(draw);
        if (scaled) tree.clock_rate = run.Row(draw)[rate];
        visit(tree);
      }
    }
  };
  return sample;
}

}  // namespace coppice
