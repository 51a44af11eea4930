#include "core/likelihood/transitions.h"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace coppice {

void Transitions::Assign(Process process, const SiteBlocks& sites, Simd simd) {
  process_ = std::move(process);
  sites_ = &sites;

  shape_ = {process_.num_states, static_cast<int>(process_.category_rates.size())};
  kernels_ = &KernelsFor(shape_, simd);
  const size_t states = shape_.states, terms = process_.eigenvalues.size();
  const int segments = (static_cast<int>(sites.code_sets.size()) + kLanes - 1) / kLanes;

  speeds_.clear();
  for (const double rate : process_.category_rates) {
    for (const double eigenvalue : process_.eigenvalues)
      speeds_.push_back(std::min(eigenvalue * rate, 0.0));
  }
  speeds_.resize((speeds_.size() + kLanes - 1) / kLanes * kLanes, 0);
  scratch_.assign(3 * speeds_.size(), 0);
  identity_.resize(segments * states * kLanes);
  projectors_.resize(identity_.size() * terms);
  for (size_t row = 0; row < states; ++row) {
    std::array<double, kMaxStates> unit{};
    unit[row] = 1;
    Spread(unit.data(), segments, states * kLanes, &identity_[row * kLanes]);
    for (size_t k = 0; k < terms; ++k) {
      Spread(&process_.projectors[(k * states + row) * states], segments, states * terms * kLanes,
             &projectors_[(row * terms + k) * kLanes]);
    }
  }
  spectrum_ = {static_cast<int>(terms), speeds_.data(), identity_.data(), projectors_.data()};

  state_weights_.resize(states);
  for (size_t state = 0; state < states; ++state) {
    state_weights_[state] = (process_.reversible ? process_.root[state] : 1) *
                            (1 - process_.invariant) / shape_.categories;
  }
  root_matrix_.assign(static_cast<size_t>(3) * rows() * kLanes, 0);
  for (size_t row = 0; row < rows(); ++row) {
    root_matrix_[row * kLanes] = process_.reversible ? 1 : process_.root[row % states];
  }
  if (process_.invariant > 0) {
    invariant_.resize(sites.padded_size());
    for (size_t lane = 0; lane < invariant_.size(); ++lane) {
      invariant_[lane] = process_.invariant * SumOver(sites.constant[lane], process_.root.data());
    }
  }
  BoundLosses();
}

// A short edge of length t changes one state to another with probability about (q t)^steps.
void Transitions::BoundLosses() {
  const int states = shape_.states;
  double slowest = std::numeric_limits<double>::max(), fastest = 0;
  steps_ = 1;
  for (int i = 0; i < states * states; ++i) {
    if (i % (states + 1) == 0) {
      fastest = std::max(fastest, -process_.q[i]);
    } else if (process_.q[i] > 0) {
      slowest = std::min(slowest, process_.q[i]);
    } else {
      steps_ = states - 1;
    }
  }
  fastest_ = fastest * std::ranges::max(process_.category_rates);
  base_bits_ = 2 + steps_ * (1 + std::ilogb(std::clamp(fastest / slowest, 1.0, 1e30)));
}

void Transitions::Spread(const double* row, int segments, size_t stride, double* out) const {
  const std::vector<StateSet>& sets = sites_->code_sets;
  for (size_t code = 0; code < static_cast<size_t>(segments) * kLanes; ++code) {
    out[code / kLanes * stride + code % kLanes] = code < sets.size() ? SumOver(sets[code], row) : 0;
  }
}

void Transitions::FillPlainly(const MatrixJob& job, bool transpose, int orders, double pace) const {
  const int segments = job.segments();
  const size_t states = shape_.states, stride = static_cast<size_t>(rows()) * kLanes;
  std::vector<double> matrix(states * states), next(matrix.size()), row(states);
  for (size_t category = 0; category < shape_.categories; ++category) {
    const double rate = process_.category_rates[category];
    TransitionMatrix(process_, job.distance * rate, matrix);
    for (size_t order = 0; order < orders; ++order) {
      if (order > 0) {  // Each derivative is Q times the one before.
        std::ranges::fill(next, 0);
        for (size_t i = 0; i < states; ++i) {
          for (size_t k = 0; k < states; ++k) {
            const double factor = process_.q[i * states + k] * rate * pace;
            for (size_t j = 0; j < states; ++j)
              next[i * states + j] += factor * matrix[k * states + j];
          }
        }
        matrix.swap(next);
      }
      for (size_t i = 0; i < states; ++i) {
        for (size_t j = 0; j < states; ++j)
          row[j] = matrix[transpose ? j * states + i : i * states + j];
        Spread(row.data(), segments, stride,
               job.out + order * segments * stride + (category * states + i) * kLanes);
      }
    }
  }
}

}  // namespace coppice
