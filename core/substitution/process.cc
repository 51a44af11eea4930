#include "core/substitution/process.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/container/inlined_vector.h"
#include "core/math/elementary.h"

namespace coppice {
namespace {

// Off the heap for DNA.
using Matrix = absl::InlinedVector<double, 16>;

// Cyclic Jacobi rotations. Leaves the eigenvalues of a symmetric matrix on its diagonal, and its
// eigenvectors in the rows of `vectors`.
void Diagonalise(int n, double* a, double* vectors) {
  double largest = 0;
  for (int i = 0; i < n; ++i) {
    vectors[i * n + i] = 1;
    largest = std::max(largest, std::abs(a[i * n + i]));
  }
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < 64; ++sweep) {
    rotated = false;
    for (int p = 0; p < n; ++p) {
      for (int q = p + 1; q < n; ++q) {
        const double off = a[p * n + q];
        if (std::abs(off) <= 1e-17 * largest) continue;
        rotated = true;
        const double half = (a[q * n + q] - a[p * n + p]) / 2;
        const double tangent =
            off / (half + std::copysign(std::sqrt(half * half + off * off), half));
        const double c = 1 / std::sqrt(1 + tangent * tangent), s = tangent * c;
        a[p * n + p] -= tangent * off;
        a[q * n + q] += tangent * off;
        a[p * n + q] = a[q * n + p] = 0;
        for (int k = 0; k < n; ++k) {
          const double u = vectors[p * n + k], v = vectors[q * n + k];
          vectors[p * n + k] = c * u - s * v;
          vectors[q * n + k] = s * u + c * v;
          if (k == p || k == q) continue;
          const double x = a[p * n + k], y = a[q * n + k];
          a[p * n + k] = a[k * n + p] = c * x - s * y;
          a[q * n + k] = a[k * n + q] = s * x + c * y;
        }
      }
    }
  }
}

void Multiply(int n, const double* a, const double* b, double* product) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j];
      product[i * n + j] = sum;
    }
  }
}

void NormaliseRows(int n, std::span<double> matrix) {
  for (size_t first = 0; first < matrix.size(); first += n) {
    const std::span<double> row = matrix.subspan(first, n);
    const double scale = 1 / std::accumulate(row.begin(), row.end(), 0.0);
    for (double& value : row) value *= scale;
  }
}

// exp(Qt) is proportional to exp((Q + fastest I) t), whose series has no negative term. The series
// is taken at t / 2^h, and then squared h times.
void Uniformise(int n, std::span<const double> q, double distance, std::span<double> matrix) {
  double fastest = 0;
  for (int i = 0; i < n; ++i) fastest = std::max(fastest, -q[i * n + i]);
  int halvings = 0;
  distance = std::min(distance, 1e200);
  for (; fastest * distance > 0.25; distance /= 2) ++halvings;
  Matrix step(q.size()), term(q.size()), next(q.size());
  for (size_t i = 0; i < q.size(); ++i) step[i] = q[i] * distance;
  for (int i = 0; i < n; ++i) step[i * n + i] = (q[i * n + i] + fastest) * distance;
  std::ranges::copy(step, term.begin());
  std::ranges::copy(step, matrix.begin());
  for (int i = 0; i < n; ++i) matrix[i * n + i] += 1;
  // A state may be n - 1 changes away, so even a tiny term can be the first of its entry.
  double size = fastest * distance;
  for (int k = 2; size > 1e-18 || k <= n; ++k) {
    Multiply(n, term.data(), step.data(), next.data());
    const double inverse = 1.0 / k;
    for (size_t i = 0; i < q.size(); ++i) matrix[i] += term[i] = next[i] * inverse;
    size *= fastest * distance * inverse;
  }
  NormaliseRows(n, matrix);
  for (; halvings > 0; --halvings) {
    Multiply(n, matrix.data(), matrix.data(), next.data());
    std::ranges::copy(next, matrix.begin());
    NormaliseRows(n, matrix);
  }
}

}  // namespace

void TransitionMatrix(const Process& process, double distance, std::span<double> matrix) {
  const int n = process.num_states;
  matrix = matrix.first(process.q.size());
  if (process.eigenvalues.empty()) return Uniformise(n, process.q, distance, matrix);
  std::ranges::fill(matrix, 0);
  const double* projector = process.projectors.data();
  for (const double eigenvalue : process.eigenvalues) {
    const double weight = Expm1(eigenvalue * distance);
    for (double& entry : matrix) entry += weight * *projector++;
  }
  for (int i = 0; i < n; ++i) matrix[i * n + i] += 1;
  for (double& entry : matrix) entry = std::max(entry, 0.0);
}

// The elimination of Grassmann, Taksar and Heyman (1985), which never subtracts.
std::vector<double> StationaryDistribution(int num_states, std::span<const double> q) {
  const int n = num_states;
  std::vector<double> a(q.begin(), q.end()), stationary(n);
  for (int last = n - 1; last > 0; --last) {
    double leaving = 0;
    for (int j = 0; j < last; ++j) leaving += a[last * n + j];
    for (int i = 0; i < last; ++i) {
      a[i * n + last] /= leaving;
      for (int j = 0; j < last; ++j) a[i * n + j] += a[i * n + last] * a[last * n + j];
    }
  }
  stationary[0] = 1;
  for (int j = 1; j < n; ++j) {
    for (int i = 0; i < j; ++i) stationary[j] += stationary[i] * a[i * n + j];
  }
  NormaliseRows(n, stationary);
  return stationary;
}

// With D = diag(sqrt(stationary)), D Q D^-1 is symmetric, and its unit eigenvector v gives Q the
// projector D^-1 v v' D.
void Decompose(Process& process, std::span<const double> stationary) {
  const int n = process.num_states;
  const size_t size = process.q.size();
  Matrix a(size), vectors(size), scale(n), right(n);
  for (int i = 0; i < n; ++i) {
    scale[i] = std::sqrt(stationary[i]);
    a[i * n + i] = process.q[i * n + i];
    for (int j = 0; j < i; ++j) {
      a[i * n + j] = a[j * n + i] = std::sqrt(process.q[i * n + j] * process.q[j * n + i]);
    }
  }
  Diagonalise(n, a.data(), vectors.data());
  absl::InlinedVector<std::pair<double, int>, 20> order(n);
  for (int k = 0; k < n; ++k) order[k] = {a[k * n + k], k};
  std::ranges::sort(order, std::greater());

  process.eigenvalues.clear();
  process.eigenvalues.reserve(n - 1);
  process.projectors.clear();
  process.projectors.reserve((n - 1) * size);
  for (int rank = 1; rank < n; ++rank) {  // The first is the zero.
    const auto [value, k] = order[rank];
    if (rank == 1 || process.eigenvalues.back() - value > -1e-13 * value) {
      process.eigenvalues.push_back(std::min(value, -1e-300));
      process.projectors.resize(process.projectors.size() + size);
    }
    const std::span<double> projector = std::span(process.projectors).last(size);
    for (int j = 0; j < n; ++j) right[j] = vectors[k * n + j] * scale[j];
    for (int i = 0; i < n; ++i) {
      const double left = vectors[k * n + i] / scale[i];
      for (int j = 0; j < n; ++j) projector[i * n + j] += left * right[j];
    }
  }
}

}  // namespace coppice
