#ifndef CORE_SUBSTITUTION_PROCESS_H_
#define CORE_SUBSTITUTION_PROCESS_H_

#include <span>
#include <vector>

namespace coppice {

// A substitution model with a value for every parameter. Matrices are row-major, from row to
// column.
struct Process {
  int num_states = 0;
  std::vector<double> q;
  std::vector<double> root;
  // Whether root[i] q[i][j] = root[j] q[j][i].
  bool reversible = true;
  // The rates of the equally likely categories of variable sites. Their mean is 1 / (1 -
  // invariant).
  std::vector<double> category_rates = {1};
  double invariant = 0;
  // Whether constant sites could not have been observed.
  bool ascertainment = false;

  // exp(Qt) = I + sum_k expm1(eigenvalues[k] t) projectors[k], over the distinct non-zero
  // eigenvalues. Empty if Q is not reversible with respect to any distribution.
  std::vector<double> eigenvalues;
  std::vector<double> projectors;
};

// exp(Q distance), for any Q.
void TransitionMatrix(const Process& process, double distance, std::span<double> matrix);

// The distribution that an irreducible Q leaves unchanged.
std::vector<double> StationaryDistribution(int num_states, std::span<const double> q);

// Sets the eigenvalues and projectors of a Q that is reversible with respect to `stationary`.
void Decompose(Process& process, std::span<const double> stationary);

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_PROCESS_H_
