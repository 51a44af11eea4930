#include "core/likelihood/plan.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/math/elementary.h"

namespace coppice {
namespace {

// Three partials at this loss, and their edges, still make a normal number.
constexpr int kRescaleBits = 270;
constexpr int kCallCost = 60;
constexpr int64_t kWorkWorthThreads = 200'000;

}  // namespace

// Runs the plan on one range of blocks.
class Plan::Chunk {
 public:
  Chunk(Plan& plan, const Range& range, int worker)
      : plan_(plan),
        transitions_(*plan.transitions_),
        kernels_(transitions_.kernels()),
        first_block_(range.first_block),
        first_(static_cast<size_t>(first_block_) * kLanes),
        blocks_(range.blocks),
        group_(range.group),
        slot_size_(blocks_ * (plan.block_entries_ + kLanes)),
        homes_{plan.scratch_[worker].data(),
               plan.kept_->data() +
                   first_block_ * (plan.block_entries_ + kLanes) * plan.kept_slots_} {}

  Sums Run(int orders, std::span<double> by_pattern) {
    const Shape shape = transitions_.shape();
    for (const Update& update : plan_.updates_) {
      kernels_.update(
          shape, OperandOf(update.a), OperandOf(update.b),
          update.matrix == nullptr ? nullptr : update.matrix + group_ * plan_.matrix_size_, blocks_,
          Entries(update.out));
      if (!update.out.scaled) continue;
      SumExponents({&update.a, &update.b}, Exponents(update.out));
      if (update.rescale)
        kernels_.rescale(shape, blocks_, Entries(update.out), Exponents(update.out));
    }

    SiteValues sites;
    const auto& [a, b, c] = plan_.junction_;
    if (plan_.at_edge_) {
      kernels_.edge_derivatives(shape, transitions_.state_weights(), Entries(a.partial),
                                OperandOf(b), blocks_, sites);
    } else {
      const Operand three[] = {OperandOf(a), OperandOf(b), OperandOf(c)};
      (orders == 1 ? kernels_.node : kernels_.node_derivatives)(shape, transitions_.state_weights(),
                                                                three, blocks_, sites);
    }
    alignas(64) double exponent_sums[kMaxChunkBlocks * kLanes];
    double* exponents =
        a.partial.scaled || b.partial.scaled || c.partial.scaled ? exponent_sums : nullptr;
    if (exponents != nullptr) SumExponents({&a, &b, &c}, exponents);
    if (const double* invariant = transitions_.invariant()) {
      kernels_.add_invariant(invariant + first_, orders, blocks_, exponents, sites);
    }

    Sums sums;
    if (first_ == 0 && transitions_.process().ascertainment)
      sums = Ascertainment(orders, sites, exponents);
    const double* weights = plan_.sites_.weights.data() + first_;
    if (orders == 1) {
      sums.value +=
          kernels_.sum_logs(sites, exponents, weights, &plan_.ends_run_[first_block_], blocks_);
    } else {
      sums.derivatives += kernels_.sum_log_derivatives(sites, weights, blocks_);
    }
    for (int lane = 0; !by_pattern.empty() && lane < blocks_ * kLanes; ++lane) {
      const int pattern = plan_.sites_.origin[first_ + lane];
      const double exponent = exponents == nullptr ? 0 : exponents[lane];
      if (pattern >= 0)
        by_pattern[pattern] = Log(sites.order[0][lane]) + exponent * std::numbers::ln2;
    }
    return sums;
  }

 private:
  double* Entries(const Partial& partial) const {
    return homes_[partial.kept ? 1 : 0] + partial.slot * slot_size_;
  }
  double* Exponents(const Partial& partial) const {
    return Entries(partial) + blocks_ * plan_.block_entries_;
  }

  Operand OperandOf(const Input& input) const {
    const double* matrix = input.matrix + group_ * input.group_stride;
    if (input.tip < 0) return {Entries(input.partial), nullptr, 0, matrix, input.order_stride};
    const SiteBlocks& sites = plan_.sites_;
    return {nullptr, sites.Codes(input.tip) + first_, sites.num_codes[input.tip], matrix,
            input.order_stride};
  }

  void SumExponents(std::initializer_list<const Input*> inputs, double* sum) const {
    for (int first = 0; first < blocks_ * kLanes; first += kLanes) {
      std::array<double, kLanes> block = {};
      for (const Input* input : inputs) {
        if (!input->partial.scaled) continue;
        const double* exponents = Exponents(input->partial) + first;
        for (int lane = 0; lane < kLanes; ++lane) block[lane] += exponents[lane];
      }
      std::ranges::copy(block, sum + first);
    }
  }

  // -sites log(1 - the probability of a constant site) (Lewis 2001).
  Sums Ascertainment(int orders, const SiteValues& sites, const double* exponents) const {
    double constant[3] = {};
    for (int order = 0; order < orders; ++order) {
      for (int state = 0; state < transitions_.shape().states; ++state) {
        constant[order] +=
            std::ldexp(sites.order[order][state],
                       exponents == nullptr ? 0 : static_cast<int>(exponents[state]));
      }
    }
    // Below this the difference is mostly rounding, which a chain would seek out.
    const double variable = 1 - constant[0], count = plan_.sites_.num_sites;
    if (variable < 1e-11) return {-kInfinity, {}};
    const double slope = constant[1] / variable;
    return {-count * Log(variable),
            {count * slope, count * (constant[2] / variable + slope * slope)}};
  }

