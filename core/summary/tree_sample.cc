#include "core/summary/tree_sample.h"

#include <numeric>

namespace coppice {

int64_t TreeSample::size() const {
  return std::accumulate(run_sizes.begin(), run_sizes.end(), int64_t{0});
}

TreeSample SampleOf(std::span<const RunDraws> runs) {
  const FlatTree first = runs[0].Flat(0);
  TreeSample sample = {.num_tips = first.num_tips, .rooted = first.rooted};
  for (const RunDraws& run : runs) sample.run_sizes.push_back(run.size());
  sample.for_each = [runs](TreeSample::Visitor visit) {
    for (const RunDraws& run : runs) {
      for (int draw = 0; draw < run.size(); ++draw) visit(run.Flat(draw));
    }
  };
  return sample;
}

}  // namespace coppice
