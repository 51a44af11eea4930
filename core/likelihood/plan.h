#ifndef CORE_LIKELIHOOD_PLAN_H_
#define CORE_LIKELIHOOD_PLAN_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/thread_pool.h"
#include "core/kernels/kernels.h"
#include "core/likelihood/site_blocks.h"
#include "core/likelihood/transitions.h"

namespace coppice {

// A list of updates to partials, then a junction at which the likelihood is taken. It runs one
// chunk of patterns at a time, so that what one update writes the next finds in the cache.
// Chunks depend on the data alone, and are summed in order, so threads change no bit.
class Plan {
 public:
  // Where a partial lives: a slot of the kept partials, which span all patterns, or in a
  // worker's scratch, which spans one chunk. Its exponents follow its entries, chunk by chunk.
  struct Partial {
    int slot = 0;
    bool kept = false;
    bool scaled = false;
    int bits_lost = 0;  // A bound on how far its largest entry has fallen since it was scaled.
  };

  // What arrives across an edge: a tip or a partial with the edge's matrix, or a message, which is
  // a partial that has crossed already.
  struct Input {
    int tip = -1;
    Partial partial;
    const double* matrix = nullptr;
    int order_stride = 0, group_stride = 0;  // From one matrix to that of the next order or group.
    double distance = 0;
  };

  // `pool`, which may be null, shares out the chunks of a long plan.
  Plan(const SiteBlocks& sites, Shape shape, int kept_slots, ThreadPool* pool);

  // Call when the sites have been regrouped. The kept partials are lost.
  void Divide();

  void ShareMemory(const Plan& other) { kept_ = other.kept_; }

  void Start(Transitions& transitions);
  // out = matrix (a b), or without a matrix a b, from tips and messages. `out` comes with its slot.
  void AddUpdate(const Input& a, const Input& b, const double* matrix, Partial& out);
  void EndAtEdge(const Partial& near, const Input& far);
  void EndAtNode(const std::array<Input, 3>& inputs);

  // At a node of tips and messages. If given, `by_pattern` receives each pattern's log-likelihood.
  double LogLikelihood(std::span<double> by_pattern = {});
  // At an edge or a node. The junction's matrices must come with derivatives.
  Derivatives LogDerivatives();

  // Counted in vector operations, roughly. Tuning reads this, never a clock.
  int64_t work() const { return work_; }

 private:
  struct Update {
    Input a, b;
    const double* matrix = nullptr;
    Partial out;
    bool rescale = false;
  };
  struct Sums {
    double value = 0;
    Derivatives derivatives;
  };
  struct Range {
    int first_block = 0, blocks = 0, group = 0;
  };
  class Chunk;

  Sums Run(int orders, std::span<double> by_pattern);
  int Cost(const Input& input) const;

  const SiteBlocks& sites_;
  ThreadPool* pool_;
  Transitions* transitions_ = nullptr;
  int chunk_blocks_, kept_slots_;
  size_t block_entries_, matrix_size_;  // Of one block of a partial, and of an inner edge's matrix.
  std::vector<Range> chunks_;
  double slowest_ = 1;  // Of the groups' rates.
  std::vector<uint8_t> ends_run_;
  std::shared_ptr<AlignedVector<double>> kept_ = std::make_shared<AlignedVector<double>>();
  std::vector<AlignedVector<double>> scratch_;  // By worker.
  int scratch_slots_ = 0;

  std::vector<Update> updates_;
  std::array<Input, 3> junction_;
  bool at_edge_ = false;
  int cost_per_block_ = 0;
  std::vector<Sums> chunk_sums_;
  int64_t work_ = 0;
};

}  // namespace coppice

#endif  // CORE_LIKELIHOOD_PLAN_H_
