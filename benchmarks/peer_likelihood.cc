// Usage: peer_likelihood FILE. Prints the seconds and the value of one full likelihood of the
// problem from our_likelihood, in libpll and in BEAGLE, and the seconds that its arithmetic would
// take at this processor's peak rate. Both peers use tip states, and neither rescales.

#include <libhmsbeagle/beagle.h>

#include <cstdio>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

extern "C" {
#include <libpll/pll.h>
}

#include "benchmarks/timing.h"

namespace coppice {
namespace {

struct Problem {
  explicit Problem(std::ifstream file) {
    file >> tips >> patterns >> states >> categories;
    const auto read = [&](auto& values, int size) {
      values.resize(size);
      for (auto& value : values) file >> value;
    };
    read(frequencies, states);
    read(rates, categories);
    read(weights, patterns);
    read(lengths, nodes());
    read(exchanges, states * (states - 1) / 2);
    read(joins, 3 * (tips - 1));
    read(codes, tips * patterns);
  }
  int nodes() const { return 2 * tips - 1; }
  int root() const { return joins[joins.size() - 3]; }

  int tips = 0, patterns = 0, states = 0, categories = 0;
  std::vector<double> frequencies, rates, weights, lengths, exchanges;
  std::vector<int> joins;  // A node and its two children, in postorder.
  std::vector<int> codes;  // Tip by tip.
};

void Report(const char* name, const auto& evaluate) {
  const double seconds = SecondsPerCall(evaluate);
  std::printf("%s %g %.6f\n", name, seconds, evaluate());
}

pll_partition_t* TimeLibpll(const Problem& p) {
  pll_partition_t* const pll =
      pll_partition_create(p.tips, p.tips - 1, p.states, p.patterns, 1, p.nodes(), p.categories, 0,
                           PLL_ATTRIB_ARCH_AVX2 | PLL_ATTRIB_PATTERN_TIP);
  pll_set_frequencies(pll, 0, p.frequencies.data());
  pll_set_subst_params(pll, 0, p.exchanges.data());
  pll_set_category_rates(pll, p.rates.data());
  pll_set_pattern_weights(pll, std::vector<unsigned>(p.weights.begin(), p.weights.end()).data());
  const char* const letters = p.states == 4 ? "ACGT" : "ARNDCQEGHILKMFPSTWYV";
  for (int tip = 0; tip < p.tips; ++tip) {
    std::string row;
    for (int i = 0; i < p.patterns; ++i) row += letters[p.codes[tip * p.patterns + i]];
    pll_set_tip_states(pll, tip, p.states == 4 ? pll_map_nt : pll_map_aa, row.c_str());
  }
  std::vector<pll_operation_t> operations;
  for (size_t i = 0; i < p.joins.size(); i += 3) {
    const unsigned node = p.joins[i], left = p.joins[i + 1], right = p.joins[i + 2];
    constexpr int kNoScaler = PLL_SCALE_BUFFER_NONE;
    operations.push_back({node, kNoScaler, left, left, kNoScaler, right, right, kNoScaler});
  }
  std::vector<unsigned> edges(p.nodes()), zeros(p.categories);
  std::iota(edges.begin(), edges.end(), 0);
  Report("libpll", [&] {
    pll_update_prob_matrices(pll, zeros.data(), edges.data(), p.lengths.data(), p.nodes());
    pll_update_partials(pll, operations.data(), operations.size());
    return pll_compute_root_loglikelihood(pll, p.root(), PLL_SCALE_BUFFER_NONE, zeros.data(),
                                          nullptr);
  });
  return pll;
}

// BEAGLE has no eigensolver, so it borrows libpll's result, in which P = inverse exp(D t) vectors.
bool TimeBeagle(const Problem& p, const pll_partition_t& pll) {
  BeagleInstanceDetails details;
  const int beagle = beagleCreateInstance(
      p.tips, p.tips - 1, p.tips, p.states, p.patterns, 1, p.nodes(), p.categories, 0, nullptr, 0,
      BEAGLE_FLAG_VECTOR_SSE, BEAGLE_FLAG_PRECISION_DOUBLE | BEAGLE_FLAG_PROCESSOR_CPU, &details);
  if (beagle < 0) return false;
  for (int tip = 0; tip < p.tips; ++tip)
    beagleSetTipStates(beagle, tip, &p.codes[tip * p.patterns]);
  beagleSetPatternWeights(beagle, p.weights.data());
  beagleSetStateFrequencies(beagle, 0, p.frequencies.data());
  beagleSetCategoryRates(beagle, p.rates.data());
  beagleSetCategoryWeights(beagle, 0, std::vector(p.categories, 1.0 / p.categories).data());
  beagleSetEigenDecomposition(beagle, 0, pll.inv_eigenvecs[0], pll.eigenvecs[0], pll.eigenvals[0]);
  std::vector<BeagleOperation> operations;
  for (size_t i = 0; i < p.joins.size(); i += 3) {
    const int node = p.joins[i], left = p.joins[i + 1], right = p.joins[i + 2];
    operations.push_back({node, BEAGLE_OP_NONE, BEAGLE_OP_NONE, left, left, right, right});
  }
  std::vector<int> edges(p.nodes());
  std::iota(edges.begin(), edges.end(), 0);
  Report("BEAGLE", [&] {
    const int root = p.root(), zero = 0, none = BEAGLE_OP_NONE;
    double value = 0;
    beagleUpdateTransitionMatrices(beagle, 0, edges.data(), nullptr, nullptr, p.lengths.data(),
                                   p.nodes());
    beagleUpdatePartials(beagle, operations.data(), operations.size(), none);
    beagleCalculateRootLogLikelihoods(beagle, &root, &zero, &zero, &none, 1, &value);
    return value;
  });
  return true;
}

// A product of a matrix and a vector for each inner edge, and of two vectors for each inner node.
void TimeArithmetic(const Problem& p) {
  using Vector = double __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
  constexpr int kChains = 12, kSteps = 100000;
  volatile double source = 0.5, sink = 0;
  const double seconds = SecondsPerCall([&] {
    const Vector factor = Vector{} + double{source};
    Vector sums[kChains];
    for (int i = 0; i < kChains; ++i) sums[i] = factor + 1.0 * i;
    for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
      for (Vector& sum : sums) sum = sum * factor + factor;
    }
    Vector total = {};
    for (const Vector& sum : sums) total += sum;
    for (size_t lane = 0; lane < sizeof(Vector) / 8; ++lane) sink = sink + total[lane];
  });
  const double per_operation = seconds / kSteps / kChains / (sizeof(Vector) / 8);
  const double operations =
      1.0 * p.patterns * p.categories * p.states * ((p.tips - 2) * p.states + p.tips - 1);
  std::printf("limit %g NA\n", operations * per_operation);
}

}  // namespace
}  // namespace coppice

int main(int count, char** words) {
  if (count != 2) return 2;
  const coppice::Problem problem{std::ifstream(words[1])};
  if (!coppice::TimeBeagle(problem, *coppice::TimeLibpll(problem))) {
    std::fputs("BEAGLE found no processor to run on.\n", stderr);
    return 1;
  }
  coppice::TimeArithmetic(problem);
}