  const Plan& plan_;
  const Transitions& transitions_;
  const Kernels& kernels_;
  int first_block_;
  size_t first_;
  int blocks_;
  size_t group_, slot_size_;
  std::array<double*, 2> homes_;
};

Plan::Plan(const SiteBlocks& sites, Shape shape, int kept_slots, ThreadPool* pool)
    : sites_(sites),
      pool_(pool),
      chunk_blocks_(std::clamp(128 / (shape.states * shape.categories), 8, kMaxChunkBlocks)),
      kept_slots_(kept_slots),
      block_entries_(static_cast<size_t>(kLanes) * shape.states * shape.categories),
      matrix_size_(block_entries_ * ((shape.states + kLanes - 1) / kLanes)),
      scratch_(pool == nullptr ? 1 : pool->threads()) {
  Divide();
}

void Plan::Divide() {
  chunks_.clear();
  slowest_ = 1;
  for (int group = 0; group < sites_.groups.size(); ++group) {
    const auto [first, blocks, rate] = sites_.groups[group];
    slowest_ = std::min(slowest_, rate);
    for (int done = 0; done < blocks; done += chunk_blocks_)
      chunks_.push_back({first + done, std::min(chunk_blocks_, blocks - done), group});
  }
  chunk_sums_.resize(chunks_.size());
  ends_run_.clear();
  for (const Range& chunk : chunks_) {
    const double* weights = &sites_.weights[static_cast<size_t>(chunk.first_block) * kLanes];
    for (int left = chunk.blocks - 1; left >= 0; --left, weights += kLanes)
      ends_run_.push_back(
          left == 0 || !std::equal(weights, weights + kLanes, weights + kLanes) ? 1 : 0);
  }
  const size_t size = sites_.blocks * (block_entries_ + kLanes) * kept_slots_;
  if (size <= kept_->size()) return;
  *kept_ = AlignedVector<double>();  // Growing it would copy, and so touch, every page.
  kept_->resize(size);
}

void Plan::Start(Transitions& transitions) {
  transitions_ = &transitions;
  updates_.clear();
  cost_per_block_ = 0;
}

int Plan::Cost(const Input& input) const {
  if (input.tip >= 0) return transitions_->rows() * 2 * sites_.Segments(input.tip);
  return transitions_->rows() * (input.matrix == nullptr ? 1 : 1 + transitions_->shape().states);
}

void Plan::AddUpdate(const Input& a, const Input& b, const double* matrix, Partial& out) {
  out.bits_lost = a.partial.bits_lost + b.partial.bits_lost +
                  transitions_->BitsLost(slowest_ * std::max(a.distance, b.distance));
  const bool rescale = out.bits_lost > kRescaleBits;
  if (rescale) out.bits_lost = 0;
  out.scaled = rescale || a.partial.scaled || b.partial.scaled;
  if (!out.kept) scratch_slots_ = std::max(scratch_slots_, out.slot + 1);
  updates_.push_back({a, b, matrix, out, rescale});
  cost_per_block_ += Cost(a) + Cost(b) + Cost({.matrix = matrix});
}

void Plan::EndAtEdge(const Partial& near, const Input& far) {
  junction_ = {Input{.partial = near}, far, Input{}};
  at_edge_ = true;
}

void Plan::EndAtNode(const std::array<Input, 3>& inputs) {
  junction_ = inputs;
  at_edge_ = false;
}

Plan::Sums Plan::Run(int orders, std::span<double> by_pattern) {
  transitions_->Flush();
  const int junction_cost =
      at_edge_ ? Cost(junction_[1]) : Cost(junction_[0]) + Cost(junction_[1]) + Cost(junction_[2]);
  const int64_t work =
      static_cast<int64_t>(cost_per_block_ + orders * junction_cost + 16) * sites_.blocks;
  const int chunks = static_cast<int>(chunks_.size());
  work_ += work + kCallCost *
                      static_cast<int64_t>(2 * updates_.size() + (at_edge_ ? 2 : 5) + orders) *
                      (1 + std::ssize(sites_.groups)) / 2;
  for (AlignedVector<double>& scratch : scratch_)
    scratch.resize(scratch_slots_ * (block_entries_ + kLanes) * chunk_blocks_);
  const auto run = [&](int chunk, int worker) {
    chunk_sums_[chunk] = Chunk(*this, chunks_[chunk], worker).Run(orders, by_pattern);
  };
  if (pool_ != nullptr && work > kWorkWorthThreads) {
    // A worker keeps the same share from call to call, and so finds it in its own cache.
    const int shares = pool_->threads();
    pool_->For(shares, [&](int share, int worker) {
      for (int chunk = chunks * share / shares; chunk < chunks * (share + 1) / shares; ++chunk)
        run(chunk, worker);
    });
  } else {
    for (int chunk = 0; chunk < chunks; ++chunk) run(chunk, 0);
  }
  Sums total;
  for (const Sums& sums : chunk_sums_) {
    total.value += sums.value;
    total.derivatives += sums.derivatives;
  }
  return total;
}

double Plan::LogLikelihood(std::span<double> by_pattern) { return Run(1, by_pattern).value; }

Derivatives Plan::LogDerivatives() { return Run(3, {}).derivatives; }

}  // namespace coppice
